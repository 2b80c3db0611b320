/** Reads a server's entry for whose code it starts. */
import type { Server } from '../subject.ts';
import { inside, type Tree } from '../tree.ts';

const FETCHERS = /^(npx|uvx|bunx|pnpx|pipx|docker|podman)$/;
const RUNNERS = /^(node|tsx|bun|deno|npm|pnpm|yarn|python[\d.]*|uv|poetry|go|cargo|make|(ba)?sh)$/;

export interface PackageCall {
  name: string;
  /** What follows its `@`, if anything. */
  version: string;
  /** Set where the entry names one of the package's commands. */
  bin: string | undefined;
  /** The launcher's own arguments, up to those of the server. */
  words: string[];
}

/** The one package that an entry has `npx` or `uvx` fetch. */
export function packageCall({ command, args }: Server, launcher: 'npx' | 'uvx'): PackageCall | undefined {
  if (command !== launcher) return undefined;
  const isValue = (index: number) => /^(-p|--package|--from|--python|--with)$/.test(args[index - 1] ?? '');
  const first = args.findIndex((word, index) => !word.startsWith('-') && !isValue(index));
  const words = args.slice(0, first + 1);
  const flag = launcher === 'npx' ? /^(?:-p|--package)(?:=(.*))?$/ : /^--from(?:=(.*))?$/;
  const named = words.flatMap((word, index) => {
    const match = flag.exec(word);
    return match ? (match[1] ?? words[index + 1] ?? []) : [];
  });
  const [, name, version = ''] = /^(@?[\w./-]+)(?:\[.*\])?(?:(?:@|==)(.*))?$/.exec(named[0] ?? args[first] ?? '') ?? [];
  if (!name || named.length > 1 || words.join().includes('${')) return undefined;
  return { name, version, bin: named.length > 0 ? args[first] : undefined, words };
}

/** Whether it starts code of this folder, as opposed to a remote server, a download or an installed program. */
export function runsOwnCode({ command = '', args, url }: Server, tree: Tree): boolean {
  if (url !== undefined) return /^https?:\/\/(localhost|127\.0\.0\.1|\[::1\])[:/]/.test(url);
  const words = [command, ...args];
  if (words.some((word) => /\$\{(\w*PLUGIN_ROOT|extensionPath)\}/.test(word))) return true;
  if (words.some((word) => /^(\.\/)?(scripts|tools|node_modules|\.\w+)\//.test(word))) return false;
  const isScript = (word: string) => /\.([cm]?[jt]s|py)$/.test(word) && tree.isFile(inside('', word) ?? '');
  if (FETCHERS.test(command)) return args.some(isScript) || /(^|--from |-y |--yes )\.\/?( |$)/.test(args.join(' '));
  return command.startsWith('.') || words.some(isScript) || (RUNNERS.test(command) && !args.includes('dlx'));
}

/** Whether an author's entry starts the package that a manifest declares. */
export function startsSame(declared: Server, shipped: Server): boolean {
  if (declared.release) return declared.release.folder === shipped.release?.folder;
  const fetched = (server: Server) => (packageCall(server, 'npx') ?? packageCall(server, 'uvx'))?.name;
  const name = shipped.release?.kind === 'npm' ? shipped.release.own.name : fetched(shipped);
  return (
    (name !== undefined && fetched(declared) === name) || (shipped.url !== undefined && declared.url === shipped.url)
  );
}
