import { posix } from 'node:path';
import { configSchema } from '../../capability/config.ts';
import { discover } from '../../capability/discover.ts';
import type { Part } from '../../capability/subject.ts';
import { Tree } from '../../capability/tree.ts';
import { LabError } from '../../contract/errors.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { SourceEntry } from '../../util/content.ts';
import type { Recipe } from './recipe.ts';

interface Bundle {
  name: string;
  files: SourceEntry[];
  parts: Part[];
}

/** Installs a recipe's skills and subagents. Returns a note on each part that this framework has no place for. */
export async function equip(lab: AgentLab, recipe: Recipe): Promise<string[]> {
  const skills = await Promise.all(recipe.skills.map((skill) => skillBundle(lab, skill)));
  const notes: string[] = [];
  for (const [index, bundle] of [...skills, ...recipe.subagents.map(subagentBundle)].entries()) {
    const root = `${lab.sandbox.paths.lab}/recipe/${index}`;
    await lab.sandbox.writeTree(root, bundle.files);
    const rest = { root, manifests: [], runtimes: {}, untested: [], notes: [], config: configSchema.parse({}) };
    const { placements } = await lab.install({
      subject: { ...bundle, ...rest },
      failure: undefined,
      stage: async () => root,
    });
    for (const [{ id }, placement] of placements)
      if ('skipped' in placement) notes.push(`${id} is not installed: ${placement.skipped}`);
  }
  return notes;
}

async function skillBundle({ sandbox }: AgentLab, skill: Recipe['skills'][number]): Promise<Bundle> {
  const name = posix.basename(skill.ref);
  const files = skill.files ?? (await sandbox.readTree(skill.ref));
  const { parts } = discover({ tree: new Tree(files), name });
  if (parts.length === 0) {
    throw new LabError(
      `There is no skill or plugin in ${skill.files ? `skills/${skill.ref}` : `the sandbox at ${skill.ref}`}.`,
      'The folder needs a SKILL.md or a plugin manifest.',
    );
  }
  return { name, files, parts: parts.map((part) => ({ ...part, formats: [] })) };
}

function subagentBundle({ name, description, body }: Recipe['subagents'][number]): Bundle {
  const text = `---\nname: ${JSON.stringify(name)}\ndescription: ${JSON.stringify(description)}\n---\n${body}\n`;
  const file = 'subagent.md';
  return {
    name,
    files: [{ path: file, type: 'file', data: Buffer.from(text) }],
    parts: [{ kind: 'subagent', id: `subagent:${name}`, file, formats: [], name, description, body }],
  };
}
