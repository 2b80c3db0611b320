import type { Versions } from '../../src/agents/driver.ts';

export const versions: Versions = { oldest: '1.5.47', megabytes: 80 };
