import type { AgentStart, InstalledServer } from '../../src/agents/driver.ts';

export const MCP = 'mcp__';

export const modelFlag = ({ model }: AgentStart): string[] => (model ? ['--model', model] : []);

export const nameOf = ({ name, plugin }: InstalledServer) => (plugin ? `plugin:${plugin}:${name}` : name);
export const prefixOf = (server: InstalledServer) => MCP + nameOf(server).replace(/[^\w-]/g, '_');

export function allowedTools({ servers }: AgentStart): string[] {
  const allowed = servers.map(prefixOf);
  return ['--allowedTools', ['Bash', 'Read', 'Edit', 'Write', 'Skill', ...allowed].join(',')];
}
