import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { LabError, messageOf } from '../contract/errors.ts';
import { readSettings } from '../sandbox/settings.ts';
import { type Emit, type ExecResult, stamper, strictJson } from '../suites/exec/events.ts';
import { type ExecRequest, planExec } from '../suites/exec/plan.ts';
import { Execution, stoppedAtOnce } from '../suites/exec/run.ts';
import { Stop } from '../suites/exec/stop.ts';
import { oneLine, withoutLogCommands } from '../util/printable.ts';
import { abortable } from '../util/waiting.ts';
import { printError, say } from './print-error.ts';

const EXIT = { success: 0, couldNot: 1, failure: 3 };

export interface ExecFlags extends ExecRequest {
  json: 'true' | 'false';
  resultFile?: string;
  timeout: number;
}

export async function execCommand(flags: ExecFlags): Promise<void> {
  const stop = new Stop();
  stop.listen(process);
  stop.after(flags.timeout, process.uptime());
  process.stdout.on('error', () => stop.now('a closed stdout'));
  try {
    const plan = await abortable(stop.work, planExec(flags, readSettings(), say)).catch((error) => {
      if (error !== stop.work.reason) throw error;
    });
    const emit = emitter(plan?.runId ?? `run-${randomUUID()}`, flags);
    const result = plan ? await new Execution({ ...plan, stop, emit }).run() : stoppedAtOnce(stop, emit);
    if (!result.result.success) say(result.result.summary);
    if (flags.resultFile) writeResult(flags.resultFile, result);
    else if (flags.json === 'true') emit({ type: 'result', result });
    else
      process.stdout.write(
        `${result.result.success ? 'success' : 'failure'}: ${withoutLogCommands(oneLine(result.result.summary))}\n`,
      );
    process.exitCode = result.result.success ? EXIT.success : EXIT.failure;
  } catch (error) {
    printError(error);
    process.exitCode = EXIT.couldNot;
  }
  // Work that was abandoned, such as an image build, must not hold a stopped run open.
  if (stop.work.aborted) process.stdout.write('', () => process.exit());
}

function emitter(runId: string, { json }: ExecFlags): Emit {
  return stamper(runId, (event) => json === 'true' && process.stdout.write(`${strictJson(event)}\n`));
}

function writeResult(file: string, result: ExecResult): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, `${strictJson(result, 2)}\n`);
  } catch (error) {
    process.stderr.write(`${strictJson(result, 2)}\n`);
    throw new LabError(`${file}: could not be written: ${messageOf(error)}`, 'The result is printed above instead.');
  }
}
