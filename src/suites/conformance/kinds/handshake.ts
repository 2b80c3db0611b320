import { announcedKinds, KINDS, type PluginKind } from '../protocol.ts';
import type { ConformanceScenario } from '../trial.ts';
import { fail, show } from '../verdict.ts';

export function handshake(kind: PluginKind): ConformanceScenario {
  return {
    name: 'handshake',
    description: `initialize announces the kind ${KINDS[kind]}`,
    async run(trial) {
      const { hello } = await trial.launchAs(kind);
      if (announcedKinds(hello).includes(KINDS[kind])) return `It is a ${KINDS[kind]}.`;
      return fail(`plugin_kind is ${show(hello.plugin_info.plugin_kind)}, not "${KINDS[kind]}".`);
    },
  };
}
