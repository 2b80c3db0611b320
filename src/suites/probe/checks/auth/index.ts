import type { Check } from '../../../../contract/report.ts';
import { evidence } from '../../../../util/checks.ts';
import type { OAuthDiscovery } from '../../oauth/discover.ts';
import type { Visit } from '../../visit.ts';
import { isSound, toCheck } from '../judge.ts';
import { versionOf } from '../opening.ts';
import { challenge, withoutOAuth } from './challenge.ts';
import { authorizationServers } from './issuer.ts';
import { resourceMetadata } from './resource.ts';
import { revisionsOf } from './rules.ts';

export function authChecks(server: string, oauth: OAuthDiscovery, visits: Visit[]): Check[] {
  const spoken = visits.filter(({ answers }) => answers);
  const { refusal, named, resource, issuers } = oauth;
  const revisions = revisionsOf(spoken.map(versionOf));
  const isAdmitted = spoken.length > 0 && spoken.every(({ refusals }) => refusals.length === 0);
  const findings =
    named === undefined && !resource.found && issuers.length === 0
      ? { 'auth-challenge': withoutOAuth(oauth, isAdmitted) }
      : {
          'auth-challenge': challenge(oauth, revisions),
          'auth-metadata': resourceMetadata(oauth, revisions),
          'auth-server': authorizationServers(oauth, revisions),
        };
  const steps = [
    `HTTP ${refusal.status}, WWW-Authenticate: ${refusal.challenge || '(none)'}`,
    ...[resource, ...issuers].flatMap(({ found, missed }) => [
      ...missed.map(({ url, why }) => `${url} ${why}`),
      ...(found ? [`${found.url} holds the metadata`] : []),
    ]),
  ];
  const shown = { evidence: evidence('exchange', 'Discovery', steps.join('\n')) };
  return Object.entries(findings).flatMap(([id, found]) =>
    found ? toCheck(id, `server:${server}`, isSound(found) ? found : { ...found, ...shown }, undefined) : [],
  );
}
