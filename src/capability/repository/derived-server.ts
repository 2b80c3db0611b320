import type { Server } from '../subject.ts';
import { IN_PROJECT, plainName } from './release.ts';

/** What a manifest says of how its package is started. */
export type Launch = Pick<Server, 'args' | 'env'>;

/** The server of a package. No agent reads `file`: crosslab makes the entry, as a user would. */
export function derivedServer(name: string, file: string, fields: Partial<Server>): Server {
  const plain = plainName(name);
  return {
    ...{ kind: 'server', id: `server:${plain}`, name: plain, file, formats: [], derived: true },
    ...{ transport: 'stdio', args: [], env: {}, headers: {}, cwd: IN_PROJECT },
    ...fields,
  };
}
