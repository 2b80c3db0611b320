import type { Subject } from '../capability/subject.ts';
import type { ServerSpec } from './servers.ts';

export interface Placeholders {
  /** Where the subject's folder is. */
  root: string;
  /** A folder that the subject may write to. */
  data: string;
  env: Record<string, string | undefined>;
  /** Default: `root`. */
  project?: string;
}

const PLACEHOLDER = /\$\{(?:env:)?(\/|(?:user_config\.)?[A-Za-z_]\w*)(?::-([^}]*))?\}/g;

/** A plugin's settings as variables, for `${user_config.KEY}`: the author's values, or else the manifests' defaults. */
export function userConfigOf({
  manifests,
  config,
}: Pick<Subject, 'manifests' | 'config'>): Record<string, string | undefined> {
  const values = Object.assign({}, ...manifests.map(({ userConfig }) => userConfig), config.userConfig);
  return Object.fromEntries(Object.entries<string>(values).map(([key, value]) => [`user_config.${key}`, value]));
}

/** Expands every vendor's names for the plugin's folders, and `${VAR}` and `${VAR:-default}`. Unset ones stay. */
export function expand(text: string, { root, data, env, project = root }: Placeholders): string {
  const own: Record<string, string> = {
    CLAUDE_PLUGIN_ROOT: root,
    PLUGIN_ROOT: root,
    DROID_PLUGIN_ROOT: root,
    GROK_PLUGIN_ROOT: root,
    extensionPath: root,
    CLAUDE_PLUGIN_DATA: data,
    PLUGIN_DATA: data,
    CLAUDE_PROJECT_DIR: project,
    workspacePath: project,
    workspaceFolder: project,
    pathSeparator: '/',
    '/': '/',
  };
  const values = new Map(Object.entries({ ...env, ...own }));
  return text.replace(PLACEHOLDER, (whole, name: string, fallback?: string) => values.get(name) || (fallback ?? whole));
}

export function expandServer<Spec extends ServerSpec>(server: Spec, placeholders: Placeholders): Spec {
  return mapServer(server, (text) => expand(text, placeholders));
}

/** Applies `change` to every string of a server but its name. */
export function mapServer<Spec extends ServerSpec>(server: Spec, change: (text: string) => string): Spec {
  const values = (map: Record<string, string>) =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, change(value)]));
  return {
    ...server,
    command: server.command && change(server.command),
    cwd: server.cwd && change(server.cwd),
    url: server.url && change(server.url),
    args: server.args.map(change),
    env: values(server.env),
    headers: values(server.headers),
  };
}

/** The variables that an expanded server still lacks. */
export function unsetVariables(server: ServerSpec): string[] {
  const names = new Set<string>();
  mapServer(server, (text) => {
    for (const [, name = ''] of text.matchAll(PLACEHOLDER)) names.add(name);
    return text;
  });
  return [...names];
}
