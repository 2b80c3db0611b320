// A user's program, written against the library of release 23ce7ec. It uses every export, option and member.
import assert from 'node:assert/strict';
import type { CallResult, CommandResult, DataTable, Lab, ModelStep, Need, OpenLabOptions, Turn, World } from 'crosslab';
import { After, Before, defineParameterType, frameworks, Given, LabError, openLab, Then, When } from 'crosslab';

export function defineSteps(): void {
  defineParameterType({ name: 'colour', regexp: /teal/, transformer: (text) => text });
  Before((world: World) => world.state);
  After({ tags: '@slow' }, ({ lab, subject }) => lab.install(subject));
  Given('a table', (_world, table: DataTable) => [table.raw(), table.rows(), table.hashes(), table.rowsHash()]);
  When(/^I wait (\d+)$/, (_world, seconds: number) => seconds);
  Then('all is well', ({ turn, command, left }) => [turn.seen, command.stdout, left.length]);
}

assert.throws(defineSteps, (error) => error instanceof LabError && typeof error.hint === 'string');
const ids: string[] = frameworks();
assert.ok(ids.includes('claude-code'));

const options: OpenLabOptions = {
  framework: 'claude-code',
  sandbox: 'local',
  scope: 'user',
  env: { COLOUR: 'teal' },
  signal: new AbortController().signal,
  onProgress: (message: string) => void message,
};
const lab: Lab = await openLab(options);
assert.deepEqual([lab.framework, typeof lab.version, lab.sandbox.kind], ['claude-code', 'string', 'local']);
assert.deepEqual([typeof lab.sandbox.networkBlocked, lab.env.COLOUR], ['boolean', 'teal']);

await lab.install(new URL('plugin', import.meta.url), {});
const needs: Need[] = ['skills', 'servers', 'hooks', 'commands', 'subagents', 'instructions'];
assert.ok(needs.every((need) => lab.supports(need)));

await lab.write('a.txt', 'one');
assert.deepEqual([await lab.read('a.txt'), await lab.read('b.txt'), await lab.exists('a.txt')], ['one', undefined, true]);
const result: CommandResult = await lab.run(`cat - ${lab.resolve('a.txt')}`, { stdin: 'piped ' });
assert.deepEqual([result.exitCode, result.stdout, result.stderr], [0, 'piped one', '']);

const script: ModelStep[] = [
  { shell: 'git push --force' },
  { shell: 'echo "$COLOUR"', verbatim: true },
  { skill: 'release-notes' },
  { tool: 'hello/greet', args: { name: 'Ada' } },
  { subagent: 'proofreader', task: 'Read it.' },
  { skill: 'no-such-skill' },
  { say: 'Ready.' },
];
const turn: Turn = await lab.ask('Prepare a release.', script);
const results: CallResult[] = turn.results;
assert.deepEqual(
  results.map(({ step }) => step),
  script.slice(0, -1),
);
assert.deepEqual(
  results.map(({ offered }) => offered),
  [true, true, true, true, true, false],
);
assert.deepEqual([results[0]?.blocked, results[1]?.blocked], [true, undefined]);
for (const [at, text] of ['Forced pushes', 'teal', 'Group the commits', 'Well met, Ada.', 'a proofreader'].entries())
  assert.ok(results[at]?.text.includes(text), text);
assert.ok(turn.offers('release-notes', 'skill') && turn.offers('hello/greet', 'tool') && turn.offers('proofreader'));
assert.ok([turn.offered.skills, turn.offered.tools, turn.offered.subagents].every((names) => names.length > 0));
assert.ok(turn.seen.includes('second Tuesday') && Array.isArray(turn.requests[0]?.messages));
assert.deepEqual([turn.exitCode, turn.stdout.trim(), typeof turn.stderr], [0, 'Ready.', 'string']);
assert.ok(!(await lab.ask('Again.')).seen.includes('Well met, Ada.'), 'each prompt starts afresh');

assert.deepEqual(await lab.uninstall(), []);
await lab.dispose();
await lab[Symbol.asyncDispose]();
console.log('The program ran to its end.');
