// For an installer that runs the agent's own program: tells what that did from what the installer did.
import { posix } from 'node:path';
import { quickStart } from '../../agents/quick-start.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { shellQuote } from '../../util/text.ts';
import type { TreePair } from './differences.ts';
import { file } from './package-files.ts';
import { HomeTree } from './tree.ts';

/** A home before and after one run of the agent's program. */
export interface AgentStep extends TreePair {
  /** Those that differ. */
  paths: Set<string>;
}

export interface AgentCalls {
  /** For the installer. */
  env: Record<string, string>;
  /** The runs since the last call. */
  take(): Promise<AgentStep[]>;
}

export function agentStep(before: HomeTree, after: HomeTree): AgentStep {
  return { before, after, paths: new Set(before.changes(after)) };
}

/** The variables that keep the agent offline, and out of the home when it unpacks itself. */
export function agentEnv({ driver, sandbox, env }: AgentLab): Record<string, string> {
  return { ...quickStart(driver, sandbox.system.node, sandbox.paths.warm).env, ...env };
}

/** Puts a script in front of each program of the agent's, which copies `root` before and after it runs. */
export async function watchAgent(lab: AgentLab, root: string): Promise<AgentCalls> {
  const { sandbox, context } = lab;
  const [scripts, copies] = [`${sandbox.paths.lab}/agent-scripts`, `${sandbox.paths.lab}/agent-calls`];
  const programs = await sandbox.snapshot(`${context.agentDir}/bin`);
  const script = (program: string) =>
    [
      '#!/bin/sh',
      `mkdir -p ${shellQuote([copies])} && call=$(mktemp -d ${shellQuote([`${copies}/XXXXXX`])})`,
      `cp -pPR ${shellQuote([root])} "$call/before"`,
      // What the agent starts in turn is part of this run.
      `PATH=${shellQuote([context.path])} ${shellQuote([`${context.agentDir}/bin/${program}`])} "$@"`,
      'code=$?',
      `cp -pPR ${shellQuote([root])} "$call/after"`,
      'exit $code\n',
    ].join('\n');
  await sandbox.writeTree(
    scripts,
    programs.map(({ path }) => file(path, script(path), 0o755)),
  );

  return {
    env: { ...agentEnv(lab), PATH: `${scripts}:${context.path}` },
    async take() {
      const entries = await sandbox.readTree(copies);
      await sandbox.remove([copies]);
      const treeAt = (dir: string) => {
        const inside = entries.filter(({ path }) => path.startsWith(`${dir}/`));
        return new HomeTree(
          root,
          inside.map((entry) => ({ ...entry, path: entry.path.slice(dir.length + 1) })),
        );
      };
      const ended = entries.flatMap(({ path }) => (/^[^/]+\/after$/.test(path) ? posix.dirname(path) : []));
      return ended.map((call) => agentStep(treeAt(`${call}/before`), treeAt(`${call}/after`)));
    },
  };
}
