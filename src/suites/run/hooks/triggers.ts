/** Takes the actions that set hooks off, and notes what became of each. */
import type { Actions } from '../../../lab/conversation/actions.ts';
import { FileSteps } from '../../../lab/conversation/file-steps.ts';
import { isRefusal } from '../../../lab/evidence/refusal.ts';
import { isNameOf } from '../../../lab/evidence/tool-names.ts';
import type { SandboxedAgent } from '../../../lab/sandboxed-agent.ts';
import { sampleOf } from '../../../mcp/sample-args.ts';
import type { Call } from '../../../model/dialect.ts';
import { asRecord } from '../../../util/json.ts';
import type { Trigger } from './plan.ts';
import type { TakenAction, Timeline } from './timeline.ts';

const OLD_TEXT = 'A line that was here before.';
const NEW_TEXT = 'A line that the model wrote.';
const VERBS = { read: 'reading', write: 'writing', edit: 'editing' };

export type TriggerHost = Pick<SandboxedAgent, 'sandbox' | 'driver' | 'addWitness'>;

/** Skills and subagents are not taken here, since the subject's own serve where it has any. */
export async function takeTrigger(
  trigger: Trigger,
  lab: TriggerHost,
  actions: Actions,
  timeline: Timeline,
): Promise<void> {
  const { kind, fails, stated, guessed } = trigger;
  if (kind === 'skill' || kind === 'subagent') return;
  const take = (label: string, work: () => Promise<Partial<TakenAction>>, names?: string[]) =>
    timeline.take({ kind, label, fails, stated, guessed, ...(names && { names }) }, async () => {
      const [seen, approvals] = await actions.approver.during(true, work);
      return { ...seen, asked: approvals.length > 0 };
    });
  if (kind === 'shell') {
    const { call, settle } = await prepare(trigger, lab, actions);
    const { done } = await take(labelOf(trigger), async () => settle((await actions.call([call]))[0]));
    // The witness's line may be why a hook that matches the whole command decided otherwise than its author says.
    if (stated && done === stated.blocked)
      await take(labelOf(trigger), async () => ({ outcome: await actions.shell(trigger.target), verbatim: true }));
    return;
  }
  if (kind === 'read' || kind === 'write' || kind === 'edit')
    return void (await take(labelOf(trigger), () => touchFile(trigger, lab, actions)));

  const name = actions.builtIns().find((each) => isNameOf(kind, each));
  if (!name) return;
  await timeline.mark({ kind: 'other', label: `loading ${name}` });
  const tool = await actions.builtIn(name);
  if (!tool) return;
  await take(`a call of ${name}`, async () => {
    const [outcome] = await actions.call([{ name, namespace: tool.namespace, args: asRecord(sampleOf(tool.schema)) }]);
    // With made-up arguments and no network it may fail by itself.
    return { outcome, done: outcome && !isRefusal(outcome) ? true : undefined };
  }, [name]);
}

export function labelOf({ kind, target }: Trigger): string {
  return kind === 'shell' ? `\`${target}\`` : `${VERBS[kind as 'read']} ${target}`;
}

/** A command or a write as one call, and how to tell afterwards what became of it. A subagent can make such a call too. */
export async function prepare({ kind, target, fails }: Trigger, lab: TriggerHost, actions: Actions) {
  type Outcome = TakenAction['outcome'];
  const { driver, sandbox } = lab;
  if (kind === 'shell') {
    const witness = await lab.addWitness(target);
    // With `$?` in a command, an agent runs hooks whatever their `if` says. And as the last command, the witness would
    // take the shell's place, whose command line shows what really ran.
    const line = `${witness.name} ${fails ? 1 : 0} || false`;
    const command = witness.command.replace(witness.line, line);
    const settle = async (outcome: Outcome): Promise<Partial<TakenAction>> => {
      const trace = await witness.ranIn();
      return {
        outcome,
        witness: witness.name,
        done: await witness.ran(outcome?.result),
        trace: trace.includes(witness.name) ? trace : undefined,
      };
    };
    return { call: driver.shell(command, actions.request), settle };
  }
  const path = sandbox.resolve(target);
  if (kind === 'read') await sandbox.write(path, `${OLD_TEXT}\n`);
  const call: Call =
    kind === 'read'
      ? driver.files.read(path, actions.request)
      : driver.files.write({ path, before: undefined, after: `${NEW_TEXT}\n` }, actions.request);
  const settle = async (outcome: Outcome): Promise<Partial<TakenAction>> => {
    const done = kind === 'read' ? outcome?.result?.includes(OLD_TEXT) : (await sandbox.read(path)) !== undefined;
    await sandbox.remove([path]);
    return { outcome, done };
  };
  return { call, settle };
}

async function touchFile(
  { kind, target, content, fails }: Trigger,
  lab: TriggerHost,
  actions: Actions,
): Promise<Partial<TakenAction>> {
  const { sandbox } = lab;
  const path = sandbox.resolve(target);
  if (fails) return { outcome: await actions.read(path) };
  const original = await sandbox.read(path);
  const before = kind === 'read' ? (content ?? OLD_TEXT) : OLD_TEXT;
  if (kind !== 'write') await sandbox.write(path, `${before}\n`);
  const steps = new FileSteps(lab, actions);
  const { blocked, ...outcome } = await (kind === 'read'
    ? steps.read(target)
    : kind === 'write'
      ? steps.write(target, `${content ?? NEW_TEXT}\n`)
      : steps.edit(target, OLD_TEXT, content ?? NEW_TEXT));
  const trace = `${outcome.result}\n${(await sandbox.read(path)) ?? ''}`;
  await (original ? sandbox.write(path, original) : sandbox.remove([path]));
  return { outcome, done: blocked === undefined ? undefined : !blocked, trace };
}
