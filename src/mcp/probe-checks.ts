/** The checks that only a server on HTTP gets. */
export const HTTP_CHECKS: string[] = ['transport', 'headers', 'auth-challenge', 'auth-metadata', 'auth-server'];

/** The ids of the checks that `crosslab probe` makes. */
export const PROBE_CHECKS: string[] = [
  'starts',
  'stdout',
  'handshake',
  'messages',
  'capabilities',
  'lists',
  'unique',
  'ping',
  'result',
  'unknown-version',
  'unknown-tool',
  'unknown-method',
  'exits',
  'no-orphans',
  'schema',
  'name',
  'portable',
  ...HTTP_CHECKS,
];
