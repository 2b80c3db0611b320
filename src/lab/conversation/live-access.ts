import { realAgent, type Target } from '../../agents/target.ts';
import { LabError } from '../../contract/errors.ts';
import type { Caps } from '../../model/budget.ts';
import { Budget } from '../../model/budget.ts';
import { dialects } from '../../model/dialects/index.ts';
import type { Upstream } from '../../model/relay.ts';
import { unique } from '../../util/lists.ts';
import { joinedFlags, plural } from '../../util/text.ts';
import type { Live } from './traffic.ts';

export interface LiveFlags extends Caps {
  live?: boolean;
  upstream?: string;
}

type Env = Record<string, string | undefined>;

export function isArmed(env: Env): boolean {
  return env.CROSSLAB_LIVE_EVAL === '1' || env.AGENTIC_LIVE_EVAL === '1';
}

/** Undefined without `--live`. Throws if the flag stands alone, so that such a run cannot pass for a live one. */
export function liveAccess(flags: LiveFlags, env: Env): ((target: Target) => Live) | undefined {
  if (!flags.live) {
    if (flags.upstream) throw new LabError('--upstream needs --live. Nothing was sent.', 'Add it, or drop --upstream.');
    return undefined;
  }
  if (!isArmed(env))
    throw new LabError('--live also needs CROSSLAB_LIVE_EVAL=1. Nothing was sent.', 'Set it to agree to the cost.');
  const budget = new Budget({ maxRequests: flags.maxRequests, maxTokens: flags.maxTokens });
  const upstreams = new Map<string, Upstream>();
  return (target) => {
    const provider = dialects[realAgent(target).driver.dialect].provider.toUpperCase();
    const upstream = upstreams.get(provider) ?? readUpstream(provider, target, flags.upstream, env);
    upstreams.set(provider, upstream);
    return { upstream, budget };
  };
}

/** A key goes only to the address that it is paired with, and no address is assumed. */
function readUpstream(provider: string, { framework }: Target, flag: string | undefined, env: Env): Upstream {
  const own = [`CROSSLAB_${provider}_UPSTREAM`, `${provider}_API_KEY`] as const;
  const [source, keyName] = flag
    ? ['--upstream', 'CROSSLAB_LIVE_KEY']
    : env[own[0]]
      ? own
      : ['CROSSLAB_LIVE_UPSTREAM', 'CROSSLAB_LIVE_KEY'];
  const url = (flag || env[source])?.trim();
  if (!url) {
    throw new LabError(
      `No upstream is set for ${framework.name}. Nothing was sent.`,
      `Set ${own.join(' and ')}, or give --upstream and set CROSSLAB_LIVE_KEY.`,
    );
  }
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  if (!parsed || !/^https?:$/.test(parsed.protocol) || parsed.username || parsed.password)
    throw new LabError(
      `${source} is not a plain http or https URL.`,
      `Give the API's base URL; the key goes in ${keyName}.`,
    );
  const key = env[keyName]?.trim();
  if (!key) throw new LabError(`${keyName} is not set. Nothing was sent.`, `Set it to the key for ${parsed.host}.`);
  if (!/^[!-~]+$/.test(key))
    throw new LabError(`${keyName} holds a space or a character that no key has.`, 'Copy it again.');
  return { url, key };
}

/** The flags that repeat this access in another command, with one of `shares` equal parts of the caps. */
export function liveArgs({ live, upstream, maxRequests, maxTokens }: LiveFlags, shares = 1): string[] {
  if (!live) return [];
  const caps = { 'max-requests': Math.floor(maxRequests / shares), 'max-tokens': Math.floor(maxTokens / shares) };
  return ['--live', ...joinedFlags({ upstream, ...caps })];
}

/** What to tell the user before anything is paid for. */
export function liveNotice({ maxRequests, maxTokens }: LiveFlags, work: string, lives: Live[]): string {
  const hosts = unique(lives.map(({ upstream }) => new URL(upstream.url).host)).join(', ');
  const caps = `${plural(maxRequests, 'request')} and ${plural(maxTokens, 'token')}`;
  return `Live: ${work}, relayed to ${hosts}, capped at ${caps}.`;
}
