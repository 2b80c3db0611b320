import { resolve } from 'node:path';
import { LabError, messageOf } from '../../contract/errors.ts';
import { clip } from '../../util/text.ts';
import type { Lab, LabConversation } from '../lab.ts';
import { type Assertion, describeStep, match, matchAsked, matchBlocked } from '../match.ts';
import type { CallResult, ModelStep, Turn } from '../turn.ts';
import type { CommandResult } from '../workspace.ts';
import type { StepApi } from './steps.ts';

/** A scenario with this step is skipped where the agent cannot ask. */
export const WITH_APPROVALS = 'a conversation with approvals';
const PROMPT = 'Please go ahead.';

/** What each step of a scenario is handed. */
export interface World {
  lab: Lab;
  /** The subject's folder. */
  subject: string;
  /** The agent's newest run. Set it after your own `lab.ask`, and the ready steps will judge it. */
  turn: Turn;
  /** The open conversation, which takes the prompts of the ready steps. */
  conversation?: LabConversation | undefined;
  /** The newest result of `I run`. */
  command: CommandResult;
  /** What the subject left when it was removed. */
  left: string[];
  /** Yours, for the length of the scenario. */
  state: Record<string, unknown>;
}

/** The worlds whose user refuses requests for approval. */
const refusing = new WeakSet<World>();

export function newWorld(lab: Lab, subject: string): World {
  const world = { lab, subject, state: {} } as World;
  const causes = { turn: 'I ask "..."', command: 'I run "..."', left: 'the subject is removed' };
  for (const [key, cause] of Object.entries(causes)) {
    Object.defineProperty(world, key, {
      configurable: true,
      get() {
        throw new LabError('There is nothing to judge yet.', `Put a step before this one, such as: When ${cause}`);
      },
      set: (value) => Object.defineProperty(world, key, { value, writable: true }),
    });
  }
  return world;
}

function demand(findings: Assertion[], shown = ''): void {
  const broken = findings.find(({ holds }) => !holds);
  if (broken) throw new Error(`${broken.message}\n${clip(shown)}`);
}

function lastResult({ turn }: World): CallResult {
  const result = turn.results.at(-1);
  if (result) return result;
  throw new LabError('The model called nothing.', 'Put a step before this one, such as: When the model runs "..."');
}

async function ask(world: World, prompt: string, script?: ModelStep[]): Promise<void> {
  world.turn = await (world.conversation ?? world.lab).ask(prompt, script);
}

async function play(world: World, step: ModelStep): Promise<void> {
  await ask(world, PROMPT, [refusing.has(world) ? { ...step, approve: false } : step]);
  demand([{ holds: lastResult(world).offered, message: `The agent did not offer ${describeStep(step)}.` }]);
}

function parseArguments(json = '{}'): Record<string, unknown> {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new LabError(`The tool's arguments are not JSON: ${messageOf(error)}`, 'Write them as an object.');
  }
}

/** The steps that every feature can use. Any keyword goes with any of them. */
export function defineReadySteps(api: StepApi<World>): void {
  defineActions(api);
  defineOutcomes(api);
}

function defineActions({ Given, When }: StepApi<World>): void {
  Given('the subject is installed', ({ lab, subject }) => lab.install(subject));
  Given('{string} is installed', ({ lab, subject }, path: string) => lab.install(resolve(subject, path)));
  Given('a file {string} containing {string}', ({ lab }, path: string, text: string) => lab.write(path, text));
  Given('a file {string}(:)', ({ lab }, path: string, text: string = '') => lab.write(path, text));

  Given('a conversation', (world) => {
    world.conversation = world.lab.converse();
  });
  Given(WITH_APPROVALS, (world) => {
    world.conversation = world.lab.converse({ approvals: true });
  });
  Given('I refuse requests for approval', (world) => refusing.add(world));
  Given('I grant requests for approval', (world) => refusing.delete(world));
  When('the conversation ends', async (world) => {
    await world.conversation?.close();
    world.conversation = undefined;
  });

  When('I ask {string}', (world, prompt: string) => ask(world, prompt));
  When('the model runs {string}', (world, shell: string) => play(world, { shell }));
  When('the model runs exactly {string}', (world, shell: string) => play(world, { shell, verbatim: true }));
  When('the model reads {string}', (world, read: string) => play(world, { read }));
  When('the model writes {string} to {string}', (world, content: string, write: string) =>
    play(world, { write, content }),
  );
  When('the model writes {string}(:)', (world, write: string, content: string = '') => play(world, { write, content }));
  When('the model replaces {string} with {string} in {string}', (world, old: string, text: string, edit: string) =>
    play(world, { edit, old, new: text }),
  );
  When('the model uses the skill {string}', (world, skill: string) => play(world, { skill }));
  When('the model calls the tool {string}( with:)', (world, tool: string, json?: string) =>
    play(world, { tool, args: parseArguments(json) }),
  );
  When('I run {string}', async (world, command: string) => {
    world.command = await world.lab.run(command);
  });
  When('the subject is removed', async (world) => {
    world.left = await world.lab.uninstall();
  });
}

function defineOutcomes({ Then }: StepApi<World>): void {
  for (const [not, wanted] of [['', true] as const, ['not ', false] as const]) {
    const opposite = wanted ? 'not ' : '';
    const contains = wanted ? 'contains' : 'does not contain';
    const holding = (what: string, text: string, needle: string) =>
      demand(match(what, text, wanted ? { contains: [needle] } : { lacks: [needle] }), text);

    for (const kind of ['skill', 'tool', 'subagent'] as const) {
      Then(`the ${kind} {string} is ${not}offered`, ({ turn }, name: string) => {
        const finding = { holds: turn.offers(name, kind) === wanted, message: `It is ${opposite}offered.` };
        demand([finding], `On offer: ${turn.offered[`${kind}s`].join(', ') || 'none'}`);
      });
    }
    for (const action of ['command', 'read', 'write', 'edit']) {
      Then(`the ${action} is ${not}blocked`, (world) =>
        demand([matchBlocked(lastResult(world), wanted)], lastResult(world).text),
      );
    }
    Then(`I am ${not}asked for approval`, (world) => demand([matchAsked(lastResult(world), wanted)]));
    Then(`the result ${contains} {string}`, (world, text: string) => holding('It', lastResult(world).text, text));
    Then(`the model ${wanted ? 'sees' : 'does not see'} {string}`, ({ turn }, text: string) =>
      holding('What it saw', turn.seen, text),
    );
    Then(`the output ${contains} {string}`, ({ command }, text: string) =>
      holding('It', command.stdout + command.stderr, text),
    );
    Then(`the file {string} ${wanted ? 'exists' : 'does not exist'}`, async ({ lab }, path: string) =>
      demand([{ holds: (await lab.exists(path)) === wanted, message: `It does ${opposite}exist.` }]),
    );
    Then(`the file {string} ${contains} {string}`, async ({ lab }, path: string, needle: string) => {
      const text = await lab.read(path);
      demand([{ holds: text !== undefined, message: 'There is no such file.' }]);
      holding('It', text ?? '', needle);
    });
  }
  Then('the exit code is {int}', ({ command }, code: number) =>
    demand([{ holds: command.exitCode === code, message: `It is ${command.exitCode}.` }], command.stderr),
  );
  Then('nothing is left', ({ left }) =>
    demand([{ holds: left.length === 0, message: `${left[0]} is.` }], left.join('\n')),
  );
}
