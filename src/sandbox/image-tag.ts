import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { packageRoot } from '../util/package.ts';
import { digest } from '../util/text.ts';
import type { AgentPin } from './pin.ts';

export const DOCKERFILE: string = join(packageRoot, 'frameworks/Dockerfile');

/** The tag names the content, so compose, a registry and the runner agree on it, and no stale image is ever taken. */
export function imageTag(pin: AgentPin | undefined): string {
  const content = digest(readFileSync(DOCKERFILE), pin?.content ?? '').slice(0, 8);
  return pin ? `crosslab-${pin.id}:${pin.version}-${content}` : `crosslab-tools:${content}`;
}
