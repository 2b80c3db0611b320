/** Requests that a server of 2026-07-28 must refuse over HTTP. None has an effect if it is served all the same. */

import { CAPABILITIES_KEY, OPENERS, type RequestOptions } from '../../mcp/session.ts';

export interface NamedRequest {
  method: string;
  params: Record<string, unknown>;
  /** Set if it names something that does not exist, which is a second reason to refuse it. */
  isUnknown?: boolean;
}

export interface MalformedRequest extends NamedRequest {
  label: string;
  flaw: 'header' | 'wrong-version' | 'no-version' | 'no-capabilities';
  options: RequestOptions;
}

/** `named` is a request that has an Mcp-Name header, if the server takes any. */
export function malformedRequests(named: NamedRequest | undefined): MalformedRequest[] {
  const discover = { method: OPENERS.modern, params: {} };
  const withHeader = (
    request: NamedRequest,
    name: string,
    value: string | undefined,
    flaw: MalformedRequest['flaw'],
  ) => ({
    ...request,
    label: `${request.method} with ${value ? 'a wrong' : 'no'} ${name} header`,
    flaw,
    options: { headers: { [name.toLowerCase()]: value } },
  });
  return [
    withHeader(discover, 'Mcp-Method', 'tools/list', 'header'),
    withHeader(discover, 'Mcp-Method', undefined, 'header'),
    withHeader(discover, 'MCP-Protocol-Version', '2999-01-01', 'wrong-version'),
    withHeader(discover, 'MCP-Protocol-Version', undefined, 'no-version'),
    ...(named ? ['crosslab_other_name', undefined].map((name) => withHeader(named, 'Mcp-Name', name, 'header')) : []),
    {
      ...discover,
      label: `${discover.method} with no clientCapabilities`,
      flaw: 'no-capabilities',
      options: { meta: { [CAPABILITIES_KEY]: undefined } },
    },
  ];
}
