import type { Versions } from '../../src/agents/driver.ts';

export const versions: Versions = {
  oldest: '2.1.196',
  megabytes: 300,
  older: [{ before: '2.1.113', bin: { claude: '@anthropic-ai/claude-code/cli.js' } }],
};
