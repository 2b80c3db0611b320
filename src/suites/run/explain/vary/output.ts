/** What a hook prints: without each field, and in each form that some agent takes. What it asks for stays the same. */

import { isDeepStrictEqual } from 'node:util';
import { commandLineOf, scriptsOf } from '../../../../capability/hook-source.ts';
import type { Hook } from '../../../../capability/subject.ts';
import { parentOf, Tree } from '../../../../capability/tree.ts';
import { type Intent, intentOf } from '../../../../lab/evidence/hook-output.ts';
import { asRecord, isRecord, parseJson } from '../../../../util/json.ts';
import { shellQuote } from '../../../../util/text.ts';
import { eventOf } from '../../hooks/plan.ts';
import { lineWith, rewriting, type Suspect, setting, type Variation } from '../variation.ts';
import { type ConfigEntry, entryOf } from './config.ts';
import { doesOneThing, endsAfter } from './shell.ts';

type Form = { cause: string; change: string; output: unknown; field?: string };

/** As the check shows it. A long output is clipped there, and long JSON then fits no run. */
function printedIn({ check }: Suspect): string {
  return check.evidence.find(({ label }) => label === "The hook's output (exit 0)")?.text.trim() ?? '';
}

const intentIn = (output: unknown, { event }: Hook) =>
  intentOf({ stdout: JSON.stringify(output), stderr: '', code: 0 }, event);

/** What one field asks for by itself. Nothing, where the lab does not check its effect. */
function askedBy(key: string, value: unknown, hook: Hook): [string, unknown][] {
  return Object.entries(intentIn({ [key]: value }, hook)).filter(([, it]) => it);
}

function fieldsOf(output: unknown): [string, unknown][] {
  const { hookSpecificOutput, ...top } = asRecord(output);
  return [...Object.entries(top), ...Object.entries(asRecord(hookSpecificOutput))];
}

/** Whether each field is still there, or what it asked for is asked by another. Some agent may heed any of them. */
function keepsAll(before: unknown, after: unknown, hook: Hook): boolean {
  const trimmed = (value: unknown) => (typeof value === 'string' ? value.trim() : value);
  const holds = (fields: [string, unknown][], [key, value]: [string, unknown]) =>
    fields.some(([name, now]) => name === key && isDeepStrictEqual(trimmed(now), trimmed(value)));
  return fieldsOf(before).every(([key, value]) => {
    if (key === 'hookEventName' || holds(fieldsOf(after), [key, value])) return true;
    const asked = askedBy(key, value, hook);
    return asked.length > 0 && asked.every((it) => holds(Object.entries(intentIn(after, hook)), it));
  });
}

function* formsOf(printed: string, { context, decision, reason }: Intent, hook: Hook): Generator<Form> {
  const whole = parseJson(printed);
  const without = (from: unknown, key: string) => ({ ...asRecord(from), [key]: undefined });
  const inner = asRecord(whole).hookSpecificOutput;
  const extra = (field: string, where: string, output: unknown) => ({
    field,
    output,
    cause: `the ${where} field \`${field}\` of its output`,
    change: 'leaving it out',
  });
  for (const key of Object.keys(asRecord(whole))) yield extra(key, 'top-level', without(whole, key));
  for (const key of Object.keys(asRecord(inner)))
    yield extra(key, 'inner', { ...asRecord(whole), hookSpecificOutput: without(inner, key) });

  const cause = isRecord(whole) ? 'the form of its output' : 'that its output is plain text';
  const asking = {
    ...(context && { additionalContext: context.trim() }),
    ...(decision && { permissionDecision: decision === 'block' ? 'deny' : decision, permissionDecisionReason: reason }),
  };
  const kept = Object.fromEntries(
    Object.entries(asRecord(whole)).filter(
      ([key, value]) => key !== 'hookSpecificOutput' && askedBy(key, value, hook).length === 0,
    ),
  );
  const nested = { hookSpecificOutput: { hookEventName: eventOf(hook), ...asking } };
  yield { cause, change: 'printing it under `hookSpecificOutput`', output: { ...kept, ...nested } };
  yield { cause, change: 'printing its fields at the top', output: { ...kept, ...asking } };
  yield {
    cause,
    change: 'printing its fields both at the top and under `hookSpecificOutput`',
    output: { ...kept, ...asking, ...nested },
  };
  if (decision === 'block')
    yield { cause, change: 'printing `decision` and `reason`', output: { ...kept, decision, reason } };
}

