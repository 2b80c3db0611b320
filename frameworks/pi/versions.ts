import type { Versions } from '../../src/agents/driver.ts';

export const versions: Versions = { oldest: '1.10.0', megabytes: 170 };
