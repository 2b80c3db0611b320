import { anthropicRules } from './anthropic.ts';
import { geminiRules } from './gemini.ts';
import { openaiRules } from './openai.ts';
import {
  type OpenAiApi,
  PROVIDER_NAMES,
  type Provider,
  type ProviderRule,
  type RuleTool,
  type Violation,
} from './rule.ts';

export { PROVIDER_NAMES, PROVIDERS, type Provider, type RuleTool, type Violation } from './rule.ts';

export const RULES: Record<Provider, ProviderRule[]> = {
  anthropic: anthropicRules,
  openai: openaiRules,
  gemini: geminiRules,
};

/** What a provider is known to refuse in a request that declares these tools. */
export function checkTools(provider: Provider, tools: RuleTool[], api: OpenAiApi = 'chat'): Violation[] {
  return RULES[provider]
    .filter((rule) => (rule.api ?? api) === api)
    .flatMap((rule) =>
      findings(rule, rule.only ? tools.filter(rule.only) : tools).flatMap(([tool, finding]) => {
        if (finding === undefined) return [];
        const { id, demand, severity, source, date } = rule;
        const message = `${PROVIDER_NAMES[provider]} ${demand}: ${finding}.`;
        return [{ rule: `${provider}/${id}`, provider, tool, severity, message, source, date }];
      }),
    );
}

function findings(rule: ProviderRule, tools: RuleTool[]): [RuleTool | undefined, string | undefined][] {
  if ('among' in rule) return rule.among(tools);
  return 'list' in rule ? [[undefined, rule.list(tools)]] : tools.map((tool) => [tool, rule.tool(tool)]);
}
