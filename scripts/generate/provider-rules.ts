import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PROVIDER_NAMES, PROVIDERS, RULES } from '../../src/model/rules/index.ts';
import type { ProviderRule } from '../../src/model/rules/rule.ts';
import { packageRoot } from '../../src/util/package.ts';

const PAGE = 'docs/provider-rules.md';
const MARK = '<!-- The rest is written by `npm run generate` from src/model/rules/. -->';
const API_NAMES = { chat: 'Chat Completions', responses: 'Responses' };

function row({ id, api, demand, severity, source, date }: ProviderRule): string {
  const cited = source.replace(/^https:\/\/github\.com\/([^/]+\/[^/]+)\/(?:issues|pull)\/(\d+)$/, '[$1#$2]($&)');
  const wants = demand.replace(/[_$]/g, '\\$&');
  return `| \`${id}\`${api ? ` (${API_NAMES[api]})` : ''} | ${wants} | ${severity} | ${cited} | ${date} |`;
}

export default () => {
  const [prose] = readFileSync(join(packageRoot, PAGE), 'utf8').split(MARK);
  const tables = PROVIDERS.map((provider) =>
    [
      `## ${PROVIDER_NAMES[provider]}\n`,
      '| Rule | The API | In `run` | Source | Read |',
      '|---|---|---|---|---|',
      ...RULES[provider].map(row),
    ].join('\n'),
  );
  return { [PAGE]: `${prose}${MARK}\n\n${tables.join('\n\n')}\n` };
};
