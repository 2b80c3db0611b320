import { asRecord, isRecord } from '../../util/json.ts';
import { asList, asTexts, type Document, type Path, valueAt } from '../document.ts';
import { hooksAt, hooksInFile } from '../parts/hooks.ts';
import { isPlainName } from '../parts/prompts.ts';
import { serversAt, serversInFile } from '../parts/servers.ts';
import type { Hook, Manifest, Part, PluginFormat, Server, Subject } from '../subject.ts';
import { inside, type Tree } from '../tree.ts';

/** A folder to look into. */
export interface Folder {
  tree: Tree;
  name: string;
  /** The marketplace entries that lead here. Each is a document of its own, with the entry as its fields. */
  entries?: Partial<Record<PluginFormat, Document>>;
  /** Whether it is also the root of that marketplace. */
  holdsMarketplace?: boolean;
}

/** What one way of packaging finds in a folder. */
export interface Found {
  manifest?: Manifest;
  parts: Part[];
  untested?: Subject['untested'];
  runtimes?: Subject['runtimes'];
}

/** Undefined when the folder is not packaged that way. */
export type Layout = (folder: Folder) => Found | undefined;

export function manifestOf(format: PluginFormat, folder: Folder, document: Document | undefined): Manifest {
  const entry = folder.entries?.[format];
  return {
    format,
    name: [document?.fields.name, entry?.fields.name].find(isPlainName) ?? folder.name,
    ...(document && { file: document.file }),
    ...(entry && { marketplaceEntry: entry.fields }),
  };
}

/** A path as a manifest writes it, less any placeholder for the plugin's root. */
export function declaredPath(written: string): string | undefined {
  return inside('', written.replace(/^\$\{(\w*PLUGIN_ROOT|extensionPath)\}/, '.'));
}

/** The paths that manifests give under `key`, or `fallback` if none has that key. */
export function declaredPaths(documents: Document[], key: string, fallback: string[] = []): string[] {
  const values = documents.flatMap(({ fields }) => (fields[key] === undefined ? [] : [fields[key]]));
  return values.length ? values.flatMap(asTexts).flatMap((written) => declaredPath(written) ?? []) : fallback;
}

/** Where a manifest holds objects under `key`: there, or in a list there. */
function inlinePaths(document: Document, key: string): Path[] {
  const value = document.fields[key];
  const paths = Array.isArray(value) ? asList(value).map((_, index) => [key, index]) : [[key]];
  return paths.filter((path) => isRecord(valueAt(document, path)));
}

export function declaredServers(tree: Tree, documents: Document[], fallback?: string[]): Server[] {
  return [
    ...declaredPaths(documents, 'mcpServers', fallback).flatMap((file) => serversInFile(tree, file)),
    ...documents.flatMap((document) => inlinePaths(document, 'mcpServers').flatMap((at) => serversAt(document, at))),
  ];
}

export function declaredHooks(tree: Tree, documents: Document[], fallback?: string[]): Hook[] {
  return [
    ...declaredPaths(documents, 'hooks', fallback).flatMap((file) => hooksInFile(tree, file)),
    ...documents.flatMap((document) => inlinePaths(document, 'hooks').flatMap((at) => hooksAt(document, at))),
  ];
}

/** Components that no check covers. Each is `[manifest key, conventional path, what it is]`. */
export function uncovered(tree: Tree, documents: Document[], kinds: [string, string, string][]): Subject['untested'] {
  return kinds
    .filter(
      ([key, path]) =>
        (path && tree.get(path)) || documents.some(({ fields }) => fields[key] ?? asRecord(fields.experimental)[key]),
    )
    .map(([key, , what]) => ({ id: `component:${key}`, reason: `crosslab has no check for ${what}.` }));
}
