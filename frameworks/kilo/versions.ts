import type { Versions } from '../../src/agents/driver.ts';

export const versions: Versions = { oldest: '7.7.7', megabytes: 235 };
