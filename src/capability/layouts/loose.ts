import { groupBy } from '../../util/lists.ts';
import { readDocument } from '../document.ts';
import { hooksAt } from '../parts/hooks.ts';
import { commandsAt, instructionsAt, subagentsAt } from '../parts/prompts.ts';
import { serversInFile } from '../parts/servers.ts';
import { skillAt, skillsBelow } from '../parts/skills.ts';
import type { Part } from '../subject.ts';
import type { Tree } from '../tree.ts';
import type { Folder, Found } from './layout.ts';

export const MCP_FILES = ['.mcp.json', 'mcp.json', '.cursor/mcp.json', '.vscode/mcp.json'];
export const PROJECT_SETTINGS = '.claude/settings.json';
export const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md', 'QWEN.md', '.github/copilot-instructions.md'];

function firstOf<Item>(items: Item[], read: (item: Item) => Part[]): Part[] {
  for (const item of items) {
    const parts = read(item);
    if (parts.length) return parts;
  }
  return [];
}

/** A folder with no manifest. What a repository ships comes before what it keeps for its own contributors. */
export function looseParts({ tree, name }: Folder): Found {
  const searches = [
    () => skillAt(tree, '', name),
    () => skillsBelow(tree, 'skills', name),
    () => [...skillsBelow(tree, '', name), ...projectParts(tree)],
  ];
  const declared = MCP_FILES.flatMap((file) => serversInFile(tree, file));
  // A repository may give one server to each client, in that client's own file.
  const servers = groupBy(declared, ({ id }) => id).map(([first]) => first);
  const parts = [...firstOf(searches, (search) => search()), ...servers];
  return { parts: parts.length ? parts : firstOf(INSTRUCTION_FILES, (file) => instructionsAt(tree, file)) };
}

function projectParts(tree: Tree): Part[] {
  const settings = readDocument(tree, PROJECT_SETTINGS);
  return [
    ...(settings ? hooksAt(settings, ['hooks']) : []),
    ...commandsAt(tree, '.claude/commands', 'markdown'),
    ...commandsAt(tree, '.gemini/commands', 'toml'),
    ...subagentsAt(tree, '.claude/agents'),
  ];
}
