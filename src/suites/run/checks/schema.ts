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

type Schema = Record<string, unknown>;

/** A schema, with those that it refers to and those that it is a choice of. Each is taken once, since they may loop. */
function formsOf(schema: unknown, root: unknown, seen: Set<unknown>): Schema[] {
  if (!isRecord(schema) || seen.has(schema)) return [];
  seen.add(schema);
  const steps = /^#\/(.*)/.exec(String(schema.$ref))?.[1]?.split('/');
  const target = steps?.reduce((at, step) => asRecord(at)[step], root);
  const others = [target, schema.anyOf, schema.oneOf, schema.allOf].flat();
  return [schema, ...others.flatMap((other) => formsOf(other, root, seen))];
}

function parametersIn(forms: Schema[], root: unknown, seen: Set<unknown>): [string, Schema][] {
  return forms.flatMap(({ properties, items }) => [
    ...Object.entries(asRecord(properties))
      .slice(0, MAX_PARAMETERS)
      .flatMap(([name, inner]): [string, Schema][] => {
        const own = formsOf(inner, root, seen);
        // A definition's own description is about its type, and agents that write it in keep the parameter's.
        const merged = { ...Object.assign({}, ...own.toReversed()), description: asRecord(inner).description };
        return [[name, merged], ...parametersIn(own, root, seen)];
      }),
    ...parametersIn(formsOf(items, root, seen), root, seen),
  ]);
}

/** No check for a tool without parameters. */
export function schemaCheck(on: Verdicts, schema: unknown, offer: OfferedTool, agent: string): Check[] {
  const seen = new Set();
  const parameters = parametersIn(formsOf(schema, schema, seen), schema, seen).slice(0, MAX_PARAMETERS);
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
  // A description may speak of a minimum too.
  const bare = parameters.reduce((rest, [, { description }]) => rest.replace(normalize(String(description)), ''), sent);
  const dropped = unique(
    parameters.flatMap(([, own]) => BOUNDS.filter((key) => key in own && !bare.includes(normalize(key)))),
  );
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
