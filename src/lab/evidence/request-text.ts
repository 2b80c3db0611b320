/** An agent's requests as lines of text, for a diff against another run's. */
import type { ModelRequest, OfferedTool } from '../../model/dialect.ts';
import { unique } from '../../util/lists.ts';

export const REQUESTS_FILE = 'requests.txt';

/**
 * Each tool and each text that the agent supplied, once. Headers are left out, since they hold the key.
 * `places` are paths and addresses that differ from run to run, by the name to show in their stead.
 */
export function requestText(requests: ModelRequest[], places: Record<string, string | undefined>): string {
  const models = requests.flatMap(({ body }) => (typeof body.model === 'string' ? `## model ${body.model}` : []));
  const tools = requests.flatMap((request) => request.tools).map(toolText);
  const texts = requests.flatMap(({ supplied }) =>
    supplied.map(({ role, text, isError, media = [] }) => {
      return `## ${[role === 'tool' ? 'result' : role, ...(isError ? ['error'] : []), ...media].join(' ')}\n${text}`;
    }),
  );
  const longestFirst = Object.entries(places)
    .flatMap(([name, value]) => (value ? { name, value } : []))
    .sort((a, b) => b.value.length - a.value.length);
  const steady = (block: string) =>
    longestFirst.reduce((text, { name, value }) => text.replaceAll(value, `<${name}>`), block);
  return `${unique([...models, ...texts, ...tools.sort()].map(steady)).join('\n')}\n`;
}

function toolText({ name, namespace, description = '', schema }: OfferedTool): string {
  const heading = `## tool ${namespace ? `${namespace} ` : ''}${name}`;
  return [heading, description, JSON.stringify(schema, null, 1)].filter(Boolean).join('\n');
}
