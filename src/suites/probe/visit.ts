import { countdown, type Era, McpSession, MODERN_VERSION, OPENERS, tenths } from '../../mcp/session.ts';
import { StdioWire } from '../../mcp/stdio-wire.ts';
import {
  type Failure,
  isAnswer,
  type McpReply,
  type Unauthorized,
  type Wire,
  type WireTranscript,
} from '../../mcp/wire.ts';
import { isRecord } from '../../util/json.ts';
import { eventually, within } from '../../util/waiting.ts';
import {
  type Answers,
  askUnknownVersion,
  Interview,
  latestExchange,
  type ProbeCall,
  type ProbeStep,
} from './interview.ts';
import { type Shutdown, shutDown } from './shutdown.ts';

const REQUEST_MS = 10_000;
/** Of the time that is left, what a handshake may take. */
const OPENING_SHARE = 0.6;
const EXIT_MS = 5000;
/** Silence is a lawful way to refuse an era. It is awaited this long, plus twice what the other era took. */
const SILENCE_MS = 2000;
/** How much later than a later request's answer one may come. */
const LATE_MS = 500;
const METHOD_NOT_FOUND = -32601;

/** All that was seen of one process or connection. */
export interface Visit extends WireTranscript {
  era: Era;
  opening: ProbeStep;
  /** From the start of the process, or of the connection, to the end of the opening request. */
  startMs: number;
  /** The same, less what a busy machine added, where that is known. */
  ownStartMs?: number | undefined;
  hello: Record<string, unknown>;
  initialized: Failure | undefined;
  refusals: Unauthorized[];
  /** Undefined if the server does not speak this era. */
  answers?: Answers;
  /** Set if it answered nothing in time, so that there is no telling whether it speaks this era. */
  undecided?: boolean;
  shutdown?: Shutdown;
  /** The start of a stdout line that never ended. */
  unfinished: string;
  strays: unknown[];
  requests: string[];
}

export interface VisitPlan {
  open(): Promise<Wire>;
  /** On `performance.now()`: every verdict is in by then. */
  deadline: number;
  calls: ProbeCall[] | undefined;
  /** Whether to ask for the modern era first, so that one process may serve for both. */
  triesOneStart?: boolean;
}

type Opened = Pick<Visit, 'opening' | 'startMs' | 'ownStartMs'> & { session: McpSession };

export function speaks(era: Era, reply: McpReply): boolean {
  if (reply.type !== 'result') return false;
  // Some legacy servers answer every method with an empty result.
  const versions = isRecord(reply.result) && reply.result.supportedVersions;
  return era === 'legacy' || (Array.isArray(versions) && versions.includes(MODERN_VERSION));
}

/** What has been seen on its wire so far. */
function visitOf({ session, ...opened }: Opened): Visit {
  const { era, wire, hello, initialized, refusals } = session;
  const { strays, requests } = wire.inbox;
  const unfinished = wire instanceof StdioWire ? wire.unfinished : '';
  const seen = { ...wire.transcript(), unfinished, strays: [...strays], requests: [...requests] };
  return { era, ...opened, hello, initialized, refusals, ...seen };
}

/** Visits a server in each era, as a rule each on a fresh wire. The time is shared out so that no hang can take all of it. */
export class Visitor {
  readonly #plan: VisitPlan;
  #calls: ProbeCall[] | undefined;

  constructor(plan: VisitPlan) {
    this.#plan = plan;
    this.#calls = plan.calls;
  }

  async legacyOnly(): Promise<Visit> {
    return this.#finish(await this.#openLegacy());
  }

  /** The second wire opens once the first has answered: two first starts of `npx` at once can corrupt its cache. */
  async both(): Promise<[Visit, Visit]> {
    const visits = this.#plan.triesOneStart
      ? await this.#modernFirst()
      : await this.#afterLegacy(await this.#openLegacy());
    await this.#confirmVersionCheck(visits[1]);
    return visits;
  }

