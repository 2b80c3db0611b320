import { resolve } from 'node:path';
import { LabError, messageOf } from '../../contract/errors.ts';
import { clip } from '../../util/text.ts';
import type { Lab } from '../lab.ts';
import { type Assertion, match } from '../match.ts';
import type { CallResult, ModelStep, Turn } from '../turn.ts';
import type { CommandResult } from '../workspace.ts';
import type { StepApi } from './steps.ts';

const PROMPT = 'Please go ahead.';

/** What each step of a scenario is handed. */
export interface World {
  lab: Lab;
  /** The subject's folder. */
  subject: string;
  /** The agent's newest run. Set it after your own `lab.ask`, and the ready steps will judge it. */
  turn: Turn;
  /** The newest result of `I run`. */
  command: CommandResult;
  /** What the subject left when it was removed. */
  left: string[];
  /** Yours, for the length of the scenario. */
  state: Record<string, unknown>;
}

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

async function play(world: World, step: ModelStep, what: string): Promise<void> {
  world.turn = await world.lab.ask(PROMPT, [step]);
  demand([{ holds: lastResult(world).offered, message: `The agent did not offer ${what}.` }]);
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

  When('I ask {string}', async (world, prompt: string) => {
    world.turn = await world.lab.ask(prompt);
  });
  When('the model runs {string}', (world, shell: string) => play(world, { shell }, 'a shell'));
  When('the model runs exactly {string}', (world, shell: string) => play(world, { shell, verbatim: true }, 'a shell'));
  When('the model uses the skill {string}', (world, skill: string) => play(world, { skill }, `the skill "${skill}"`));
  When('the model calls the tool {string}( with:)', (world, tool: string, json?: string) =>
    play(world, { tool, args: parseArguments(json) }, `the tool "${tool}"`),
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
    Then(`the command is ${not}blocked`, (world) => {
      const { blocked, text } = lastResult(world);
      if (blocked === undefined) throw new LabError('No command was watched.', 'Use: When the model runs "..."');
      demand([{ holds: blocked === wanted, message: blocked ? 'It was blocked.' : 'It ran.' }], text);
    });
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
