import type * as z from 'zod';
import { TOOL_NAME } from '../mocks/streams.ts';
import { type Matcher, type ProviderScenario, providerScenarioSchema } from './files.ts';

const OAI_STYLE = '$harness/oai-style';
export const NO_TOOL_EVENTS = '$harness/no-tool-events';

const request = { prompt: 'say hello', model: 'claude-sonnet-4-6' };
const out = (contains?: string): Matcher => ({ kind: 'output', contains });
const call: Matcher = { kind: 'tool_call', name: TOOL_NAME };
const result: Matcher = { kind: 'tool_result' };
const ends = (output_contains: string, min_output_len?: number) => ({ output_contains, min_output_len, exit_code: 0 });
const runsTools = { request, skip_if_capabilities: [OAI_STYLE, NO_TOOL_EVENTS] };
const leavesTools = {
  request: { ...request, model: 'gpt-4o-mini' },
  requires_capabilities: [OAI_STYLE],
  skip_if_capabilities: [NO_TOOL_EVENTS],
};

const STOCK: z.input<typeof providerScenarioSchema>[] = [
  {
    name: 'cancellation',
    description: 'agent/cancel in mid-stream ends the run and the tool behind it',
    timeout_ms: 5000,
    cancel_after_ms: 100,
    request,
    requires_capabilities: ['$harness/cancellation-loop-v2'],
  },
  {
    name: 'error-recovery',
    description: 'The stream goes on past a line of broken JSON',
    request,
    expected_notifications: [out('Working'), out('recovered')],
    expected_response: ends('recovered'),
  },
  {
    name: 'resume-session',
    description: 'agent/resume hands the session id to the tool',
    timeout_ms: 8000,
    method: 'resume',
    request: { ...request, session_id: 'mock-session-resume-session' },
    requires_capabilities: ['agent/resume'],
    expected_notifications: [out('Hello')],
    expected_response: ends('Hello'),
  },
  {
    name: 'streaming-long',
    description: '300 chunks arrive once each, in order',
    timeout_ms: 15_000,
    request,
    expected_notifications: [out('token0'), out('token299')],
    expected_response: ends('token299', 1000),
  },
  {
    name: 'streaming-medium',
    description: '40 chunks arrive once each, in order',
    request,
    expected_notifications: [out('word0'), out('word39')],
    expected_response: ends('word39', 100),
  },
  {
    name: 'streaming-short',
    description: '3 chunks arrive once each, in order',
    timeout_ms: 8000,
    request,
    expected_notifications: [out('Hello')],
    expected_response: ends('Hello', 5),
  },
  {
    name: 'tool-call-parallel',
    description: 'Two tool calls and their results are relayed',
    ...runsTools,
    expected_notifications: [out(), call, call, result, result, out()],
    expected_response: ends('complete'),
  },
  {
    name: 'tool-call-parallel-oai',
    description: 'Two tool calls are put together from fragments and left to the host',
    ...leavesTools,
    mock: { mock_scenario: 'tool-call-parallel' },
    expected_notifications: [out(), call, call, out()],
    expected_response: ends('Parallel ops'),
  },
  {
    name: 'tool-call-single',
    description: 'A tool call and its result are relayed',
    ...runsTools,
    expected_notifications: [out(), call, result, out()],
    expected_response: ends('done'),
  },
  {
    name: 'tool-call-single-oai',
    description: 'A tool call is put together from fragments and left to the host',
    ...leavesTools,
    mock: { mock_scenario: 'tool-call-single' },
    expected_notifications: [out(), call, out()],
    expected_response: ends('Looking up'),
  },
];

export function stockScenarios(): ProviderScenario[] {
  return STOCK.map((scenario) => providerScenarioSchema.parse(scenario));
}
