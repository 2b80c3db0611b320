/** `crosslab/driver`: what the driver of anyone's agent is written with. */
export type { Call, ModelRequest, OfferedTool } from '../model/dialect.ts';
export type { Talk } from '../model/script.ts';
export { shellQuote } from '../util/text.ts';
export type * from './driver.ts';
export { COMMON_EVENTS, endingWith, type HookBehaviour } from './hook-behaviour.ts';
export { bulletList, promptText, section, taggedList, toolDescription } from './listing.ts';
export { withoutFlag } from './older.ts';
export { acp, acpIn } from './protocols/acp.ts';
export { jsonRpc } from './protocols/json-rpc.ts';
export type { AgentLink, Protocol } from './protocols/protocol.ts';
export { streamJson } from './protocols/stream-json.ts';
