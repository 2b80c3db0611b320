import type { Document } from '../document.ts';
import { MARKETPLACE_FILES } from '../layouts/marketplace.ts';
import { readMarkdown } from '../markdown.ts';
import { skillFile } from '../parts/skills.ts';
import type { AgentFile } from '../subject.ts';
import type { Tree } from '../tree.ts';
import { syntaxFault } from './syntax.ts';

export type FileKind = 'skill' | 'manifest' | 'servers' | 'hooks' | 'settings' | 'prompt' | 'script' | 'instructions';

export interface FoundFile extends Pick<AgentFile, 'file' | 'fault'> {
  kind: FileKind;
}

/** A larger file is no config, and is not parsed. */
const LARGEST = 1024 * 1024;
/** Hidden folders that belong to other tools. */
const OTHER_TOOLS = /(^|\/)\.(vscode|devcontainer|idea|cargo|yarn|husky|circleci|storybook|vitepress|obsidian)\//;
const IN_HIDDEN = String.raw`(^|/)\.[\w-]+/([^/]+/)?`;

/** The first row that fits a path decides. Where a row has a third item, the file's text must match that too. */
const KINDS: [FileKind, RegExp, RegExp?][] = [
  ['skill', /(^|\/)skill\.md$|\.skill$/i],
  [
    'manifest',
    /(^|\/)(\.[\w-]+-plugin\/[\w-]+\.json|\.[\w-]+\/plugin\.json|[\w-]+-extension\.json|[\w-]+\.plugin\.json)$|\.(mcpb|dxt)$/,
  ],
  ['manifest', /(^|\/)(plugin|marketplace)\.json$/, /agent-plugins|"(skills|hooks|mcpServers|plugins)"/],
  [
    'servers',
    /(^|\/)(\.?mcp([._-][\w.-]+)?|[\w.-]+[._-]mcp)\.jsonc?$/,
    /^[^"]*$|"(mcpServers|servers)"|"(command|url|httpUrl|serverUrl)"\s*:\s*"/,
  ],
  ['manifest', /(^|\/)plugin\.ya?ml$/, /^(provides_)?(hooks|tools|commands|skills):/m],
  ['servers', /mcp[^/]*\/package\.json$/, /"dependencies"[^}]*"@modelcontextprotocol\//],
  ['settings', /(^|\/)policies\/[^/]+\.toml$/, /^\[\[rule\]\]/m],
  ['script', /(^|\/)(\w+-extension\/index|extensions\/[^/]+)\.[cm]?[jt]s$/, /register(Command|Tool)/],
  ['servers', /(^|\/)server\.json$/, /"(packages|remotes)"/],
  ['hooks', /(^|\/)([\w.-]+[._-])?hooks([._-][\w.-]+)?\.json$|(^|\/)hooks\/[^/]+\.json$/, /^[^"]*$|"hooks"|"command"/],
  [
    'script',
    new RegExp(`${IN_HIDDEN}hooks/((Pre|Post)(ToolUse|Compact)|UserPromptSubmit|(Task|Session)[A-Z][a-z]+)(\\.\\w+)?$`),
  ],
  ['prompt', new RegExp(`${IN_HIDDEN}agents/[^/]+\\.ya?ml$`), /^---[\s\S]*?^description:/m],
  ['settings', /(^|\/)opencode\.jsonc?$/],
  ['settings', new RegExp(`${IN_HIDDEN}(settings\\.json|config\\.toml)$`)],
  ['settings', /(^|\/)(settings|config)[\w.-]*\.(json|toml)$/, /"(hooks|mcpServers)"\s*:|\[mcp_servers/],
  [
    'instructions',
    /(^|\/)(AGENTS|CLAUDE|GEMINI|QWEN|copilot-instructions)(\.override|\.local)?\.md$|\.(instructions\.md|mdc)$/,
  ],
  ['instructions', /^rules\/.*\.md$/],
  [
    'instructions',
    new RegExp(
      `(^|/)\\.(cursor|windsurf|cline|roo)rules(/.*\\.md)?$|${IN_HIDDEN}((rules|steering|policies|output-styles)/.*\\.(md|rules|toml)|system\\.md)$`,
    ),
  ],
  [
    'prompt',
    new RegExp(
      `${IN_HIDDEN}(commands?|agents?|droids|prompts|chatmodes|workflows)/.*\\.(md|toml|prompt)$|${IN_HIDDEN}skills/[^/]+\\.md$`,
    ),
  ],
  [
    'prompt',
    /(^|\/)(commands?|agents?|prompts)\/(.*\/)?[^/]+\.(md|toml)$/,
    /^\W*---[\s\S]*?^description:|^(prompt|developer_instructions) *=/m,
  ],
  ['script', new RegExp(`${IN_HIDDEN}(plugins?|extensions|tools?)/[^/]+\\.[cm]?[jt]s$`)],
  [
    'script',
    /opencode[^/]*(\/|[._-])(plugin|index)\.[cm]?[jt]s$/i,
    /["'](tool\.execute|chat\.|experimental\.)|@opencode-ai\/plugin/,
  ],
];

/** Instruction files come last. What lies inside a skill belongs to it. Marketplace files at the root are always read, so they are not among these. */
export function agentFiles(tree: Tree): FoundFile[] {
  const isSkill = (dir: string) => skillFile(tree, dir) !== undefined;
  const ownFiles = (dir: string) => (dir && isSkill(dir) ? [skillFile(tree, dir) ?? ''] : tree.list(dir));
  return tree
    .folders('', (dir) => dir !== '' && (isSkill(dir) || tree.isLink(dir)))
    .flatMap((dir) => (tree.isLink(dir) ? [] : ownFiles(dir)))
    .filter((file) => !(isSkill('') && /^[^.].*\//.test(file)) && !MARKETPLACE_FILES.some(([it]) => it === file))
    .flatMap((file) => {
      const kind = tree.isFile(file) ? kindOf(tree, file) : undefined;
      const fault = kind && faultIn(tree, file, kind);
      return kind ? { file, kind, ...(fault && { fault }) } : [];
    })
    .sort((a, b) => Number(a.kind === 'instructions') - Number(b.kind === 'instructions'));
}

function kindOf(tree: Tree, file: string): FileKind | undefined {
  if (/(^|\/)readme\.md$|(^|\/)\.github\/workflows\//i.test(file)) return undefined;
  const fits = (text: RegExp) => tree.size(file) <= LARGEST && text.test(tree.text(file));
  const kind = KINDS.find(([, path, text]) => path.test(file) && (!text || fits(text)))?.[0];
  return kind !== 'servers' && OTHER_TOOLS.test(file) ? undefined : kind;
}

function faultIn(tree: Tree, file: string, kind: FileKind): Document['fault'] {
  if (tree.size(file) > LARGEST || kind === 'instructions') return undefined;
  if (/\.(jsonc?|toml)$/.test(file))
    return tree.text(file).trimStart().startsWith('[') && file.endsWith('.json') ? undefined : syntaxFault(tree, file);
  if (!file.toLowerCase().endsWith('.md')) return undefined;
  const { frontmatter, fault } = readMarkdown(tree, file);
  return frontmatter === 'unclosed' ? { message: 'its frontmatter is never closed', line: 1 } : fault;
}
