import type { Command } from 'commander';
import type { PluginKind } from '../../suites/conformance/protocol.ts';
import { kindOption } from '../conformance/options.ts';

export function listScenarios(program: Command): void {
  program
    .command('list-scenarios')
    .description('list the scenarios that `conformance` runs: name, tab, description')
    .addOption(kindOption('the kind of plugin').default('provider'))
    .option('--scenarios <dir>', "a provider's scenarios as YAML files, in place of the built-in ones")
    .action(async ({ kind, scenarios }: { kind: PluginKind; scenarios?: string }) => {
      const [{ scenariosOf }, { readScenarios }, { oneLine, withoutLogCommands }, { say }] = await Promise.all([
        import('../../suites/conformance/catalog.ts'),
        import('../../suites/conformance/provider/files.ts'),
        import('../../util/printable.ts'),
        import('../print-error.ts'),
      ]);
      const own = scenarios && kind === 'provider' ? await readScenarios(scenarios) : undefined;
      for (const remark of own?.flatMap(({ remarks = [] }) => remarks) ?? []) say(remark);
      for (const { name, description } of scenariosOf(kind, own))
        console.log(withoutLogCommands(`${oneLine(name)}\t${oneLine(description)}`));
    });
}
