/** Parts of the lab's own that are known to work: one of each kind, in assets/sound-parts. */
import { join } from 'node:path';
import { configSchema } from '../../capability/config.ts';
import { hooksInFile } from '../../capability/parts/hooks.ts';
import { commandsAt, instructionsAt, subagentsAt } from '../../capability/parts/prompts.ts';
import { serversInFile } from '../../capability/parts/servers.ts';
import { readTree } from '../../capability/read-tree.ts';
import type { Subject } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import type { PreparedSubject } from '../../lab/install/prepare.ts';
import { packageRoot } from '../../util/package.ts';

/** Its server's one tool, by the name that hooks usually see, and what that answers. */
export const SOUND_TOOL = 'mcp__labsown__sound';
export const SOUND_ANSWER = 'The sound tool has answered.';

/** The kind `tool` stands for the server, with a call of its tool. */
export function soundSubject(kinds: Set<string>): PreparedSubject {
  const root = join(packageRoot, 'assets/sound-parts');
  const { files } = readTree(root, root);
  const tree = new Tree(files);
  const parts = [
    ...serversInFile(tree, 'servers.json'),
    ...hooksInFile(tree, 'hooks.json'),
    ...commandsAt(tree, 'commands', 'markdown'),
    ...subagentsAt(tree, 'agents'),
    ...instructionsAt(tree, 'instructions.md'),
  ].filter(({ kind }) => kinds.has(kind) || (kind === 'server' && kinds.has('tool')));
  const config = configSchema.parse(kinds.has('tool') ? { calls: [{ tool: 'sound', expect: SOUND_ANSWER }] } : {});
  const nothingElse = { manifests: [], runtimes: {}, untested: [], notes: [], config };
  const subject: Subject = { name: 'sound-parts', root, files, parts, ...nothingElse };
  return {
    subject,
    failure: undefined,
    async stage(sandbox) {
      const dir = `${sandbox.paths.lab}/${subject.name}`;
      await sandbox.writeTree(dir, files);
      return dir;
    },
  };
}
