import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, posix } from 'node:path';
import * as z from 'zod';
import { resolveTarget, type Target } from '../../agents/target.ts';
import { readTree } from '../../capability/read-tree.ts';
import { LabError } from '../../contract/errors.ts';
import type { Settings } from '../../sandbox/settings.ts';
import type { SourceEntry } from '../../util/content.ts';
import { isFolderSpec, ONLY_BY_FLAG } from '../../util/framework-spec.ts';
import { didYouMean } from '../../util/spelling.ts';
import { readUserFile, readYamlFile } from '../../util/user-file.ts';

const MANIFEST = 'recipe.yaml';

const name = z.union([z.string().min(1), z.number()], 'a text is needed here').transform(String);
const names = z
  .array(name)
  .nullish()
  .transform((list) => [...new Set(list)]);

const manifestSchema = z.strictObject({
  name,
  version: name.optional(),
  description: z.string().optional(),
  default_agent: name,
});

const agentSchema = z.strictObject({
  name,
  description: z.string().optional(),
  agent: z.string().min(1),
  model: z.strictObject({ name: z.string().min(1), effort: z.string().nullish() }).nullish(),
  system_instructions: z
    .strictObject({ mode: z.enum(['append', 'replace']).default('append'), content: z.string() })
    .nullish(),
  tools: names,
  skills: names,
  subagents: names,
});
type AgentFile = z.infer<typeof agentSchema> & { file: string };

/** A recipe's default agent, with all that it needs. */
export interface Recipe {
  name: string;
  /** The default agent's file. */
  file: string;
  /** An id or alias, with or without `@version`. */
  framework: string;
  /** Without its vendor. */
  model: string | undefined;
  system: string;
  /** One with no `files` is not bundled: `ref` is its folder in the sandbox. */
  skills: { ref: string; files?: SourceEntry[] }[];
  subagents: { name: string; description: string; body: string }[];
}

export function isRecipe(dir: string): boolean {
  return existsSync(join(dir, MANIFEST));
}

export async function loadRecipe(dir: string): Promise<Recipe> {
  if (!isRecipe(dir)) throw new LabError(`${dir}: has no ${MANIFEST}`, "Give a recipe's folder, or claude-hello.");
  const manifest = await readYamlFile(join(dir, MANIFEST), manifestSchema);
  const agents = await readAgents(join(dir, 'agents'));
  const find = (wanted: string, place: string): AgentFile => {
    const agent = agents.get(wanted);
    if (agent) return agent;
    throw new LabError(
      `${place} names "${wanted}", which is no agent of this recipe`,
      `${didYouMean(wanted, agents.keys())}Each agent is a file in agents/, and goes by its \`name\`.`,
    );
  };
  const subagentsOf = ({ subagents, file }: AgentFile) => subagents.map((it) => find(it, `${file}: subagents`));
  for (const agent of agents.values()) subagentsOf(agent);

  const main = find(manifest.default_agent, `${join(dir, MANIFEST)}: default_agent`);
  const subagents = subagentsOf(main);
  const shared = existsSync(join(dir, 'SYSTEM.md')) ? await readUserFile(join(dir, 'SYSTEM.md')) : '';
  const skills = new Map([main, ...subagents].flatMap(({ skills, file }) => skills.map((ref) => [ref, file] as const)));
  return {
    name: manifest.name,
    file: main.file,
    framework: main.agent,
    model: main.model?.name.replace(/^[^/]*\//, ''),
    system: systemText(shared, main),
    skills: [...skills].map(([ref, file]) => readSkill(dir, ref, file)),
    subagents: subagents.map((agent) => ({
      name: agent.name,
      description: agent.description ?? `The ${agent.name} agent of the ${manifest.name} recipe.`,
      body: systemText(shared, agent) || `You are ${agent.name}.`,
    })),
  };
}

export async function targetOf({ framework, file }: Recipe, settings: Settings): Promise<Target> {
  if (isFolderSpec(framework)) throw new LabError(`${file}: ${framework} is a folder.`, ONLY_BY_FLAG);
  return resolveTarget(framework, settings).catch((error) => {
    throw error instanceof LabError ? new LabError(`${file}: ${error.message}`, error.hint) : error;
  });
}

function namesIn(dir: string): string[] {
  return statSync(dir, { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dir).sort() : [];
}

async function readAgents(dir: string): Promise<Map<string, AgentFile>> {
  const agents = new Map<string, AgentFile>();
  for (const entry of namesIn(dir).filter((it) => /^[^.].*\.ya?ml$/i.test(it))) {
    const file = join(dir, entry);
    const agent = await readYamlFile(file, agentSchema);
    const twin = agents.get(agent.name);
    if (twin) throw new LabError(`${file}: the name "${agent.name}" is taken by ${twin.file}`, 'Rename one of them.');
    agents.set(agent.name, { ...agent, file });
  }
  return agents;
}

function systemText(shared: string, { system_instructions: own }: AgentFile): string {
  const texts = own?.mode === 'replace' ? [own.content] : [shared, own?.content ?? ''];
  return texts.flatMap((text) => text.replaceAll('\r\n', '\n').trim() || []).join('\n\n');
}

function readSkill(dir: string, ref: string, file: string): Recipe['skills'][number] {
  if (posix.isAbsolute(ref)) return { ref };
  const folder = join(dir, 'skills', ref);
  const inside = !isAbsolute(ref) && !ref.split(/[/\\]/).includes('..');
  if (inside && namesIn(folder).length > 0) return { ref, files: readTree(realpathSync.native(folder), folder).files };
  throw new LabError(
    `${file}: the skill "${ref}" is not in ${join(dir, 'skills')}`,
    `${didYouMean(ref, namesIn(join(dir, 'skills')))}Bundle it there, or give its absolute path inside the image.`,
  );
}
