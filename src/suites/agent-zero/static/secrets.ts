import type { PluginSource, StaticFinding, StaticRule } from './finding.ts';

const SEARCHED = /\.(py|ya?ml|json|md|html|m?js|ts|toml|env|conf|ini|cfg|txt|sh)$|(^|\/)\.env\.[^/]+$/i;
const KINDS = [
  { kind: 'anthropic_api_key', label: 'an Anthropic API key', pattern: /(?<![\w-])sk-ant-[\w-]{30,}/g },
  {
    kind: 'openai_api_key',
    label: 'an OpenAI API key',
    pattern: /(?<![\w-])sk-(?:(?:proj|svcacct|admin)-[\w-]{20,}|[A-Za-z\d]{20,})/g,
  },
  {
    kind: 'github_token',
    label: 'a GitHub token',
    pattern: /(?<![\w-])(?:gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,})/g,
  },
  { kind: 'jwt', label: 'a JSON Web Token', pattern: /(?<![\w-])ey[\w-]{8,}\.ey[\w-]{8,}\.[\w-]{10,}/g },
];
/** Such as sk-xxxxxxxxxxxxxxxxxxxx in a manual. */
const PLACEHOLDER = /[-_]([xX0])\1{15,}$/;

export const secrets: StaticRule<PluginSource> = {
  id: 'secrets',
  holds: 'No file holds an API key or a token.',
  find: ({ source }) =>
    source.matching(SEARCHED).flatMap((file) =>
      source
        .text(file)
        .split(/\r\n?|\n/)
        .flatMap((text, index) =>
          KINDS.filter(({ pattern }) => text.match(pattern)?.some((found) => !PLACEHOLDER.test(found))).map(
            // The value stays out of the finding, since reports get published.
            ({ kind, label }): StaticFinding => ({
              status: 'fail',
              cause: `security.secret.${kind}`,
              file,
              line: index + 1,
              message: `This line holds what looks like ${label}.`,
              hint: "Revoke it, and read it from the plugin's settings or the host's secrets instead.",
            }),
          ),
        ),
    ),
};
