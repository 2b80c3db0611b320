import type { Versions } from '../../src/agents/driver.ts';

/** Started through a link, it takes itself for a library, and exits in silence. */
const FOLLOW_LINK = "import { realpathSync } from 'node:fs'; process.argv[1] &&= realpathSync(process.argv[1])";

export const versions: Versions = {
  oldest: '0.21.2',
  megabytes: 150,
  older: [
    {
      before: '0.21.10',
      driver: ({ start }) => ({
        start: {
          ...start,
          nodeFlags: [...(start?.nodeFlags ?? []), `--import=data:text/javascript,${encodeURIComponent(FOLLOW_LINK)}`],
        },
      }),
    },
  ],
};
