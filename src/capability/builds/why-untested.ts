/** For a file that no framework of a run gets: the reason, and a line of crosslab.yaml that was seen to take it in. */
import { join, posix } from 'node:path';
import { LabError } from '../../contract/errors.ts';
import { unique } from '../../util/lists.ts';
import { MCP_FILES } from '../layouts/loose.ts';
import type { BareSubject } from '../read.ts';
import type { AgentFile } from '../subject.ts';
import type { FoundFile } from './agent-files.ts';
import { buildFrom, type Checkout, isInAgentsFolder } from './assemble.ts';
import { holdsManifest } from './manifests.ts';
import { allReaders, type Reader, readerNamed } from './readers.ts';
import { filesUsedBy } from './used-files.ts';

type Why = ReturnType<AgentFile['explain']>;

const inYaml = (path: string) => (/^[\w./-]+$/.test(path) ? path : JSON.stringify(path));

export function explainer(checkout: Checkout, subjects: BareSubject[]): (found: FoundFile) => Why {
  const { root, tree } = checkout;
  const tried = new Map<string, Set<string>>();
  const takes = (reader: Reader, source: string, file: string) => {
    const key = `${reader.id} ${source}`;
    tried.set(key, tried.get(key) ?? new Set(filesFrom(checkout, source, reader)));
    return tried.get(key)?.has(join(root, file));
  };
  const builds = subjects.flatMap((subject) => Object.entries(subject.builds ?? {}));
  const hasRootBuilds = builds.some(
    ([, { stated, copies = [] }]) => !stated && copies.some(({ from }) => from.startsWith('.')),
  );
  const holders = builds.map(([id, build]) => ({ id, files: new Set(filesUsedBy(build)) }));

  return ({ file, kind }) => {
    const folders = foldersAbove(file);
    const meant = readerFor(file, folders);
    const held = holders.filter(({ files }) => files.has(join(root, file))).map(({ id }) => readerNamed(id) as Reader);
    const holder = held.find((reader) => reader === meant) ?? held[0];
    const isChecked = (reader: Reader) => reader.real || kind === 'skill' || kind === 'servers';
    const readers = unique([holder, meant, allReaders()[0]].flatMap((it) => (it && isChecked(it) ? it : [])));
    const plugins = folders.filter((dir) => holdsManifest(tree, dir));
    const nearby = kind === 'instructions' && !holder ? [] : folders.slice(0, 3);
    const sources = unique([...(holder && isInAgentsFolder(file) ? [''] : []), ...plugins, ...nearby, file]);
    const [taker] = readers.flatMap((reader) => {
      const source = sources.find((it) => takes(reader, it, file));
      return source === undefined
        ? []
        : { reader, line: `builds: { ${reader.id}: { source: ${inYaml(source || '.')} } }` };
    });
    // A build is passed over only for a plugin in that agent's own format.
    const needsLine =
      !holder || subjects.some(({ manifests }) => manifests.some((it) => it.file === holder.manifest && it.file));
    const isSubject = /(package|server)\.json$|\.(mcpb|dxt)$/.test(file);
    const hint = taker
      ? `To test it in ${(needsLine ? taker.reader : holder).name}, put in crosslab.yaml: \`${needsLine ? taker.line : `frameworks: [${holder.id}]`}\`.`
      : `${isSubject ? 'To test it, name it as the subject.' : 'No line of crosslab.yaml would test it.'} This line takes it off the list: \`exclude: [${inYaml(`/${file}`)}]\`.`;
    if (holder && isChecked(holder))
      return { reason: `It is in the build for ${holder.name}, which no framework of this run got.`, hint };
    if (meant && !isChecked(meant))
      return { reason: `It is for ${meant.name}, of which only skills and servers can be checked.`, hint };
    if (/\.(skill|mcpb|dxt)$/.test(file)) return { reason: 'It is an archive.', hint };
    const isAtRoot = isInAgentsFolder(file) && !hasRootBuilds && meant !== undefined;
    const isContributors =
      isAtRoot || MCP_FILES.includes(file) || (kind === 'instructions' && (!meant || isInAgentsFolder(file)));
    return {
      reason: isContributors
        ? "It was taken for a file of the repository's contributors."
        : 'No manifest or build that is tested includes it.',
      hint,
    };
  };
}

function filesFrom(checkout: Checkout, source: string, reader: Reader): string[] {
  try {
    const build = buildFrom(checkout, source, reader);
    return build.parts.length > 0 ? filesUsedBy(build) : [];
  } catch (error) {
    if (error instanceof LabError) return [];
    throw error;
  }
}

/** Nearest first. */
function foldersAbove(file: string): string[] {
  const names = file.split('/').slice(0, -1);
  return names.map((_, index) => names.slice(0, names.length - index).join('/'));
}

/** The framework that a folder on the file's path is named for, or whose own file it is. */
function readerFor(file: string, folders: string[]): Reader | undefined {
  const names = folders.map((dir) => posix.basename(dir));
  const byFolder = (name: string) =>
    allReaders().find((reader) => reader.folders.includes(name)) ?? readerNamed(name.replace(/^\.|-plugin$/g, ''));
  const isOwnFile = ({ manifest, places }: Reader) =>
    posix.basename(file) !== 'plugin.json' &&
    [manifest, places.scripts.length > 0 && places.mcp[0]].includes(posix.basename(file));
  return names.map(byFolder).find(Boolean) ?? allReaders().find(isOwnFile);
}
