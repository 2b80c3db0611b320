import { type Command, Option } from 'commander';
import type { MockName } from '../../suites/conformance/mocks/streams.ts';
import type { PluginKind } from '../../suites/conformance/protocol.ts';
import { parseVariable, type RunFlags, sandboxOption } from '../options.ts';

/** What `conformance` and `bench` both take. */
export interface PluginFlags extends RunFlags {
  config?: string;
  env?: Record<string, string>;
  mock?: MockName;
  reportJson?: string;
}

const KINDS: PluginKind[] = ['provider', 'subject', 'transport', 'trigger', 'log-storage'];
const MOCKS: MockName[] = ['claude', 'codex', 'gemini', 'opencode', 'oai'];

export function kindOption(description: string): Option {
  return new Option('--kind <kind>', description).choices(KINDS);
}

export function withPluginFlags(command: Command): Command {
  return command
    .usage('--plugin <path> [options] [-- args...]')
    .argument('[args...]', 'arguments for the plugin, after --')
    .option('--env <NAME[=VALUE]>', 'a variable for the plugin, which inherits none (repeatable)', parseVariable)
    .option('--config <file>', "the plugin's settings (default: conformance.yaml beside it)")
    .addOption(new Option('--mock <name>', 'the mock that a provider must use (default: any)').choices(MOCKS))
    .addOption(sandboxOption('where the plugin runs; auto is local, since it was built for this machine'))
    .option('--report-json <file>', 'also write the JSON report of animus-plugin-testkit');
}