  async #afterLegacy(legacy: Opened): Promise<[Visit, Visit]> {
    const spoke = speaks('legacy', legacy.opening.reply);
    const visitModern = async (): Promise<Visit> => {
      const patience = spoke ? SILENCE_MS + 2 * legacy.startMs : Math.max(this.#requestMs(), legacy.startMs / 3);
      const opened = await this.#open('modern', Math.min(patience, this.#timeLeft() * OPENING_SHARE));
      if (!spoke || opened.opening.reply.type !== 'timeout') return this.#finish(opened);
      const silence = await this.#explainSilence(opened.session);
      const visit = await this.#finish(opened);
      if (silence !== 'late') return { ...visit, undecided: silence === 'stuck' };
      const again = await this.#finish(await this.#open('modern', this.#timeLeft() * OPENING_SHARE));
      return { ...again, undecided: again.opening.reply.type === 'timeout' };
    };
    let [first, second] = await Promise.all([this.#finish(legacy), visitModern()]);
    // It may have died of the first process, over a port or a lock, so it gets another start alone.
    if (spoke && second.opening.reply.type === 'exit' && this.#timeLeft() > 4 * legacy.startMs + SILENCE_MS)
      second = await visitModern();
    return [first, second];
  }

  /**
   * As a client of both eras does: where `server/discover` is an unknown method, `initialize` follows on the same wire. After
   * any other outcome the legacy era gets a fresh wire, unless the server is too slow for that.
   */
  async #modernFirst(): Promise<[Visit, Visit]> {
    const [wire, patience] = [await this.#plan.open(), this.#timeLeft() * OPENING_SHARE];
    const asking = this.#open('modern', patience, wire).then((opened) => {
      const { reply } = opened.opening;
      const isUnknown = reply.type === 'error' && reply.error.code === METHOD_NOT_FOUND;
      return { opened, refused: isUnknown ? visitOf(opened) : undefined };
    });
    const early = await within(Math.min(SILENCE_MS, patience / 4), asking);
    if (early && speaks('modern', early.opened.opening.reply)) return this.#afterModern(early.opened);
    const same =
      early && !early.refused ? undefined : await this.#open('legacy', early ? this.#requestMs() : patience, wire);
    if (same && speaks('legacy', same.opening.reply)) {
      const refused = (await within(LATE_MS, asking))?.refused;
      return refused ? [await this.#finish(same), refused] : this.#afterLegacy(same);
    }
    // Killed, it could leave a lock behind that stops the next start.
    if (wire instanceof StdioWire) await shutDown(wire.child, Math.min(EXIT_MS, this.#timeLeft() / 10));
    await wire.close();
    const fresh = await this.#openLegacy();
    // Of two waits in vain, the longer tells more.
    const isSilent = !early && same?.opening.reply.type === 'timeout' && fresh.opening.reply.type === 'timeout';
    if (isSilent) await fresh.session.wire.close();
    return this.#afterLegacy(isSilent ? same : fresh);
  }

  /** A second process may die of the first, or wait for it, over a port or a lock. It then gets another start alone. */
  async #afterModern(modern: Opened): Promise<[Visit, Visit]> {
    const beside = await this.#open('legacy', Math.min(SILENCE_MS + 2 * modern.startMs, this.#requestMs()));
    if (isAnswer(beside.opening.reply)) return Promise.all([this.#finish(beside), this.#finish(modern)]);
    await beside.session.wire.close();
    const visit = await this.#finish(modern);
    return [await this.#finish(await this.#openLegacy()), visit];
  }

  #openLegacy(): Promise<Opened> {
    return this.#open('legacy', this.#timeLeft() * OPENING_SHARE);
  }

  /** Silence is a refusal only if the server answers a later request on the same wire. On a busy machine it is just slow. */
  async #explainSilence({ wire }: McpSession): Promise<'meant' | 'late' | 'stuck'> {
    const reply = await new McpSession('legacy', wire, () => this.#requestMs()).open(tenths(this.#timeLeft() / 3));
    if (!isAnswer(reply)) return reply.type === 'timeout' ? 'stuck' : 'meant';
    return (await eventually(LATE_MS, async () => wire.inbox.abandoned === 0)) ? 'late' : 'meant';
  }

  /** The official SDK checks the version of a process's first request alone, which is the one that negotiates. */
  async #confirmVersionCheck({ answers, shutdown }: Visit): Promise<void> {
    if (answers?.unknownVersion?.reply.type !== 'result' || !shutdown) return;
    const session = new McpSession('modern', await this.#plan.open(), countdown(this.#plan.deadline));
    try {
      const reply = await askUnknownVersion(session);
      answers.unknownVersion = { ...answers.unknownVersion, reply, exchange: latestExchange(session) };
    } finally {
      await session.wire.close();
    }
  }

  #requestMs(): number {
    return tenths(Math.min(REQUEST_MS, this.#timeLeft() / 5));
  }

  #timeLeft(): number {
    return this.#plan.deadline - performance.now();
  }

  async #open(era: Era, timeoutMs: number, open?: Wire): Promise<Opened> {
    const started = performance.now();
    const wire = open ?? (await this.#plan.open());
    const session = new McpSession(era, wire, () => this.#requestMs());
    const reply = await session.open(tenths(timeoutMs));
    const opening = { label: OPENERS[era], reply, exchange: latestExchange(session) };
    if (!(wire instanceof StdioWire && isAnswer(reply)))
      return { session, opening, startMs: performance.now() - started };
    // The worker's clock is not held up by what this process does meanwhile.
    return { session, opening, startMs: reply.at - wire.child.startedAt, ownStartMs: await wire.ownTimeUntil(reply) };
  }

  async #finish(opened: Opened): Promise<Visit> {
    const { session, opening } = opened;
    const { era, wire } = session;
    const stdio = wire instanceof StdioWire ? wire : undefined;
    try {
      const answers = speaks(era, opening.reply) ? await this.#interview(session) : undefined;
      const shutdown =
        answers && session.alive && stdio
          ? await shutDown(stdio.child, Math.min(EXIT_MS, tenths(this.#timeLeft() / 2)))
          : undefined;
      return { ...visitOf(opened), answers, shutdown };
    } finally {
      await wire.close();
    }
  }

  #interview(session: McpSession): Promise<Answers> {
    const calls = this.#calls;
    // A call may have effects, so it is made in one era only.
    this.#calls &&= [];
    // Each request takes at most a share of what is left, so the server still has time to exit after the last one.
    const deadline = this.#plan.deadline - this.#timeLeft() / 3;
    const overHttp = !(session.wire instanceof StdioWire);
    return new Interview(session, { deadline, calls, overHttp, callTimeout: countdown(deadline) }).run();
  }
}
