import { readFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { Ajv2020 } from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { parse } from 'yaml';
import { discover, search } from '../../../src/suites/test/discover.ts';
import { redProof } from '../../../src/testing/red-proof.ts';
import { scenarioSchema } from '../../../src/testing/scenario/schema.ts';
import { verdicts } from '../../../src/util/checks.ts';
import { parseYaml } from '../../../src/util/user-file.ts';
import { folder, root } from '../../support/cli.ts';

function refusal(text) {
  try {
    parseYaml(text, 's.yaml', scenarioSchema);
  } catch (error) {
    return `${error.message} ${error.hint}`;
  }
  return 'accepted';
}

describe('scenario files', () => {
  const REFUSED = {
    'step:\n- run: x': /^s.yaml:1: unknown key "step" Did you mean "steps"/,
    'steps:\n- prompt: x\n  model:\n  - shel: y': /^s.yaml:4: unknown key "shel" Did you mean "shell"/,
    'steps:\n- run: x\n  expect:\n    stdout:\n      contans: y': /^s.yaml:5: .*Did you mean "contains"/,
    'steps:\n- run: x\n  expect:\n    files:\n      a:\n        lack: y': /^s.yaml:6: .*Did you mean "lacks"/,
    'steps:\n- run: x\n  expect:\n    offered: y': /^s.yaml:4: .*does not go with "run"/,
    'steps:\n- run: x\n  prompt: y': /^s.yaml:2: .*exactly one of/,
    'steps:\n- prompt: x': /could not fail/,
    'steps:\n- prompt: x\n  expect: {}': /^s.yaml:3: .*would check nothing/,
    'steps:\n- run: x\n  expect:\n    stdout: ""': /^s.yaml:4: /,
    'steps:\n- run: x\n  expect:\n    stdout: { matches: "(" }': /^s.yaml:4: .*regular expression/,
    'steps:\n- uninstall: true': /needs an installed subject/,
    'requires: [hook]\nsteps:\n- run: x': /^s.yaml:1: .*"hooks"/,
    'files:\n  ../a: b\nsteps:\n- run: x': /^s.yaml:2: .*inside the project/,
  };
  for (const [text, message] of Object.entries(REFUSED)) {
    it(`refuse ${JSON.stringify(text)}`, () => expect(refusal(text)).to.match(message));
  }

  it('are described by the JSON Schema', () => {
    const schema = JSON.parse(readFileSync(join(root, 'schemas/scenario.schema.json'), 'utf8'));
    const valid = new Ajv2020({ strict: false }).compile(schema);
    const examples = search(join(root, 'examples'), '**/*.scenario.yaml');
    expect(examples).to.have.length.above(2);
    expect(examples.filter((file) => !valid(parse(readFileSync(file, 'utf8'))))).to.eql([]);
    expect(valid({ steps: [{ run: 'x', expekt: {} }] })).to.equal(false);
  });
});

describe('finding tests', () => {
  it("goes by names, and leaves the project's other tests alone", () => {
    const dir = folder({
      'a.scenario.yaml': '',
      'other.yaml': '',
      'tests/b.feature': '',
      'tests/c.test.ts': "import {\n  openLab,\n} from 'crosslab';",
      'tests/plain.test.ts': "import { expect } from 'chai';",
      'tests/vitest.test.ts': "import { it } from 'vitest';\nimport { openLab } from 'crosslab';",
      'node_modules/x/d.feature': '',
      'scripts/h/tests/unit/s/assertions.sh': '',
    });
    const { harnesses, ...files } = discover([dir, join(dir, 'tests/b.feature')]);
    const found = [...Object.values(files).flat(), ...harnesses.keys()];
    expect(found.map((path) => relative(dir, path).replaceAll('\\', '/'))).to.eql([
      'a.scenario.yaml',
      'tests/b.feature',
      'tests/c.test.ts',
      'scripts/h',
    ]);
  });

  it('refuses a folder with none', () => expect(() => discover([folder()])).to.throw(/^No tests in/));
});

describe('a red-proof', () => {
  const of = (...statuses) =>
    redProof(
      statuses.map((status) => verdicts('x', 'p')[status]('m')),
      'p',
    ).map(({ status }) => status);

  it('takes only a real failure for proof', () => {
    expect([of('pass', 'fail'), of('pass'), of('fail', 'error'), of('skip'), of()]).to.eql([
      ['pass'],
      ['fail'],
      ['error'],
      ['skip'],
      ['fail'],
    ]);
  });
});

describe("the docs' snippets", () => {
  for (const page of ['testing.md', 'library.md', 'shell-stages.md']) {
    it(`in ${page} are the examples that they link to`, () => {
      const text = readFileSync(join(root, 'docs', page), 'utf8');
      const snippets = [...text.matchAll(/\]\(\.\.\/(examples\/[^)]+)\):\n\n```\w+\n(.*?)```/gs)];
      expect(snippets).to.not.be.empty;
      for (const [, file, code] of snippets) expect(readFileSync(join(root, file), 'utf8'), file).to.contain(code);
    });
  }
});
