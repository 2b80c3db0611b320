import { LabError, messageOf } from '../../contract/errors.ts';
import type { Check, Evidence } from '../../contract/report.ts';
import { modeOf } from '../../lab/conversation/transcript.ts';
import { evidence, verdicts } from '../../util/checks.ts';
import type { Lab } from '../lab.ts';
import { type Assertion, describeStep, match, matchAsked, matchBlocked } from '../match.ts';
import type { CallResult, ModelStep, Turn } from '../turn.ts';
import type { Workspace } from '../workspace.ts';
import type { ScenarioFile } from './read.ts';
import type { ScenarioStep } from './schema.ts';
import { usesApprovals } from './schema.ts';

type Path = (string | number)[];
type Expect = NonNullable<ScenarioStep['expect']>;
type Asker = Pick<Lab, 'ask'>;
type Call = NonNullable<ScenarioStep['model']>[number];

/** A finding, with the check's id and the place in its step that asked for it. */
interface PlacedAssertion extends Assertion {
  id: string;
  path: Path;
  evidence: Evidence[];
  mode?: string | undefined;
}

export interface ScenarioContext {
  workspace: Workspace;
  /** Absent for a scenario that only runs commands. */
  lab?: Lab | undefined;
  /** Installs the subject, or copies it in. */
  bringSubject(): Promise<unknown>;
  record(check: Check): void;
}

/** Plays the steps up to the first that fails: the later ones build on it. */
export async function playScenario(
  { file, name, scenario, lineOf }: ScenarioFile,
  stage: ScenarioContext,
): Promise<void> {
  const verdict = (id: string, path: Path) => verdicts(id, `scenario:${name}`, { file, line: lineOf(path) });
  for (const [path, text] of Object.entries(scenario.files ?? {})) await stage.workspace.write(path, text ?? '');
  const refusal = await stage.bringSubject().then(() => undefined, refusalOf);
  if (refusal) return stage.record(verdict('installed', []).fail(refusal.message, { evidence: refusal.evidence }));

  async function playAll(steps: ScenarioStep[], at: Path, asker: Asker | undefined): Promise<boolean> {
    for (const [index, step] of steps.entries()) if (!(await play(step, [...at, index], asker))) return false;
    return true;
  }

  async function play(step: ScenarioStep, at: Path, asker: Asker | undefined): Promise<boolean> {
    if (step.conversation && stage.lab) {
      const conversation = stage.lab.converse({ approvals: step.conversation.some(usesApprovals) });
      return playAll(step.conversation, [...at, 'conversation'], conversation).finally(conversation.close);
    }
    const findings = [
      ...(await perform(step, stage, asker)),
      ...(await fileFindings(step.expect?.files, stage.workspace)),
    ];
    for (const { id, path, holds, message, evidence, mode } of findings) {
      const { pass, fail } = verdict(id, [...at, ...path]);
      const details = mode ? modeOf({ mode }) : {};
      stage.record(holds ? pass(message, details) : fail(message, { ...details, evidence }));
    }
    return findings.every(({ holds }) => holds);
  }

  await playAll(scenario.steps, ['steps'], stage.lab);
}

/** A LabError means that the lab could not test. Any other is the agent refusing the subject. */
function refusalOf(error: unknown): Pick<PlacedAssertion, 'message' | 'evidence'> {
  if (error instanceof LabError) throw error;
  const [message = '', ...output] = messageOf(error).split('\n');
  return { message, evidence: evidence('stderr', 'Output', output.join('\n')) };
}

function judged(id: string, path: Path, findings: Assertion[], shown: Evidence[] = []): PlacedAssertion[] {
  return findings.map((finding) => ({ ...finding, id, path, evidence: shown }));
}

async function perform(
  step: ScenarioStep,
  { workspace, lab }: ScenarioContext,
  asker: Asker | undefined,
): Promise<PlacedAssertion[]> {
  if (step.run !== undefined) return commandFindings(step.run, step, workspace);
  if (!lab || !asker) throw new Error('A scenario with a prompt needs a lab.');
  if (step.prompt !== undefined) {
    const turn = await asker.ask(step.prompt, step.model?.map(modelStep));
    const calls = turn.results.flatMap((result, at) => callFindings(result, step.model?.[at]?.expect, at));
    return [...calls, ...turnFindings(turn, step.expect ?? {})].map((it) => ({ ...it, mode: turn.mode }));
  }
  return lab.uninstall().then(
    (left) => {
      const message = left.length > 0 ? `The subject left ${left[0]} behind.` : 'Nothing of the subject is left.';
      return judged('removed', [], [{ holds: left.length === 0, message }], evidence('text', 'Left', left.join('\n')));
    },
    (error) => [{ id: 'removed', path: [], holds: false, ...refusalOf(error) }],
  );
}

