import { asRecord } from '../../util/json.ts';
import { asList, asText, type Document, readDocument } from '../document.ts';
import type { PluginFormat } from '../subject.ts';
import { below, inside, type Tree } from '../tree.ts';

export const MARKETPLACE_FILES: [string, PluginFormat][] = [
  ['.claude-plugin/marketplace.json', 'claude-plugin'],
  ['.agents/plugins/marketplace.json', 'codex-plugin'],
];

/** Stands for the address of a plugin that a command of the user's machine makes. crosslab never runs that command. */
export const FROM_COMMAND = 'a command';

export interface Listing {
  name: string;
  format: PluginFormat;
  /** The entry, with lines counted in the marketplace's file. */
  entry: Document;
  source: { dir: string } | { remote: string } | { broken: string };
}

export interface Marketplace {
  document: Document;
  format: PluginFormat;
  listings: Listing[];
}

export function readMarketplaces(tree: Tree): Marketplace[] {
  return MARKETPLACE_FILES.flatMap(([file, format]) => {
    const document = readDocument(tree, file);
    if (!document) return [];
    const base = asText(asRecord(document.fields.metadata).pluginRoot) ?? '';
    const listings = asList(document.fields.plugins).map((item, index): Listing => {
      const fields = asRecord(item);
      const entry: Document = { file, fields, lineOf: (...path) => document.lineOf('plugins', index, ...path) };
      return {
        name: asText(fields.name) ?? `#${index + 1}`,
        format,
        entry,
        source: sourceOf(tree, base, fields.source),
      };
    });
    return [{ document, format, listings }];
  });
}

function sourceOf(tree: Tree, base: string, source: unknown): Listing['source'] {
  const { source: type, path, url, repo, package: name } = asRecord(source);
  if (type === 'command') return { remote: FROM_COMMAND };
  const address = [url, repo, name].find(asText) as string | undefined;
  const written = asText(source) ?? (type === 'local' ? asText(path) : address?.match(/^\.(\/.*)?$/)?.[0]);
  if (written === undefined) return address ? { remote: address } : { broken: 'It has no source.' };
  if (/^(\w+:\/\/|git@)/.test(written)) return { remote: written };
  if (inside('', written) === undefined) return { broken: `Its source, "${written}", is outside the marketplace.` };
  const dir = [inside('', below(base, written)), inside('', written)].find(
    (each) => each !== undefined && tree.isDir(each),
  );
  return dir === undefined ? { broken: `Its source, "${written}", is not a folder.` } : { dir };
}
