import { hasType, pathOf, placeOf, subschemas } from '../model/rules/schema-walk.ts';
import { isRecord } from '../util/json.ts';

/** The headers in which Streamable HTTP mirrors a request's body, from 2026-07-28. */

const MARK = 'x-mcp-header';
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;
const SAFE_VALUE = /^(?!=\?base64\?.*\?=$)([!-~]([ -~]*[!-~])?)?$/;

function encode(value: string): string {
  return SAFE_VALUE.test(value) ? value : `=?base64?${Buffer.from(value).toString('base64')}?=`;
}

function marked(schema: unknown) {
  return subschemas(schema)
    .filter((node) => MARK in node.schema)
    .map((node) => {
      const path = pathOf(node);
      const reachable = path.length > 0 && path.every((step, index) => index % 2 === 1 || step === 'properties');
      return { node, name: node.schema[MARK], keys: reachable ? path.filter((_, index) => index % 2) : undefined };
    });
}

export function mirrorHeaders(method: string, params: Record<string, unknown>, inputSchema?: unknown) {
  const headers: Record<string, string> = { 'mcp-method': method };
  const target = params.name ?? params.uri;
  if (typeof target === 'string') headers['mcp-name'] = encode(target);
  for (const { name, keys } of marked(inputSchema)) {
    const value = keys?.reduce((at, key) => (isRecord(at) ? at[key] : undefined), params.arguments);
    if (typeof name === 'string' && TOKEN.test(name) && value !== undefined && typeof value !== 'object')
      headers[`mcp-param-${name}`] = encode(String(value));
  }
  return headers;
}

/** Why HTTP clients must drop a tool with this input schema. */
export function headerMarkFault(inputSchema: unknown): string | undefined {
  const seen = new Set<string>();
  for (const { node, name, keys } of marked(inputSchema)) {
    const fault = (why: string) => `the ${MARK} at ${placeOf(node)} ${why}`;
    if (typeof name !== 'string' || !TOKEN.test(name)) return fault('is no valid header name');
    if (seen.has(name.toLowerCase())) return fault(`repeats "${name}"`);
    if (!keys) return fault('is not reached through properties alone');
    if (!['string', 'integer', 'boolean'].some((type) => hasType(node.schema, type)))
      return fault('is not on a string, integer or boolean');
    seen.add(name.toLowerCase());
  }
  return undefined;
}
