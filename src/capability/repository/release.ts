/** What has to be made of a repository before its server can start as its users get it. */

/** As a server's `cwd`: it starts in the user's project, wherever its code is. */
export const IN_PROJECT = '${CLAUDE_PROJECT_DIR}';

/**
 * Releases are installed in this folder, beside the subject's copy. Inside it, Node would find the author's own
 * `node_modules`, and hide a dependency that users do not get.
 */
export const RELEASES = '.releases';

export interface NpmPackage {
  name: string;
  /** Relative to the folder that it is built in. */
  dir: string;
  fields: Record<string, unknown>;
}

export interface Bin {
  name: string;
  /** Relative to its package. */
  file: string;
}

interface ReleaseBase {
  /** Its folder below `RELEASES`. */
  folder: string;
  /** Set where no manifest says which arguments the server takes. */
  guessed?: boolean;
}

export interface NpmRelease extends ReleaseBase {
  kind: 'npm';
  /** On the host: the root of its workspace, or else the folder that the user named. */
  root: string;
  /** Where its dependencies are installed, relative to `root`: in the package, unless it is a member. */
  home: string;
  own: NpmPackage;
  /** The other members of its workspace. */
  siblings: NpmPackage[];
  /** Undefined if `npx` would find none to run. */
  bin: Bin | undefined;
  /** The arguments by which the server's entry asks `npx` for this package, and whether the checkout satisfies them. */
  npx?: { words: string[]; fitsCheckout: boolean };
}

export interface PythonRelease extends ReleaseBase {
  kind: 'python';
  name: string;
  version: string;
  /** As `package.module:function`. */
  entry: string;
  /** The folder that the entry's package is imported from, relative to the subject. Undefined if there is none. */
  source: string | undefined;
  requirements: string[];
}

/** An .mcpb archive, which has to hold all that it needs. */
interface BundleRelease extends ReleaseBase {
  kind: 'bundle';
  /** Set where its host is to fetch its Python packages instead. */
  fetches?: boolean;
}

export type Release = NpmRelease | PythonRelease | BundleRelease;

/** A file of a release, as a server's command line names it. */
export function releasePath({ folder }: Release, path: string): string {
  return `\${PLUGIN_ROOT}/../${RELEASES}/${folder}/${path}`;
}

/** A package's name, fit to name a server or a folder. */
export function plainName(name: string): string {
  return name.replace(/[^\w-]+/g, '-').replace(/^-+|-+$/g, '') || 'server';
}
