/** What an agent supplied to the model, less the lab's own words: an echo of those would prove nothing. */
import type { ModelRequest } from '../../model/dialect.ts';

/** A shell command as the model sent it, and the witness line in it. */
export interface SentCommand {
  command: string;
  line?: string | undefined;
}

/** All that a request shows the model, the tools' descriptions included. */
export function visibleText(request: ModelRequest | undefined): string {
  const { supplied = [], tools = [] } = request ?? {};
  return [...supplied.map(({ text }) => text), ...tools.map(({ description }) => description ?? '')].join('\n');
}

/** An agent that repeats the command above its output would let `echo hi` "contain hi" without running. */
export function withoutEchoes(text: string, commands: SentCommand[]): string {
  return commands.reduce((rest, { command, line }) => {
    const bare = rest.replaceAll(`Command: ${command}\n`, '');
    return line ? bare.replaceAll(line, '') : bare;
  }, text);
}

/** The text of a turn's requests, each piece once. `prompts` are those of the conversation so far, oldest first. */
export function suppliedText(requests: ModelRequest[], prompts: string[]): string {
  const pieces = requests
    .filter(({ tools }) => tools.length > 0)
    .flatMap(({ supplied, tools }) => {
      const texts = supplied.map(({ text }) => text);
      let end = texts.length;
      for (const prompt of prompts.toReversed()) {
        const index = supplied.findLastIndex(
          ({ role, text }, at) => at < end && role === 'user' && text.includes(prompt),
        );
        const text = texts[index];
        if (text === undefined) continue;
        const at = text.lastIndexOf(prompt);
        texts[index] = text.slice(0, at) + text.slice(at + prompt.length);
        end = index;
      }
      return [...texts, ...tools.map(({ name, description = '' }) => `${name}: ${description}`)];
    });
  return [...new Set(pieces)].join('\n');
}
