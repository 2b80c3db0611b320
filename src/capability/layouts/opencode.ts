import { asRecord } from '../../util/json.ts';
import { asText, readDocument } from '../document.ts';
import { isPlainName } from '../parts/prompts.ts';
import { skillsBelow } from '../parts/skills.ts';
import { inside } from '../tree.ts';
import type { Layout } from './layout.ts';

const PLUGIN_API = '@opencode-ai/plugin';

/** The plugin is a script, so what it brings is read from its text: it includes `skills/` if it mentions skills. */
export const opencodePlugin: Layout = ({ tree, name }) => {
  const { fields = {} } = readDocument(tree, 'package.json') ?? {};
  const main = inside('', asText(fields.main) ?? '') ?? '';
  const usesApi = [fields.dependencies, fields.peerDependencies, fields.devDependencies].some(
    (dependencies) => PLUGIN_API in asRecord(dependencies),
  );
  const local = ['.opencode/plugins', '.opencode/plugin'].flatMap((dir) => tree.list(dir));
  const file = [...(usesApi || main.startsWith('.opencode/') ? [main] : []), ...local].find(
    (path) => /\.[cm]?[jt]s$/.test(path) && tree.isFile(path),
  );
  if (!file) return undefined;
  const packageName = asText(fields.name)?.replace(/^@[^/]*\//, '');
  return {
    manifest: { format: 'opencode-plugin', name: isPlainName(packageName) ? packageName : name, file },
    parts: tree.bytes(file).includes('skills') ? skillsBelow(tree, 'skills', name) : [],
  };
};
