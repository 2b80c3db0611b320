import { advertises } from '../protocol.ts';
import { cancelRun } from '../provider/cancellation.ts';
import type { ProviderScenario } from '../provider/files.ts';
import { ask, judge, startProvider } from '../provider/run.ts';
import type { ConformanceScenario } from '../trial.ts';
import { skip } from '../verdict.ts';

export function providerScenario(scenario: ProviderScenario): ConformanceScenario {
  return {
    name: scenario.name,
    description: scenario.description?.trim().replace(/\s+/g, ' ') ?? '',
    async run(trial, hello) {
      trial.diagnostics.push(...(scenario.remarks ?? []));
      const lacking = scenario.requires_capabilities.find((name) => !advertises(hello, name));
      if (lacking) skip(`The plugin does not advertise ${lacking}.`);
      const excluding = scenario.skip_if_capabilities.find((name) => advertises(hello, name));
      if (excluding) skip(`The plugin advertises ${excluding}.`);

      const run = await startProvider(trial, scenario);
      if (typeof scenario.cancel_after_ms === 'number') return cancelRun(run, scenario.cancel_after_ms);
      const { answer, events } = await ask(run);
      return (await judge(run, answer, events)).summary;
    },
  };
}