function modelStep({ expect, ...step }: Call): ModelStep {
  return (step.shell === undefined ? step : { ...step, verbatim: expect?.blocked === undefined }) as ModelStep;
}

function callFindings(result: CallResult, expect: Call['expect'], at: number): PlacedAssertion[] {
  const { step, offered, text } = result;
  const what = describeStep(step);
  if (!offered)
    return judged('offered', ['model', at], [{ holds: false, message: `The agent did not offer ${what}.` }]);
  const shown = evidence('request', 'What came back to the model', text);
  const of = (key: string, assertions: Assertion[]) => judged(key, ['model', at, 'expect', key], assertions, shown);
  const holds = result.questions !== undefined;
  const question = {
    holds,
    message: holds
      ? `The server asked the user: ${result.questions?.[0]}`
      : `No question of the server reached the user during ${what}.`,
  };
  return [
    ...('answer' in step && step.answer !== undefined
      ? judged('asked', ['model', at, 'answer'], [question], shown)
      : []),
    ...of('asked', expect?.asked === undefined ? [] : [matchAsked(result, expect.asked)]),
    ...of('blocked', expect?.blocked === undefined ? [] : [matchBlocked(result, expect.blocked)]),
    ...of('result', match(`The result of ${what}`, text, expect?.result)),
  ];
}

function turnFindings(turn: Turn, { offered = [], notOffered = [], seen }: Expect): PlacedAssertion[] {
  const lists = Object.entries(turn.offered).map(([kind, names]) => `${kind}: ${names.join(', ') || 'none'}`);
  const offering = (key: string, names: string[], wanted: boolean) => {
    const findings = names.map((name) => {
      const is = turn.offers(name);
      return { holds: is === wanted, message: `"${name}" is ${is ? '' : 'not '}offered.` };
    });
    return judged('offered', ['expect', key], findings, evidence('request', 'On offer', lists.join('\n')));
  };
  const supplied = evidence('request', 'What the model saw', turn.seen);
  return [
    ...offering('offered', offered, true),
    ...offering('notOffered', notOffered, false),
    ...judged('seen', ['expect', 'seen'], match('What the model saw', turn.seen, seen), supplied),
  ];
}

async function commandFindings(command: string, { stdin, expect = {} }: ScenarioStep, workspace: Workspace) {
  const result = await workspace.run(command, { stdin });
  const shown = [...evidence('text', 'stdout', result.stdout), ...evidence('stderr', 'stderr', result.stderr)];
  const { exitCode: wanted = 0 } = expect;
  const holds = result.exitCode === wanted;
  const message = `\`${command.trim()}\` exited with ${result.exitCode ?? 'a signal'}${holds ? '' : `, not ${wanted}`}.`;
  return [
    ...judged('exit-code', ['expect', 'exitCode'], [{ holds, message }], shown),
    ...(['stdout', 'stderr'] as const).flatMap((name) =>
      judged('output', ['expect', name], match(name, result[name], expect[name]), shown),
    ),
  ];
}

async function fileFindings(files: Expect['files'], workspace: Workspace): Promise<PlacedAssertion[]> {
  const each = Object.entries(files ?? {}).map(async ([path, wanted]) => {
    const text = typeof wanted === 'boolean' ? undefined : await workspace.read(path);
    const place = ['expect', 'files', path];
    if (typeof wanted === 'boolean') {
      const exists = await workspace.exists(path);
      return judged('file', place, [
        { holds: exists === wanted, message: `${path} ${exists ? 'exists' : 'does not exist'}.` },
      ]);
    }
    if (text === undefined) return judged('file', place, [{ holds: false, message: `There is no file ${path}.` }]);
    return judged('file', place, match(path, text, wanted), evidence('text', path, text));
  });
  return (await Promise.all(each)).flat();
}
