import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { crosslab } from '../support/cli.ts';

const released = JSON.parse(readFileSync(new URL('stored/commands.json', import.meta.url), 'utf8'));

describe('the commands of release 23ce7ec', () => {
  for (const [command, { usage, flags }] of Object.entries(released)) {
    it(`${command} keeps its arguments, flags, choices and defaults`, async () => {
      const { stdout, exitCode } = await crosslab([command, '--help']);
      expect(exitCode).to.equal(0);
      // An argument may become optional, and new ones may follow.
      const words = (text) => text.match(/[\w.-]+/g) ?? [];
      expect(words(stdout.split('\n')[0])).to.include.members([command, ...words(usage)]);

      const entries = stdout.split(/\n(?= {2}-)/).map((entry) => `${entry.replace(/\s+/g, ' ').trim()} `);
      for (const { flag, choices = [], default: fallback, hidden } of flags) {
        const [name, value] = flag.split(' ');
        if (hidden) {
          expect((await crosslab([command, name])).stderr).to.match(new RegExp(`'${name} .*argument missing`));
          continue;
        }
        const entry = entries.find((each) => each.startsWith(`${name} `));
        expect(entry, flag).to.be.a('string');
        expect(entry.startsWith(`${name} <`), `whether ${name} takes a value`).to.equal(value !== undefined);
        for (const choice of choices) expect(entry, flag).to.include(`"${choice}"`);
        if (fallback !== undefined) expect(entry, flag).to.include(`default: ${JSON.stringify(fallback)}`);
      }
    });
  }

  it('--version prints a version', async () => {
    expect((await crosslab(['--version'])).stdout).to.match(/^\d+\.\d+\.\d+/);
  });
});
