import type { EventEmitter } from 'node:events';
import { appendFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import { inspect } from 'node:util';
import { LabError, messageOf } from '../../../contract/errors.ts';

/** One line of the log that the child writes and the cell reads. */
export interface MochaOutcome {
  status: 'pass' | 'fail' | 'skip' | 'error' | 'end';
  title: string;
  message?: string;
  hint?: string | undefined;
  stack?: string | undefined;
  comparison?: string | undefined;
}

interface Runnable {
  type: 'test' | 'hook';
  fullTitle(): string;
}

type Failure = Error & { hint?: string; actual?: unknown; expected?: unknown };

/** Runs one file with the mocha of the project that holds it. The cell's timeout stands in for mocha's 2 s. */
export async function runMocha(file: string, log: string): Promise<void> {
  const write = (outcome: MochaOutcome) => appendFileSync(log, `${JSON.stringify(outcome)}\n`);
  class Reporter {
    constructor(runner: EventEmitter) {
      runner.on('pass', (test: Runnable) => write({ status: 'pass', title: test.fullTitle() }));
      runner.on('pending', (test: Runnable) => write({ status: 'skip', title: test.fullTitle() }));
      runner.on('fail', (test: Runnable, error: Failure) => {
        write(faultOf(error.name === 'LabError' ? 'error' : 'fail', test.fullTitle(), error));
      });
    }
  }
  try {
    const { default: Mocha } = await import(pathToFileURL(mochaFor(file)).href);
    const mocha = new Mocha({ reporter: Reporter, timeout: 0, forbidOnly: true }).addFile(file);
    await mocha.loadFilesAsync();
    await new Promise((resolve) => mocha.run(resolve));
  } catch (error) {
    write(faultOf('error', 'The file could not be run', error as Failure));
  }
  write({ status: 'end', title: '' });
}

function mochaFor(file: string): string {
  try {
    return createRequire(file).resolve('mocha');
  } catch {
    throw new LabError('mocha is not installed beside this test.', 'Run `npm install --save-dev mocha`.');
  }
}

function faultOf(status: 'fail' | 'error', title: string, error: Failure): MochaOutcome {
  const { hint, stack, actual, expected } = error;
  const compared = actual !== undefined || expected !== undefined;
  const comparison = compared ? `Expected: ${inspect(expected)}\nActual:   ${inspect(actual)}` : undefined;
  return { status, title, message: messageOf(error), hint, stack, comparison };
}
