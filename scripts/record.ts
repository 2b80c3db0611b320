// Renews tests/recorded from the real agents: `npm run record -- [FRAMEWORK or FIXTURE...]`. It needs bubblewrap.

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import { resolveTargets, type Target } from '../src/agents/target.ts';
import { resolveSubject } from '../src/capability/fixtures.ts';
import { loadSubjects } from '../src/capability/load.ts';
import type { Check } from '../src/contract/report.ts';
import { AgentLab } from '../src/lab/agent-lab.ts';
import { playSteps, type StepResult } from '../src/lab/conversation/steps.ts';
import { prepareSubject } from '../src/lab/install/prepare.ts';
import { prepareTarget } from '../src/lab/warm.ts';
import { localBackend } from '../src/sandbox/local.ts';
import { readSettings } from '../src/sandbox/settings.ts';
import type { CommandRun } from '../src/suites/run/commands.ts';
import { actionsIn } from '../src/suites/run/hooks/timeline.ts';
import { climb } from '../src/suites/run/ladder.ts';
import { USERS_SKILL } from '../src/suites/run/observe.ts';
import { pack, RECORDED, replay } from '../tests/support/recordings.ts';
import { trim } from './record/trim.ts';

/** Fixtures to record, in every real agent unless some are named. */
const WANTED: { fixture: string; scope?: 'project'; only?: string[] }[] = [
  { fixture: 'full-plugin', scope: 'project' },
  { fixture: 'hello-mcp' },
  { fixture: 'layout-instructions' },
  { fixture: 'skill-quirks' },
  { fixture: 'quirky-plugin', only: ['claude-code', 'codex', 'copilot', 'gemini-cli', 'qwen-code'] },
];
const SAMPLE_FILE = 'first line\n  second line\n';

const settings = readSettings();
const backend = await localBackend(settings, 'bubblewrap');

function stored({ requests, mode, exit, stderr, renamed, inUi }: CommandRun) {
  const sent = requests.map(({ path, body }) => ({ path, sent: body }));
  return { mode, exit: exit && { ...exit, durationMs: 0 }, renamed, inUi, stderr: stderr.slice(-1000), requests: sent };
}

/** What the agent answers when the model reads one file twice. */
async function readings(lab: AgentLab) {
  const steps: StepResult[] = [];
  await lab.sandbox.write(lab.sandbox.resolve('sample.txt'), SAMPLE_FILE);
  await lab.ask('Read it.', { script: playSteps(lab, [{ read: 'sample.txt' }, { read: 'sample.txt' }], steps) });
  return { file: SAMPLE_FILE, results: steps.map(({ result }) => result) };
}

async function record(target: Target, { fixture, scope }: (typeof WANTED)[number]): Promise<void> {
  const [subject] = await loadSubjects(resolveSubject(fixture));
  const lab = await AgentLab.open({ backend, target, scope });
  const checks: Check[] = [];
  const cell = { facts: { notes: [], evidence: [] }, check: (...more: Check[]) => checks.push(...more) };
  const seen = await climb(lab, await prepareSubject(subject, backend, console.log), cell);
  const reads = fixture === WANTED[0].fixture ? await readings(lab) : undefined;
  await lab.dispose();
  if (!seen) throw new Error(`${fixture} in ${target.label} did not run to its end: ${checks.at(-1)?.message}`);

  const { main, control } = seen;
  const whole = {
    ...{ framework: target.label, version: lab.version, fixture, scope: scope ?? 'user', ...(reads && { reads }) },
    parts: seen.parts.map((part) => subject.parts.indexOf(part)),
    servers: seen.servers.map((server) => ({ ...server, part: server.part.id })),
    witnesses: [main, control]
      .flatMap(actionsIn)
      .flatMap(({ witness, done, trace }) => (witness ? { name: witness, ran: done, trace: trace && witness } : [])),
    counts: main.moments.map(({ from }) => from),
    firings: Object.fromEntries(
      [...seen.turns[0].firings].map(([{ id }, runs]) => [id, runs.map((run) => ({ ...run, env: '' }))]),
    ),
    typedSkills: Object.fromEntries([...seen.typedSkills].map(([{ id }, run]) => [id, stored(run)])),
    firedAgain: [...control.firedAgain].map(({ id }) => id),
    commands: Object.fromEntries([...seen.commands].map(([{ id }, run]) => [id, stored(run)])),
    main: stored(main.transcript),
    control: stored(control.transcript),
  };
  const portable = JSON.parse(JSON.stringify(whole).replaceAll(lab.context.agentDir, '/opt/agent'));
  const played = await replay(portable);
  const wording = ({ part, id, status, message }: Check) => [part, id, status, message].join(' ');
  const astray = played.checks.map(wording).filter((line) => !checks.map(wording).includes(line));
  if (astray.length > 0)
    throw new Error(`${fixture} in ${target.label} is judged otherwise when played back: ${astray}`);

  const listsUsersOwn = ({ listedSkills }) => listedSkills.some(({ name }) => name === USERS_SKILL);
  const outcomeOf = ({ checks, statuses, replies, main }) => [
    checks.map(wording),
    statuses,
    replies,
    listsUsersOwn(main),
  ];
  const trimmed = await trim(portable, subject, async (candidate) =>
    isDeepStrictEqual(outcomeOf(await replay(candidate)), outcomeOf(played)),
  );
  mkdirSync(join(RECORDED, target.label), { recursive: true });
  const text = pack({ ...trimmed, statuses: played.statuses, replies: played.replies });
  writeFileSync(join(RECORDED, target.label, `${fixture}.json`), text);
  console.log(`${target.label}/${fixture}: ${Math.round(text.length / 1024)} kB`);
}

const words = process.argv.slice(2);
const targets = await resolveTargets(['all'], settings);
const known = [...WANTED.map(({ fixture }) => fixture), ...targets.map(({ label }) => label)];
const unknown = words.find((word) => !known.includes(word));
if (unknown) throw new Error(`${unknown} is not recorded. Add it to WANTED, or name one of ${known.join(', ')}.`);
const named = (all: string[], one: string) => words.includes(one) || !words.some((word) => all.includes(word));
const jobs = targets.flatMap((target) =>
  WANTED.filter(({ only }) => only?.includes(target.label) ?? true)
    .filter(
      ({ fixture }) =>
        named(
          WANTED.map((it) => it.fixture),
          fixture,
        ) &&
        named(
          targets.map((it) => it.label),
          target.label,
        ),
    )
    .map((wanted) => ({ target, wanted })),
);
for (const target of targets) await prepareTarget(backend, target, console.log);
await pLimit(2).map(jobs, ({ target, wanted }) => record(target, wanted));
