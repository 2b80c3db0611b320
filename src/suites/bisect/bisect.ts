/** `crosslab bisect`: the neighbouring releases of an agent between which a verdict changes. */
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { realAgent, resolveTarget, type Target } from '../../agents/target.ts';
import { differencesAt, outsideRange } from '../../agents/versions.ts';
import { LabError } from '../../contract/errors.ts';
import type { Report } from '../../contract/report.ts';
import { REQUESTS_FILE } from '../../lab/evidence/request-text.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { readPublished } from '../../sandbox/published.ts';
import { discardAbandonedPins } from '../../sandbox/temporary-pins.ts';
import { type Answer, announcement, shownChange } from './answer.ts';
import { Installs } from './installs.ts';
import { narrow } from './narrow.ts';
import { diffRequests } from './request-diff.ts';
import type { Bracket } from './search.ts';
import { spanOf } from './span.ts';
import { outcomeOf } from './verdicts.ts';

export interface BisectOptions extends Bracket {
  framework: string;
  part?: string | undefined;
  out: string;
  /** Runs the subject as `run` does, with each cell's requests attached, and writes the report to `out`. */
  run(targets: Target[], out: string): Promise<Report>;
  say(text: string): void;
}

export async function bisect(options: BisectOptions, context: PlanContext): Promise<Answer> {
  const { out, say } = options;
  const pinned = await pinnedTarget(options.framework, context);
  const { spec: id } = pinned.framework;
  const { pin, driver } = realAgent(pinned);
  const span = spanOf(await readPublished(pin, context.settings, context.signal), options);
  await discardAbandonedPins(await context.backend());
  say(announcement(span, pin.package, driver.versions?.megabytes));
  say(`Each release's report goes to ${join(out, 'bisect')}`);

  const diffFile = join(out, 'bisect', 'requests.diff');
  await rm(diffFile, { force: true });
  const installs = new Installs(id, context, say);
  const tried: string[] = [];
  let last: Report['cells'] = [];
  const run = async (versions: string[], dir: string) => {
    const targets: Target[] = [];
    for (const version of versions) targets.push(await installs.target(version));
    const { cells, problems } = await options.run(targets, dir);
    context.signal.throwIfAborted();
    if (problems[0]) throw new LabError(problems[0]);
    return cells;
  };
  const cellsOf = (version: string) => last.filter(({ framework }) => framework === `${id}@${version}`);

  const found = await narrow(span, options.part, {
    say,
    async run(version, needed) {
      await installs.keepOnly(needed);
      say(`Trying ${id}@${version}`);
      tried.push(version);
      return outcomeOf(await run([version], join(out, 'bisect', `${pinned.framework.id}-${version}`)));
    },
    async confirm({ good, bad }) {
      say(`Running ${good} and ${bad} once more`);
      last = await run([good, bad], out);
      return { good: outcomeOf(cellsOf(good)), bad: outcomeOf(cellsOf(bad)) };
    },
  }).finally(() => installs.keepOnly([]));

  const { good, bad, skipped, changes, elsewhere } = found;
  const texts = { good: await requestsOf(cellsOf(good), out), bad: await requestsOf(cellsOf(bad), out) };
  const { patch, ...summary } = diffRequests(
    texts,
    found,
    changes.map((it) => it.good.part),
  );
  await mkdir(join(out, 'bisect'), { recursive: true });
  await writeFile(diffFile, patch);

  const notes = [good, bad].flatMap((version) => outsideRange(driver, pin.version, version) ?? []);
  if (differencesAt(driver, good).length !== differencesAt(driver, bad).length)
    notes.push('The driver treats these two in different ways, which may itself be the cause.');
  return {
    good,
    bad,
    framework: id,
    changes: changes.map(shownChange),
    elsewhere: elsewhere.map(shownChange),
    skipped,
    tried,
    notes,
    requests: { file: diffFile, ...summary },
  };
}

async function pinnedTarget(name: string, { settings }: PlanContext): Promise<Target> {
  if (/[@,]/.test(name))
    throw new LabError('bisect takes one framework, with no version.', 'Give the versions as --good and --bad.');
  return resolveTarget(name, settings);
}

/** Attachments were masked when they were written. A cell that ran twice was judged by its second run. */
async function requestsOf(cells: Report['cells'], out: string): Promise<string> {
  const paths = cells.flatMap(
    ({ artifacts }) => artifacts?.findLast(({ label }) => label === REQUESTS_FILE)?.path ?? [],
  );
  return (await Promise.all(paths.map((path) => readFile(join(out, path), 'utf8')))).join('');
}
