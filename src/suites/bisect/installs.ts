import { realAgent, resolveTarget, type Target } from '../../agents/target.ts';
import type { PlanContext } from '../../sandbox/backend.ts';
import { discardPin, temporaryPin } from '../../sandbox/temporary-pins.ts';

/** The releases that a search has in hand. One that the cache has is used from there, and any other is temporary. */
export class Installs {
  readonly #targets = new Map<string, Target>();
  readonly #id: string;
  readonly #context: PlanContext;
  readonly #say: (text: string) => void;

  constructor(id: string, context: PlanContext, say: (text: string) => void) {
    this.#id = id;
    this.#context = context;
    this.#say = say;
  }

  async target(version: string): Promise<Target> {
    const known = this.#targets.get(version);
    if (known) return known;
    const backend = await this.#context.backend();
    const target = await resolveTarget(`${this.#id}@${version}`, this.#context.settings, this.#context.signal);
    const agent = realAgent(target);
    if (!agent.pin.fault && !(await backend.isPrepared(agent.pin))) {
      this.#say(`Downloading ${agent.pin.package}@${version}`);
      agent.pin = await temporaryPin(agent.pin, backend);
    }
    this.#targets.set(version, target);
    return target;
  }

  /** A failure to delete must not cost the answer, so it is only told. */
  async keepOnly(versions: string[]): Promise<void> {
    for (const [version, target] of this.#targets) {
      if (versions.includes(version)) continue;
      this.#targets.delete(version);
      await discardPin(realAgent(target).pin, await this.#context.backend()).catch((error) =>
        this.#say(`Could not delete ${target.label}: ${error.message}`),
      );
    }
  }
}
