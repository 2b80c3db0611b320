import { setTimeout as delay } from 'node:timers/promises';
import { expect } from 'chai';
import { runCell } from '../../src/runner/cell.ts';
import { policyLettingOut } from '../../src/sandbox/kubernetes/network.ts';
import { stateOf } from '../../src/sandbox/kubernetes/pod-state.ts';
import { cellClockOf } from '../../src/util/cell-clock.ts';
import { verdicts } from '../../src/util/checks.ts';
import { Redactor } from '../../src/util/redact.ts';

describe("a pod's state", () => {
  const of = (state, status = {}) => stateOf({ status: { containerStatuses: [{ state }], ...status } }).is;

  it('tells what the cluster did from what ran in it', () => {
    const killed = { terminated: { exitCode: 137, reason: 'OOMKilled' } };
    expect(of(killed, { phase: 'Failed' })).to.equal('ended');
    expect(of(killed, { phase: 'Failed', reason: 'Evicted' })).to.equal('taken');
    expect(of({ running: {} }, { conditions: [{ type: 'DisruptionTarget', status: 'True' }] })).to.equal('taken');
    expect(stateOf(undefined).is).to.equal('taken');
  });

  it('waits out a registry that only asks for patience', () => {
    const pulling = (message) => of({ waiting: { reason: 'ErrImagePull', message } });
    expect(['pull QPS exceeded', 'not found'].map(pulling)).to.eql(['waiting', 'unstartable']);
  });
});

describe('another network policy', () => {
  const letsOut = (podSelector, egress = [{}]) =>
    policyLettingOut([{ metadata: { name: 'p' }, spec: { podSelector, policyTypes: ['Egress'], egress } }], {
      a: '1',
    }) === 'p';
  const where = (key, operator, ...values) => ({ matchExpressions: [{ key, operator, values }] });

  it('undoes the one that denies if it selects those pods, and has a rule', () => {
    for (const selector of [
      {},
      { matchLabels: { a: '1' } },
      where('a', 'In', '1'),
      where('b', 'NotIn', '1'),
      where('a', 'Exists'),
      where('b', 'DoesNotExist'),
    ])
      expect(letsOut(selector), JSON.stringify(selector)).to.equal(true);
    for (const selector of [
      { matchLabels: { a: '2' } },
      where('b', 'In', '1'),
      where('a', 'NotIn', '1'),
      where('b', 'Exists'),
      where('a', 'DoesNotExist'),
    ])
      expect(letsOut(selector), JSON.stringify(selector)).to.equal(false);
    expect(letsOut({}, [])).to.equal(false);
  });
});

describe("a cell's clock", () => {
  const { pass, fail } = verdicts('used', 'part');
  const run = (work, timeoutMs = 5000) =>
    runCell(
      { id: 'a', rerun: [], run: work },
      { timeoutMs, signal: new AbortController().signal, redactor: new Redactor() },
    );

  it('stands still while it is paused, and runs out afterwards', async () => {
    const { checks } = await run(async ({ signal, check }) => {
      const resume = cellClockOf(signal).pause();
      await delay(150, null, { signal });
      check(pass('It waited.'));
      resume();
      await delay(5000, null, { signal });
    }, 50);
    expect(checks.map(({ message }) => message)).to.eql(['It waited.', 'Timed out after 0.05 s.']);
  });

  it('runs a cell again that lost its sandbox, and keeps no verdict of a lost try', async () => {
    const losing = (times) => {
      let tries = 0;
      return run(async ({ signal, check }) => {
        if (++tries > times) return check(pass('It works.'));
        check(fail('The agent is gone.'));
        cellClockOf(signal).startAgain('its pod was evicted');
      });
    };
    const [twice, always] = [await losing(2), await losing(9)];
    expect([twice.checks.map(({ status }) => status), twice.notes]).to.eql([
      ['pass'],
      ['It was run again, because its pod was evicted.'],
    ]);
    expect(always.checks.map(({ status }) => status)).to.eql(['error', 'error']);
  });
});
