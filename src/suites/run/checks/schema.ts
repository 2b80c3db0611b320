/** What an agent makes of a tool's schema. Agents rewrite it freely, even as TypeScript, so its words are sought. */
import type { Check } from '../../../contract/report.ts';
import { normalize } from '../../../lab/evidence/names.ts';
import type { OfferedTool } from '../../../model/dialect.ts';
import { evidence, type Verdicts } from '../../../util/checks.ts';
import { asRecord, isRecord } from '../../../util/json.ts';
import { unique } from '../../../util/lists.ts';
import { listOf } from '../../../util/text.ts';

const MAX_PARAMETERS = 200;
const BOUNDS = ['default', 'minimum', 'maximum', 'minLength', 'maxLength', 'minItems', 'maxItems', 'pattern', 'format'];

function parametersOf(schema: unknown): [string, Record<string, unknown>][] {
  const { properties, items } = asRecord(schema);
  const own = Object.entries(asRecord(properties)).slice(0, MAX_PARAMETERS);
  return [
    ...own.flatMap(([name, inner]) => [
      [name, asRecord(inner)] as [string, Record<string, unknown>],
      ...parametersOf(inner),
    ]),
    ...(isRecord(items) ? parametersOf(items) : []),
  ];
}

/** No check for a tool without parameters. */
export function schemaCheck(on: Verdicts, schema: unknown, offer: OfferedTool, agent: string): Check[] {
  const parameters = parametersOf(schema).slice(0, MAX_PARAMETERS);
  if (parameters.length === 0) return [];
  const text = offer.schema === undefined ? (offer.description ?? '') : JSON.stringify(offer.schema);
  const sent = normalize(text);
  const lacks = (wanted: unknown) => !sent.includes(normalize(String(wanted)));
  const lost = parameters.flatMap(([name, { enum: values, description }]) => {
    if (lacks(name)) return `the parameter ${name}`;
    if (Array.isArray(values) && values.some((it) => it !== null && lacks(it)))
      return `the values that ${name} may have`;
    return typeof description === 'string' && lacks(description.slice(0, 200)) ? `the description of ${name}` : [];
  });
  const details = { evidence: evidence('request', 'The schema as offered', text, 1200) };
  if (lost.length > 0) {
    const hint = "Keep the schema small and flat, and say in the tool's description what a model must know.";
    return [on.warn(`${agent} leaves out ${listOf(lost, 4)}.`, { ...details, hint, cause: 'cut' })];
  }
  const dropped = unique(parameters.flatMap(([, own]) => BOUNDS.filter((key) => key in own && lacks(key))));
  // Some agents do that to every tool, and a server checks its input anyway.
  return dropped.length > 0
    ? [
        on.pass(`Its parameters arrived. ${agent} leaves out ${listOf(dropped, 9)}.`, {
          ...details,
          cause: 'unbounded',
        }),
      ]
    : [on.pass('Its parameters arrived, with their bounds and defaults.')];
}
