import { findTokens, type TokenKind } from '../../../util/secrets.ts';
import type { PluginSource, StaticFinding, StaticRule } from './finding.ts';

const SEARCHED = /\.(py|ya?ml|json|md|html|m?js|ts|toml|env|conf|ini|cfg|txt|sh)$|(^|\/)\.env\.[^/]+$/i;
const KINDS: TokenKind[] = ['anthropic_api_key', 'openai_api_key', 'github_token', 'jwt'];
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
          findTokens(text)
            .filter(({ kind, token }) => KINDS.includes(kind) && !PLACEHOLDER.test(token))
            .map(
              // The value stays out of the finding, since reports get published.
              ({ kind, what }): StaticFinding => ({
                status: 'fail',
                cause: `security.secret.${kind}`,
                file,
                line: index + 1,
                message: `This line holds what looks like ${what}.`,
                hint: "Revoke it, and read it from the plugin's settings or the host's secrets instead.",
              }),
            ),
        ),
    ),
};
