import type { Versions } from '../../src/agents/driver.ts';
import { promptText, taggedList, toolDescription } from '../../src/agents/listing.ts';
import { withoutFlag } from '../../src/agents/older.ts';

export const versions: Versions = {
  oldest: '1.0.65',
  megabytes: 250,
  older: [
    {
      before: '1.0.100',
      driver: (newer) => ({
        // `trustedFolders` does its work.
        ...withoutFlag('--trust-folder', newer),
        skills: {
          ...newer.skills,
          // The oldest list them in the tool's description.
          listed: (request) => taggedList(`${promptText(request)}\n${toolDescription(request, 'skill')}`, 'skill'),
        },
      }),
    },
  ],
};
