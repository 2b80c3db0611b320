import { plural } from '../../../util/text.ts';
import { fail, show } from '../verdict.ts';
import type { AgentEvent, AgentResult } from './events.ts';
import type { Matcher, ProviderScenario } from './files.ts';

function fits(matcher: Matcher, event: AgentEvent): boolean {
  switch (matcher.kind) {
    case 'output':
      return event.kind === 'output' && event.text.includes(matcher.contains ?? '');
    case 'thinking':
      return event.kind === 'thinking';
    case 'tool_call':
      return event.kind === 'toolCall' && event.name === (matcher.name ?? event.name);
    case 'tool_result':
      return event.kind === 'toolResult';
    case 'error':
      return event.kind === 'error' && event.recoverable === (matcher.recoverable ?? event.recoverable);
  }
}

/** Matchers fit as an ordered subsequence. A final output holds all the text, so it may serve several. */
export function checkNotifications(matchers: Matcher[], events: AgentEvent[]): void {
  let cursor = 0;
  for (const [index, matcher] of matchers.entries()) {
    const at = events.findIndex((event, position) => position >= cursor && fits(matcher, event));
    const event = events[at];
    if (!event) {
      fail(
        `Expected notification ${index + 1}, ${show(matcher)}, did not come${cursor > 0 ? ` after number ${cursor}` : ''}` +
          ` (the plugin sent ${plural(events.length, 'notification')}).`,
      );
    }
    cursor = event.kind === 'output' && event.is_final ? at : at + 1;
  }
}

export function checkResponse(
  expected: ProviderScenario['expected_response'],
  { output, exit_code }: AgentResult,
): void {
  if (!expected) return;
  if (exit_code !== (expected.exit_code ?? exit_code)) fail(`exit_code is ${exit_code}, not ${expected.exit_code}.`);
  if (!output.includes(expected.output_contains ?? '')) {
    fail(`The result's output lacks ${show(expected.output_contains)}: ${show(output)}`);
  }
  const bytes = Buffer.byteLength(output);
  if (bytes < (expected.min_output_len ?? 0)) {
    fail(`The result's output has ${plural(bytes, 'byte')}, fewer than ${expected.min_output_len}.`);
  }
}
