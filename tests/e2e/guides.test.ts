// Follows each guide as a reader would: writes its files, makes its edits and runs its commands.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { CLI, folder, root } from '../support/cli.ts';

const GUIDES = join(root, 'docs/guides');
/** A code block, and the file that the words before it name. */
const BLOCK = /(?:`([^`\n]+)`:\n\n)?^```(\w+)\n([\s\S]*?)^```$/gm;
const squeezed = (text) => text.replace(/ +/g, ' ').trim();

function edit(path, diff) {
  const side = (sign) => diff.match(new RegExp(`(?<=^[${sign}]).*\n`, 'gm')).join('');
  const text = readFileSync(path, 'utf8');
  expect(text).to.include(side('-'));
  writeFileSync(path, text.replace(side('-'), side('+')));
}

/** Returns the exit code of each command. */
async function type(session, cwd) {
  const codes = [];
  for (const step of session.split(/^\$ /m).slice(1)) {
    const [command, ...shown] = step.split('\n');
    const env = { GITHUB_ACTIONS: undefined, GITHUB_STEP_SUMMARY: undefined };
    const { all, exitCode } = await execa(command, { shell: true, cwd, env, all: true, reject: false });
    for (const line of shown.map(squeezed)) expect(squeezed(all), `${command}\n${all}\n`).to.include(line);
    codes.push(exitCode);
  }
  return codes;
}

describe('the guides', function () {
  this.timeout(600_000);

  for (const name of readdirSync(GUIDES)) {
    it(`${name} goes from red to green, and prints what it shows`, async () => {
      const cwd = folder({ 'node_modules/.bin/.keep': '' });
      writeFileSync(join(cwd, 'node_modules/.bin/crosslab'), `#!/bin/sh\nexec node '${CLI}' "$@"\n`, { mode: 0o755 });
      const codes = [];
      for (const [, file, language, text] of readFileSync(join(GUIDES, name), 'utf8').matchAll(BLOCK)) {
        if (language === 'console') codes.push(...(await type(text, cwd)));
        else if (language === 'diff') edit(join(cwd, file), text);
        else {
          mkdirSync(dirname(join(cwd, file)), { recursive: true });
          writeFileSync(join(cwd, file), text);
        }
      }
      expect(codes.join('')).to.match(/^10{3,}$/);
    });
  }
});
