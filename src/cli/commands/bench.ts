import { type Command, Option } from 'commander';
import { withPluginFlags } from '../conformance/options.ts';
import { between, parseCount, parseList, parseSeconds, repeated } from '../options.ts';

const parseWarmup = between(0, 999_999);

export function bench(program: Command): void {
  const command = program
    .command('bench')
    .description('time Animus provider plugins against the mocks, one run at a time')
    .requiredOption('--plugin <path>', "a provider's executable (repeatable)", repeated)
    .option('--scenario <names>', 'what the mocks play; overrides --suite (default: streaming-medium)', parseList)
    .addOption(new Option('--mock-scenario <names>').argParser(parseList).hideHelp())
    .addOption(new Option('--suite <name>', 'a set of scenarios').choices(['smoke', 'streaming', 'tools', 'full']))
    .option('--model <names>', 'the models to ask for (default: claude-sonnet-4-6)', parseList)
    .addOption(new Option('--models <names>').argParser(parseList).hideHelp())
    .option('--iterations <n>', 'measured runs of each cell', parseCount, 5)
    .option('--warmup <n>', 'runs before those', parseWarmup, 1)
    .addOption(new Option('--warmup-iterations <n>').argParser(parseWarmup).hideHelp())
    .option('--timeout-ms <ms>', 'the limit for each run', between(1, 3_600_000), 30_000)
    .option('--prompt <text>', 'the prompt to send', 'say hi')
    .option('--fail-fast', 'stop at the first wrong run');
  withPluginFlags(command)
    .option('--report-csv <file>', 'also write a CSV row for each cell')
    .option('--timeout <seconds>', 'the limit for each cell', parseSeconds)
    .option('--out <dir>', 'the report folder', 'crosslab-report')
    .option('--json', "print the lab's report alone on stdout")
    .action(async (args, flags) => (await import('../conformance/bench.ts')).runBench(args, flags));
}
