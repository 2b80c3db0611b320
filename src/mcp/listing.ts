import { isRecord } from '../util/json.ts';
import { digest, plural } from '../util/text.ts';
import type { McpSession } from './session.ts';
import { describeFailure, type Failure, SIZE_LIMIT } from './wire.ts';

const PAGE_LIMIT = 1000;
const ITEM_LIMITS = { tools: 10_000, resources: 100_000, resourceTemplates: 100_000, prompts: 100_000 };

/** By the field of the result that holds the items. */
export const LISTS = {
  tools: { method: 'tools/list', capability: 'tools' },
  resources: { method: 'resources/list', capability: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', capability: 'resources' },
  prompts: { method: 'prompts/list', capability: 'prompts' },
};
export type ListKind = keyof typeof LISTS;

export interface Listing {
  items: unknown[];
  /** Each page's result, without its items. */
  pages: Record<string, unknown>[];
  /** Why the list is incomplete, as a sentence. */
  problem?: string;
  /** The reply that cut it short, if one did. */
  failure?: Failure;
}

/** Follows a list to its end, or to a limit of pages, size or time. */
export async function listAll(session: McpSession, kind: ListKind, deadline: number): Promise<Listing> {
  const { method } = LISTS[kind];
  const listing: Listing = { items: [], pages: [] };
  const stop = (why: string) => ({ ...listing, problem: `${method} ${why}.` });
  const cursors = new Set<string>();
  let size = 0;
  for (let params = {}; ; ) {
    const reply = await session.request(method, params);
    const page = listing.pages.length + 1;
    if (reply.type !== 'result') {
      const asked = page === 1 ? method : `page ${page} of ${method}`;
      return { ...listing, failure: reply, problem: `Asked for ${asked}, the server ${describeFailure(reply)}.` };
    }
    const { [kind]: items, ...rest } = isRecord(reply.result) ? reply.result : {};
    if (!Array.isArray(items)) return stop(`gave a result without a "${kind}" array`);
    size += JSON.stringify(reply.result).length;
    if (size > SIZE_LIMIT) return stop(`did not end within ${SIZE_LIMIT / 2 ** 20} MB`);
    if (listing.items.length + items.length > ITEM_LIMITS[kind])
      return stop(`did not end within ${plural(ITEM_LIMITS[kind], 'item')}`);
    for (const item of items) listing.items.push(item);
    listing.pages.push(rest);

    const cursor = rest.nextCursor;
    if (typeof cursor !== 'string') return listing;
    if (cursors.has(digest(cursor))) return stop(`never ends: page ${page} repeats an earlier nextCursor`);
    if (page >= PAGE_LIMIT) return stop(`did not end within ${plural(PAGE_LIMIT, 'page')}`);
    if (performance.now() > deadline) return stop(`had not ended after ${page} pages, when the time was up`);
    cursors.add(digest(cursor));
    params = { cursor };
  }
}
