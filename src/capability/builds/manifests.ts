import { AGENT_PLUGIN_MANIFEST } from '../layouts/agent-plugin.ts';
import { CLAUDE_MANIFEST } from '../layouts/claude.ts';
import { CODEX_MANIFEST } from '../layouts/codex.ts';
import { GEMINI_MANIFEST, QWEN_MANIFEST } from '../layouts/extensions.ts';
import { below, type Tree } from '../tree.ts';

export const VENDOR_MANIFESTS: string[] = [CLAUDE_MANIFEST, CODEX_MANIFEST, GEMINI_MANIFEST, QWEN_MANIFEST];

/** Whether a folder is a plugin by its own word. */
export function holdsManifest(tree: Tree, dir: string): boolean {
  return (
    VENDOR_MANIFESTS.some((file) => tree.isFile(below(dir, file))) ||
    tree.bytes(below(dir, AGENT_PLUGIN_MANIFEST)).includes('agent-plugins')
  );
}