export function* varyOutput(suspect: Suspect): Generator<Variation> {
  const { part } = suspect;
  const [entry, printed] = [entryOf(suspect), printedIn(suspect)];
  if (part.kind !== 'hook' || !entry || entry.fields.args || !printed) return;
  const asks = (stdout: string) => {
    const intent = intentOf({ stdout, stderr: '', code: 0 }, part.event);
    return {
      ...intent,
      context: (intent.context || intent.plain).trim(),
      plain: '',
      told: asRecord(parseJson(stdout)).systemMessage,
    };
  };
  const asked = asks(printed);
  // Some agents take no refusal without a reason.
  const wanted = { ...asked, reason: asked.reason || (asked.decision === 'block' ? 'A hook refused this.' : '') };
  const onlyRefuses = wanted.decision === 'block' && !wanted.context && !wanted.stops;
  if (onlyRefuses && keepsAll(parseJson(printed), { decision: 'block', reason: wanted.reason }, part))
    yield* refusingByExitCode(suspect, entry, printed, wanted);
  for (const form of formsOf(printed, wanted, part)) {
    const output = JSON.stringify(form.output);
    // A hook that no longer asks for anything would pass, and show nothing.
    if (
      ![asked, wanted].some((it) => isDeepStrictEqual(asks(output), it)) ||
      isDeepStrictEqual(parseJson(output), parseJson(printed))
    )
      continue;
    const edit = printing(suspect, entry, printed, output, form.field);
    const keepsMeaning = edit.keepsMeaning && keepsAll(parseJson(printed), parseJson(output), part);
    yield { cause: form.cause, change: form.change, ...edit, keepsMeaning };
  }
}

/** For a hook that does nothing but refuse, by a line that stands word for word in its source. */
function* refusingByExitCode(
  suspect: Suspect,
  { document, at, fields }: ConfigEntry,
  printed: string,
  wanted: Intent,
): Generator<Variation> {
  const echo = `echo ${shellQuote([printed])}`;
  const exiting = (text: string) => text.replace(echo, () => `{ echo ${shellQuote([wanted.reason])} >&2; exit 2; }`);
  const common = { cause: 'the form of its output', change: 'refusing with exit code 2' };
  const command = String(fields.command);
  if (command.includes(echo)) {
    const path = [...at, 'command'];
    yield {
      ...common,
      keepsMeaning: endsAfter(command, echo),
      file: document.file,
      line: document.lineOf(...path),
      apply: setting(document.file, [path, exiting(command)]),
    };
  }
  for (const file of scriptsIn(suspect)) {
    const text = suspect.tree.text(file);
    const line = lineWith(text, echo);
    if (line) yield { ...common, file, line, keepsMeaning: endsAfter(text, echo), apply: rewriting(file, exiting) };
  }
}

/** Changes the text in the source, where it stands there word for word. Otherwise the output is swapped as it passes. */
function printing(
  suspect: Suspect,
  entry: ConfigEntry,
  printed: string,
  output: string,
  field = '\0',
): Omit<Variation, 'cause' | 'change'> {
  const { document, at, fields } = entry;
  const key = 'bash' in fields ? 'bash' : 'command';
  const command = String(fields[key]);
  const inSource = (text: string) => {
    const quoted = text.replace(shellQuote([printed]), () => shellQuote([output]));
    const echoes = [`echo ${printed}`, `echo "${printed}"`].filter((it) =>
      text.split('\n').some((line) => line.trim() === it),
    );
    // `echo` would turn the escapes of JSON into characters.
    const printer = output.includes('\\') ? `printf '%s\\n'` : 'echo';
    return echoes[0]
      ? text.replace(echoes[0], () => `${printer} ${shellQuote([output])}`)
      : output.includes('\\')
        ? text
        : quoted;
  };
  const inEntry = { file: document.file, line: document.lineOf(...at, key) };
  const commanding = (line: string) => setting(document.file, [[...at, key], line]);
  // Plain text can go on in a later line of output, and JSON cannot.
  const isWhole = (...sources: string[]) =>
    isRecord(parseJson(printed)) || sources.every((text) => doesOneThing(text, printed));
  if (inSource(command) !== command)
    return { ...inEntry, keepsMeaning: isWhole(command), apply: commanding(inSource(command)) };

  const scripts = scriptsIn(suspect).map((file) => ({ file, text: suspect.tree.text(file) }));
  const source = scripts.find(({ text }) => inSource(text) !== text);
  if (source) {
    const { file, text } = source;
    return {
      file,
      line: lineWith(text, printed) ?? 1,
      keepsMeaning: isWhole(command, text),
      apply: rewriting(file, inSource),
    };
  }
  const naming = scripts.flatMap(({ file, text }) =>
    [lineWith(text, field) ?? []].flat().map((line) => ({ file, line })),
  );
  return { ...(naming[0] ?? inEntry), keepsMeaning: false, apply: commanding(swapping(command, printed, output)) };
}

/** The command, with `output` in the place of what it prints. Plain text goes into it whole, whatever it is in that run. */
function swapping(command: string, printed: string, output: string): string {
  const around = JSON.stringify(output.split(JSON.stringify(printed)));
  const fill = shellQuote(['node', '-p', 'JSON.parse(process.argv[1]).join(JSON.stringify(process.argv[2]))', around]);
  const swap = printed.startsWith('{')
    ? `[ "$out" = ${shellQuote([printed])} ] && out=${shellQuote([output])}`
    : `case $code$out in 0[!{]*) out=$(${fill} "$out");; esac`;
  return `out=$(${command}\n); code=$?; ${swap}; printf '%s\\n' "$out"; exit $code`;
}

/** The scripts that a part runs, as paths of the checkout. */
export function scriptsIn({ part, subject, pathOf }: Suspect): string[] {
  return scriptsOf(new Tree(subject.files), commandLineOf(part), parentOf(part.file)).map(pathOf);
}
