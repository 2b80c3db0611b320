import { expect } from 'chai';
import { benchCsv } from '../../../src/suites/conformance/bench/report.ts';
import { spreadOf } from '../../../src/suites/conformance/bench/statistics.ts';

describe("the benchmark's figures", () => {
  it('take percentiles by nearest rank', () => {
    const values = Array.from({ length: 20 }, (_, index) => 20 - index);
    expect(spreadOf(values)).to.eql({ min: 1, median: 10, p95: 19, avg: 10.5, max: 20 });
    expect(spreadOf([7])).to.eql({ min: 7, median: 7, p95: 7, avg: 7, max: 7 });
  });

  it("fill the test kit's columns, then those of the start-up", () => {
    const sample = (ttft, duration) => ({ ttft, duration, startup: 40.2, notifications: 4, bytes: 12 });
    const plugin = { name: 'p', path: 'a,b/p' };
    const samples = [sample(1.9, 3.5), sample(2.1, 4.5)];
    expect(benchCsv([{ plugin, scenario: 's', model: 'm', samples, errors: [] }]).split('\n')).to.eql([
      'plugin,plugin_path,scenario,model,status,sample_count,error_count,' +
        'ttft_min_ms,ttft_median_ms,ttft_p95_ms,ttft_avg_ms,ttft_max_ms,' +
        'duration_min_ms,duration_median_ms,duration_p95_ms,duration_avg_ms,duration_max_ms,' +
        'notification_avg,output_bytes_total,throughput_bps,' +
        'startup_min_ms,startup_median_ms,startup_p95_ms,startup_avg_ms,startup_max_ms',
      'p,"a,b/p",s,m,pass,2,0,1,1,2,1.500,2,3,3,4,3.500,4,4.000,24,3428.571,40,40,40,40.000,40',
      '',
    ]);
  });
});
