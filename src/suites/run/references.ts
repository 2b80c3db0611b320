/** Follows what a skill's body tells the model to read or run, as the body arrived in this agent. It runs none of it. */
import { posix } from 'node:path';
import type { Listed } from '../../agents/driver.ts';
import { type Mention, mentionsIn } from '../../capability/skill-files.ts';
import type { Skill } from '../../capability/subject.ts';
import type { Tree } from '../../capability/tree.ts';
import type { ActionResult, Actions } from '../../lab/conversation/actions.ts';
import { showsFile } from '../../lab/evidence/file-text.ts';
import type { SandboxedAgent } from '../../lab/sandboxed-agent.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import { unique } from '../../util/lists.ts';

/** What is read stays in every later request, so of each skill only a small file or two are. */
const READ_BYTES = 20_000;
const READS_IN_ONE_REPLY = 5;
const MAX_READS = 60;
const MAX_PARSED = 10;
const MODES =
  'for path; do if [ ! -f "$path" ]; then echo missing; elif [ -x "$path" ]; then echo program; else echo file; fi; done';
/** By a script's ending: the command that parses it, and runs nothing of it. */
const PARSERS: [RegExp, string[]][] = [
  [/\.(sh|bash)$/, ['bash', '-O', 'extglob', '-n']],
  [/\.[cm]?js$/, ['node', '--check']],
  [/\.py$/, ['python3', '-I', '-c', 'import ast, sys; ast.parse(open(sys.argv[1], "rb").read(), sys.argv[1])']],
];

export interface FollowedReference extends Mention {
  /** Where it leads in this agent. Undefined if the agent did not tell the model where the skill is. */
  path: string | undefined;
  /** Set where it starts with a variable that neither the agent nor its shell fills in. */
  unfilled?: boolean;
  found?: 'missing' | 'file' | 'program';
  /** What the agent answered when the model asked to read it, if that did not show the file. */
  refusal?: string;
  wasRead?: boolean;
  /** What its interpreter says of its syntax. */
  parseError?: string;
  /** The interpreter that it needs, if the sandbox has none. */
  lacks?: string;
}

interface UsedSkill {
  skill: Skill;
  listed: Listed;
  outcome: ActionResult;
}

type Host = Pick<SandboxedAgent, 'sandbox' | 'driver'>;

/** `beforeActing` is awaited before the model takes any action for this. */
export async function followReferences(
  used: UsedSkill[],
  tree: Tree,
  lab: Host,
  actions: Actions,
  beforeActing: () => Promise<void>,
): Promise<Map<Skill, FollowedReference[]>> {
  const mentioning = used
    .map((it) => ({ ...it, mentions: mentionsIn(it.skill, tree) }))
    .filter(({ mentions }) => mentions.length > 0);
  const followed = new Map<Skill, FollowedReference[]>();
  if (mentioning.length === 0) return followed;
  await beforeActing();
  const { sandbox } = lab;
  const variables = new Map<string, string>();
  for (const { skill, listed, outcome, mentions } of mentioning) {
    const arrived = `${outcome.result}\n${outcome.alongside}`;
    // One whose text went to a child, or was cut off, was never put to this model.
    const told = mentions.filter(({ rest }) => arrived.includes(rest));
    const dir = folderOf(skill, listed, arrived, sandbox);
    const references: FollowedReference[] = [];
    for (const mention of told) {
      const { variable = '', written, style } = mention;
      if (style === 'variable' && arrived.includes(written) && !variables.has(variable))
        variables.set(variable, await valueInShell(variable, actions));
      references.push({ ...mention, ...whereItLeads(mention, arrived, dir, variables, sandbox) });
    }
    await inspect(references, tree, sandbox);
    followed.set(skill, references);
  }
  await readSome(followed, tree, lab, actions);
  return followed;
}

function folderOf({ folder }: Skill, { path }: Listed, arrived: string, { paths }: Sandbox): string | undefined {
  if (path) return posix.dirname(path);
  // Skills that are used in one reply may come back in one text.
  const stated = [...arrived.matchAll(/^Base directory for this skill: (\/.*?)\/?$/gm)].map(([, dir = '']) => dir);
  const own = stated.find((dir) => dir.endsWith(`/${folder}`)) ?? (stated.length === 1 ? stated[0] : undefined);
  const inside = own ? undefined : pathEndingIn(`/${folder}/`, arrived, paths);
  return own ?? inside?.slice(0, -1);
}

