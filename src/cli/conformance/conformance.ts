import { availableParallelism } from 'node:os';
import { checkOf, conformanceCase, type ScenarioResult } from '../../suites/conformance/cases.ts';
import { kitReport } from '../../suites/conformance/kit-report.ts';
import type { Hello, PluginKind } from '../../suites/conformance/protocol.ts';
import { readScenarios } from '../../suites/conformance/provider/files.ts';
import { inertJson } from '../../util/printable.ts';
import { flagsOf } from '../../util/text.ts';
import { execute } from '../execute.ts';
import type { PluginFlags } from './options.ts';
import { Printer } from './printer.ts';
import { pluginContext, pluginOf, rerunTail, saveReport } from './shared.ts';

const MAX_DEFAULT_JOBS = 4;

export interface ConformanceFlags extends PluginFlags {
  plugin: string;
  kind?: PluginKind;
  scenarios?: string;
  only?: string[];
  strict?: boolean;
  callTimeout?: number;
}

export async function runConformance(args: string[], flags: ConformanceFlags): Promise<void> {
  const { kind, only, strict, mock, callTimeout } = flags;
  const plugin = await pluginOf(flags.plugin, args, flags);
  const scenarios =
    flags.scenarios && (kind ?? 'provider') === 'provider' ? await readScenarios(flags.scenarios) : undefined;
  const context = pluginContext(flags);
  const backend = await context.backend();
  const printer = new Printer(flags);
  const results: ScenarioResult[] = [];
  let hello: Hello | undefined;

  const testCase = conformanceCase(plugin, backend, {
    ...{ kind, scenarios, only, strict, mock },
    jobs: flags.jobs ?? Math.min(availableParallelism(), MAX_DEFAULT_JOBS),
    callTimeoutMs: callTimeout && callTimeout * 1000,
    rerun: [
      'conformance',
      ...flagsOf({ plugin: flags.plugin, kind, scenarios: flags.scenarios, only, 'call-timeout': callTimeout }),
      ...(strict ? ['--strict'] : []),
      ...rerunTail(args, flags),
    ],
    onHello(announced) {
      hello = announced;
      const { name, version, plugin_kind } = announced.plugin_info;
      printer.say(`${name} ${version} (${plugin_kind}, protocol ${announced.protocol_version})`);
      printer.say();
    },
    onResult(result) {
      results.push(result);
      printer.check(checkOf(result, ''), `${result.scenario} (${result.durationMs} ms)`);
    },
  });
  printer.say(`Sandbox: ${backend.description}`);
  const report = await execute([printer.watching(testCase)], flags, context, { quiet: true });
  printer.finish(report);

  // The report's readers have no way to tell that a run was cut short.
  const greeted = report.exitCode === 2 ? undefined : hello;
  if (greeted)
    saveReport(flags.reportJson, () => inertJson(printer.redactor.data(kitReport(greeted, results, report.startedAt))));
}
