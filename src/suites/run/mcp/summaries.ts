/** What a report keeps of each tool's schema, for `compare`: names and digests, and none of its values or wording. */
import type { ToolSummary } from '../../../contract/report.ts';
import type { OfferedTool } from '../../../model/dialect.ts';
import { asRecord, isDeeperThan, isRecord } from '../../../util/json.ts';
import { digest } from '../../../util/text.ts';
import type { ToolUnderTest } from './calls.ts';

const LIMITS = { parameters: 100, name: 200, depth: 200 };
const TYPES = ['array', 'boolean', 'integer', 'null', 'number', 'object', 'string'];
/** The order of these lists means nothing. */
const SETS = ['required', 'enum', 'type'];

export function summaryOf(
  { id, description, inputSchema }: ToolUnderTest,
  offer: OfferedTool | undefined,
): ToolSummary {
  const { properties, required } = asRecord(inputSchema);
  const needed = new Set(Array.isArray(required) ? required : []);
  const parameters = Object.keys(asRecord(properties))
    .sort()
    .slice(0, LIMITS.parameters)
    .map((name) => {
      const own = asRecord(properties)[name];
      const types = [asRecord(own).type].flat();
      return {
        // A name that is cut might be half of a secret, which masking would miss.
        name: name.length > LIMITS.name ? `(${digestOf(name)})` : name,
        takes: TYPES.filter((type) => types.includes(type)).join(' or ') || 'no stated type',
        required: needed.has(name),
        digest: digestOf(own),
      };
    });
  return {
    part: id,
    digest: digestOf(inputSchema),
    descriptionDigest: digestOf(description),
    // An agent that declares no schema writes it into the description.
    ...(offer && { offeredDigest: digestOf(offer.schema ?? offer.description) }),
    parameters,
  };
}

function digestOf(value: unknown): string {
  const text = isDeeperThan(value, LIMITS.depth) ? 'too deep' : JSON.stringify(value ?? null, inOrder);
  return digest(text).slice(0, 8);
}

function inOrder(key: string, value: unknown): unknown {
  if (Array.isArray(value))
    return SETS.includes(key) ? value.toSorted((a, b) => order(JSON.stringify(a), JSON.stringify(b))) : value;
  return isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => order(a, b))) : value;
}

function order(a: string, b: string): number {
  return Number(a > b) - Number(a < b);
}
