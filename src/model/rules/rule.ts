export const PROVIDERS = ['anthropic', 'openai', 'gemini'] as const;
export type Provider = (typeof PROVIDERS)[number];
export type OpenAiApi = 'chat' | 'responses';

export const PROVIDER_NAMES: Record<Provider, string> = { anthropic: 'Anthropic', openai: 'OpenAI', gemini: 'Gemini' };

/** A tool as a request to a provider declares it. */
export interface RuleTool {
  name: string;
  /** The Responses `namespace` tool that holds it. */
  namespace?: string | undefined;
  /** Undefined if the request gives none. */
  schema: unknown;
  strict?: boolean | undefined;
  /** The Gemini field that holds the schema. Default: `parametersJsonSchema`. */
  schemaField?: 'parameters' | 'parametersJsonSchema' | undefined;
  /** Named by an Anthropic `tool_reference`. */
  referenced?: boolean | undefined;
}

export interface Violation {
  rule: string;
  provider: string;
  /** Undefined for a rule on the whole list. */
  tool: RuleTool | undefined;
  severity: 'fail' | 'warn';
  message: string;
  source: string;
  date: string;
}

/** Says what breaks a rule, or nothing if it holds. */
export type Test<Input> = (input: Input) => string | undefined;

export type ProviderRule = {
  id: string;
  /** What the provider wants, to follow its name: "Anthropic " + "takes only unique tool names". */
  demand: string;
  /** `fail` where the vendor documents the rule or its refusal is reported repeatedly. */
  severity: Violation['severity'];
  source: string;
  /** The month in which the source was last read. */
  date: string;
  /** Holds for this OpenAI API alone. */
  api?: OpenAiApi;
  /** The tools that it is about. Default: all. */
  only?: (tool: RuleTool) => boolean;
} & (
  | { tool: Test<RuleTool> }
  | { list: Test<RuleTool[]> }
  /** For a rule that picks tools out by comparing them. */
  | { among: (tools: RuleTool[]) => [RuleTool, string][] }
);
