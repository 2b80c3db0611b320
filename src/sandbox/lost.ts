/** A sandbox that the cluster took away outside a cell. The runner starts a cell again; other work is repeated here. */
import { LabError } from '../contract/errors.ts';

const TRIES = 3;

export class SandboxLost extends LabError {
  constructor(why: string) {
    super(`A sandbox was lost: ${why}.`, "Look at the cluster's events.");
  }
}

export async function againIfLost<T>(work: () => Promise<T>): Promise<T> {
  for (let tries = 1; ; tries++) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof SandboxLost) || tries === TRIES) throw error;
    }
  }
}
