import { join } from 'node:path';
import { expect } from 'chai';
import { lintFeatures, undefinedSteps } from '../../../src/testing/gherkin/lint.ts';
import { loadStepFiles } from '../../../src/testing/gherkin/load.ts';
import { parseFeature, readFeature } from '../../../src/testing/gherkin/parse.ts';
import { runScenario, scenarioCheck } from '../../../src/testing/gherkin/run.ts';
import { Steps } from '../../../src/testing/gherkin/steps.ts';
import { folder } from '../../support/cli.ts';

const feature = (body) => parseFeature(`Feature: f\n${body}`, 'a.feature');
const findings = (body, options = {}) =>
  lintFeatures([feature(body)], options).map(({ id, location }) => `${id}:${location.line}`);

function stepsFrom(files) {
  const dir = folder(files);
  const steps = new Steps();
  loadStepFiles([join(dir, 'steps.ts')], (name) => (name.endsWith('/bdd-fixtures') ? steps.api : undefined));
  return steps;
}
const IMPORT = `import { Given, When, Then, Before, After } from '../absent/bdd-fixtures';\n`;

describe('features', () => {
  it('expands backgrounds, rules and outlines', () => {
    const { scenarios } = feature(`Background:\n Given a\n@r\nRule: r\n Scenario Outline: n <x>\n Then b <x>\n And c
      Examples:\n |x|\n |1|\n |2|`);
    expect(scenarios.map(({ name, line, tags }) => [name, line, tags])).to.eql([
      ['n 1', 11, ['@r']],
      ['n 2', 12, ['@r']],
    ]);
    expect(scenarios[1].steps.map(({ text, asserts }) => [text, asserts])).to.eql([
      ['a', false],
      ['b 2', true],
      ['c', true],
    ]);
  });

  it('reads a file with a byte-order mark and CRLF or CR like a clean one', async () => {
    const text = 'Feature: f\n# why\n@skip\nScenario: s\n Then x\n """\n a\n b\n """\n';
    for (const end of ['\r\n', '\r']) {
      const file = join(folder({ 'a.feature': `\ufeff${text.replaceAll('\n', end)}` }), 'a.feature');
      expect(await readFeature(file)).to.eql(parseFeature(text, file));
    }
  });

  it('names the line that is not Gherkin', () => {
    expect(() => feature('Scenario: s\n Given a\n then b')).to.throw(/^a\.feature:4: .*then b/);
  });
});

describe('feature lint', () => {
  it('finds mechanics, and lets ordinary text be', () => {
    for (const text of ['I click #save', 'I see ".chat-row"', 'localStorage is empty', 'I see [data-id]']) {
      expect(findings(`Scenario: s\n Then ${text}`), text).to.eql(['mechanics:3']);
    }
    for (const text of ['issue #12 is open', 'my-notes.md exists', '".claude-plugin/plugin.json" exists']) {
      expect(findings(`Scenario: s\n Then ${text}`), text).to.eql([]);
    }
  });

  it('wants a reason next to each skip', () => {
    expect(findings('@smoke @skip\nScenario: s\n Then a\n\n# about t\nScenario: t\n Then a')).to.eql(['skip-reason:3']);
    for (const head of ['# why\n@skip\nScenario: s', '@skip # why\nScenario: s', '@skip\nScenario: s\n # why']) {
      expect(feature(`${head}\n Then a`).scenarios[0].skip, head).to.eql({ reason: 'why' });
    }
  });

  it('wants an assertion, a scenario and an example row', () => {
    expect(findings('Scenario: s\n When a\n And b')).to.eql(['has-assertion:2']);
    expect(findings('scenario: s\n then a')).to.eql(['has-assertion:1']);
    expect(findings('Scenario Outline: s\n Then <a>\n Examples:\n |a|')).to.eql(['has-assertion:2']);
  });

  it('traces each behaviour to a scenario that runs', () => {
    const spec = { file: 'spec.md', text: 'BEH-1\nBEH-2\nBEH-3\nBEH-10' };
    const body =
      '@BEH-10\nScenario: a\n Then x\n# BEH-2\nScenario: b\n Then x\n@skip:later @BEH-3\nScenario: c\n Then x';
    expect(findings(body, { spec })).to.eql(['traced:1', 'traced:3']);
  });
});

describe('steps', () => {
  it('get the world, then arguments, then a table or doc string', async () => {
    const steps = stepsFrom({
      'twice.ts': 'export const twice = (n: number): number => 2 * n;',
      'steps.ts': `${IMPORT}import { twice } from './twice.js';
        Before({ tags: 'not @a' }, ({ log }) => log.push('never'));
        Before('@a', ({ log }) => log.push('before'));
        Given('{int} of {string}', ({ log }, n: number, text: string, table) => log.push(twice(n), text, table.hashes()));
        Then(/^a (\\w+)$/, async function (_, word, text) { this.log.push(word, text, import.meta.url.slice(-8)); });`,
    });
    const log = [];
    const [scenario] = feature('@a\nScenario: s\n Given 2 of "x"\n |k|\n |v|\n Then a b\n """\n doc\n """').scenarios;
    expect((await runScenario(scenario, steps, { log })).status).to.equal('pass');
    expect(log).to.eql(['before', 4, 'x', [{ k: 'v' }], 'b', 'doc', 'steps.ts']);
  });

  it('stop at the first failure, and the After hooks still run', async () => {
    const steps = stepsFrom({
      'steps.ts': `${IMPORT}When('a', () => { throw new Error('no'); });
        Then('b', (log) => log.push('b')); After((log) => log.push('after'));`,
    });
    const log = [];
    const [scenario] = feature('Scenario: s\n When a\n Then b').scenarios;
    const check = scenarioCheck(scenario, await runScenario(scenario, steps, log));
    expect([check.status, check.message, check.location.line, log]).to.eql(['fail', 'When a: no', 3, ['after']]);
  });

  it('are given up when the signal fires', async () => {
    const steps = new Steps();
    const controller = new AbortController();
    steps.api.Then('a', () => new Promise(() => controller.abort(new Error('late'))));
    const result = await runScenario(feature('Scenario: s\n Then a').scenarios[0], steps, {}, controller.signal);
    expect([result.status, result.error.message]).to.eql(['fail', 'late']);
  });

  it('must have exactly one definition', () => {
    const steps = stepsFrom({ 'steps.ts': `${IMPORT}Then('it has {int} rows', () => {}); Then(/has 1 /, () => {});` });
    const [misspelt, ambiguous] = undefinedSteps(
      feature('Scenario: s\n Then it haz 2 rows\n And it has 1 rows\n And it has 3 rows').scenarios[0],
      steps,
    );
    expect(misspelt.hint).to.contain('Did you mean "it has {int} rows"?');
    expect(ambiguous.message).to.contain('matches "it has {int} rows" and "has 1 "');
  });

  it('name the file that cannot be loaded', () => {
    expect(() => stepsFrom({ 'steps.ts': '\nconst = 1;' })).to.throw(/steps\.ts:2: /);
    expect(() => stepsFrom({ 'steps.ts': "import 'no-such-package';" })).to.throw(/steps\.ts: .*no-such-package/);
  });
});