/** A path of the sandbox that stands in a text. It may have spaces in it. */
function pathEndingIn(ending: string, text: string, { lab, project }: Sandbox['paths']): string | undefined {
  for (let at = text.indexOf(ending); at >= 0; at = text.indexOf(ending, at + 1)) {
    const line = text.slice(text.lastIndexOf('\n', at) + 1, at + ending.length);
    const start = Math.max(...[lab, project].map((root) => line.lastIndexOf(`${root}/`)));
    if (start >= 0 && !/[`"'<>]/.test(line.slice(start))) return line.slice(start);
  }
  return undefined;
}

async function valueInShell(variable: string, actions: Actions): Promise<string> {
  const { result = '' } = await actions.shell(`echo "crosslab-value=$(printenv ${variable.replace(/:-.*|\W/g, '')})."`);
  return /^(?:\w+: )?crosslab-value=(\/.*)\.$/m.exec(result)?.[1] ?? '';
}

function whereItLeads(
  { style, variable = '', rest, written }: Mention,
  arrived: string,
  dir: string | undefined,
  variables: Map<string, string>,
  sandbox: Sandbox,
): Pick<FollowedReference, 'path' | 'unfilled'> {
  if (style === 'relative') return { path: dir && posix.join(dir, rest) };
  if (style === 'fixed') return { path: sandbox.resolve(variable ? `~${rest}` : rest) };
  if (!arrived.includes(written))
    return { path: pathEndingIn(rest, arrived.replaceAll(`"${rest}`, rest), sandbox.paths) };
  const value = variables.get(variable) ?? '';
  const fallback = /:-(.+)\}/.exec(variable)?.[1];
  return { path: !value && fallback ? sandbox.resolve(fallback + rest) : value + rest, unfilled: value === '' };
}

async function inspect(references: FollowedReference[], tree: Tree, sandbox: Sandbox): Promise<void> {
  const placed = references.filter(({ path }) => path);
  const { stdout } = await sandbox.run({ argv: ['sh', '-c', MODES, 'sh', ...placed.map(({ path = '' }) => path)] });
  for (const [index, found] of stdout.trim().split('\n').entries()) Object.assign(placed[index] ?? {}, { found });

  const scripts = placed.filter(({ runBy, found }) => runBy && found !== 'missing');
  for (const path of unique(scripts.map((it) => it.path ?? '')).slice(0, MAX_PARSED)) {
    const own = scripts.filter((it) => it.path === path);
    const [{ file = '', runBy = '' } = {}] = own;
    const shebang = /^#!\s*(?:\S*\/env +(?:-\S+ +)*)?(\S+)/.exec(tree.text(file).slice(0, 200))?.[1];
    const [interpreter = ''] = ((runBy === 'itself' ? shebang : runBy) ?? 'sh').split(' ');
    const has = (await sandbox.run({ argv: ['bash', '-c', 'command -v "$0"', interpreter] })).code === 0;
    const parser = /zsh|bun|deno|tsx/.test(interpreter)
      ? undefined
      : PARSERS.find(([ending]) => ending.test(path))?.[1];
    const parsed = parser && (await sandbox.run({ argv: [...parser, path] }));
    for (const reference of own)
      Object.assign(reference, !has && { lacks: interpreter }, parsed?.code && { parseError: parsed.stderr });
  }
}

/** Agents keep the model out of some folders, so of each skill one file inside its folder is read, and one outside. */
async function readSome(
  followed: Map<Skill, FollowedReference[]>,
  tree: Tree,
  { driver }: Host,
  actions: Actions,
): Promise<void> {
  const size = ({ file }: Mention) => tree.size(file);
  const chosen = [...followed].flatMap(([{ dir }, references]) => {
    const readable = references
      .filter(
        (it) =>
          !it.runBy && it.found && it.found !== 'missing' && /\.(md|txt)$/.test(it.file) && size(it) <= READ_BYTES,
      )
      .sort((a, b) => size(a) - size(b));
    return [true, false].flatMap(
      (inside) => readable.find(({ file }) => (!dir || file.startsWith(`${dir}/`)) === inside) ?? [],
    );
  });
  const distinct = [...new Map(chosen.map((it) => [it.path, it])).values()].slice(0, MAX_READS);
  for (let at = 0; at < distinct.length; at += READS_IN_ONE_REPLY) {
    const batch = distinct.slice(at, at + READS_IN_ONE_REPLY);
    const outcomes = await actions.call(batch.map(({ path = '' }) => driver.files.read(path, actions.request)));
    for (const [index, reference] of batch.entries()) {
      const { result = '' } = outcomes[index] ?? {};
      const shown = showsFile(result, tree.text(reference.file));
      Object.assign(reference, shown === false ? { refusal: result } : { wasRead: shown });
    }
  }
}
