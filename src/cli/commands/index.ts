import type { Command } from 'commander';
import { agentZero } from './agent-zero.ts';
import { bench } from './bench.ts';
import { bisect } from './bisect.ts';
import { checkDriver } from './check-driver.ts';
import { compare } from './compare.ts';
import { conformance } from './conformance.ts';
import { evalCommand } from './eval.ts';
import { exec } from './exec.ts';
import { explain } from './explain.ts';
import { init } from './init.ts';
import { installer } from './installer.ts';
import { lint } from './lint.ts';
import { listScenarios } from './list-scenarios.ts';
import { merge } from './merge.ts';
import { probe } from './probe.ts';
import { run } from './run.ts';
import { doctor, frameworks, setup } from './setup.ts';
import { sweep } from './sweep.ts';
import { test } from './test.ts';
import { validateEvents } from './validate-events.ts';

/** By their heading in `--help`. Each declares its flags and loads the rest only when it runs, so `--help` is quick. */
export const commands: Record<string, ((program: Command) => void)[]> = {
  'Test a capability:': [run, lint, probe, test],
  'Find out why, and since when:': [explain, compare, bisect],
  'Run an agent:': [exec, validateEvents, evalCommand],
  'Test other tools:': [checkDriver, installer, conformance, listScenarios, bench, agentZero],
  'Set up and tidy:': [init, setup, doctor, frameworks, merge, sweep],
};
