import type { Sandbox } from '../../sandbox/sandbox.ts';

export interface CacheSettings {
  cache: string;
  offline: boolean;
  registry: string | undefined;
}

/** Settings go in files, because some agents pass next to no environment to a server. */
export async function usePackageCaches(sandbox: Sandbox, { cache, offline, registry }: CacheSettings): Promise<void> {
  const { home } = sandbox.paths;
  const npm = { cache: `${cache}/npm`, offline, registry, 'update-notifier': false, audit: false, 'fetch-retries': 1 };
  const lines = Object.entries(npm).flatMap(([key, value]) => (value === undefined ? [] : [`${key}=${value}\n`]));
  await sandbox.write(`${home}/.npmrc`, lines.join(''));
  await sandbox.write(
    `${home}/.config/uv/uv.toml`,
    `cache-dir = ${JSON.stringify(`${cache}/uv`)}\noffline = ${offline}\n`,
  );
}

/** The package that npm's output says its registry lacks. */
export function missingFromRegistry(output: string): string | undefined {
  const wordings =
    /No matching version found for (\S+?)\.?\s|'([^']+)' is not in this registry|resource '([^']+)' could not/;
  return wordings.exec(output)?.slice(1).find(Boolean)?.replace(/@\*$/, '');
}
