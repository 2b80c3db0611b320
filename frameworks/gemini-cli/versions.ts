import type { Versions } from '../../src/agents/driver.ts';

export const versions: Versions = { oldest: '0.47.0', megabytes: 150 };
