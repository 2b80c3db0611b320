import type { Driver } from './driver.ts';

/** What goes in front of an agent's program, and into its environment, so that it uses its warm folder. */
export function quickStart({ start }: Driver, node: string, warmDir: string | undefined) {
  // A flag, because NODE_COMPILE_CACHE would also reach the subject's servers and hooks.
  const enable = `import module from 'node:module'; module.enableCompileCache?.(${JSON.stringify(warmDir)})`;
  const cache = warmDir ? [`--import=data:text/javascript,${encodeURIComponent(enable)}`] : [];
  return {
    argv: start?.nodeFlags ? [node, ...start.nodeFlags, ...cache] : [],
    env: start?.unpackVariable && warmDir ? { [start.unpackVariable]: warmDir } : {},
  };
}
