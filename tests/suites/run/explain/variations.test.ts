import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { loadSubjects } from '../../../../src/capability/load.ts';
import { readSubjects } from '../../../../src/capability/read.ts';
import { Tree } from '../../../../src/capability/tree.ts';
import { changesBetween, diffOf } from '../../../../src/suites/run/explain/patch.ts';
import { varied } from '../../../../src/suites/run/explain/variation.ts';
import { varyBytes } from '../../../../src/suites/run/explain/vary/bytes.ts';
import { variationsOf } from '../../../../src/suites/run/explain/vary/index.ts';
import { varyOutside } from '../../../../src/suites/run/explain/vary/surroundings.ts';
import { folder } from '../../../support/cli.ts';
import { hook, MANIFEST, server, skill } from '../../../support/subjects.ts';

/** The variations of a subject's only part, each with the files that it gives. */
async function vary(files, printed = '') {
  const [subject] = await loadSubjects(folder(files));
  const check = { message: '', evidence: [{ label: "The hook's output (exit 0)", text: printed }] };
  const suspect = { part: subject.parts[0], subject, check, tree: new Tree(subject.files), pathOf: (file) => file };
  return variationsOf(suspect).own.map((it) => ({
    ...it,
    changes: changesBetween(subject.files, varied(subject.files, [it])),
  }));
}

describe('the variations of a file that is not UTF-8', () => {
  const text = '---\r\nname: a\r\ndescription: Use: for caf\xe9s\r\n---\r\nA\r\n';
  const saved = (data) => vary({ 'skills/a/SKILL.md': data });

  it('start with its encoding, which any rewriting would change too', async () => {
    const [first] = await saved(Buffer.from(text, 'latin1'));
    expect(first).to.include({ cause: 'a byte that is not UTF-8', line: 3 });
  });

  it('hold no patch that would lose its letters', async () => {
    const all = await saved(Buffer.from(text, 'latin1'));
    expect(all.map(({ cause }) => cause)).to.include('the CRLF line ends');
    expect(all.filter(({ keepsMeaning }) => keepsMeaning)).to.eql([]);
  });

  it('mend UTF-16 of either byte order, and show no diff of its bytes', async () => {
    const little = Buffer.from(`\ufeff${text}`, 'utf16le');
    for (const data of [little, Buffer.from(little).swap16()]) {
      const [{ keepsMeaning, changes }] = await saved(data);
      expect([keepsMeaning, changes[0].after.data.toString()]).to.eql([true, text]);
      expect(diffOf(changes[0])).to.match(/\nBinary files a\/skills\/a\/SKILL.md and b\/skills\/a\/SKILL.md differ\n$/);
    }
  });
});

describe("the variations of a hook's output", () => {
  const inner = { hookEventName: 'UserPromptSubmit', additionalContext: 'Tea.' };
  async function repairsOf(output) {
    const printed = JSON.stringify(output);
    const command = 'sh "${CLAUDE_PLUGIN_ROOT}/say.sh"';
    const files = { ...MANIFEST, 'hooks/hooks.json': hook('UserPromptSubmit', command), 'say.sh': `echo '${printed}'` };
    const repairs = (await vary(files, printed)).filter(({ keepsMeaning, file }) => keepsMeaning && file === 'say.sh');
    return repairs.map(({ changes }) => changes[0].after.data.toString());
  }

  it('drop a field that only repeats another', async () => {
    expect(await repairsOf({ additionalContext: 'Tea.', hookSpecificOutput: inner })).to.include(
      `echo '${JSON.stringify({ hookSpecificOutput: inner })}'`,
    );
  });

  it('carry a field along whose effect is not checked', async () => {
    const repairs = await repairsOf({ suppressOutput: true, hookSpecificOutput: inner });
    expect(repairs).to.not.eql([]);
    for (const text of repairs) expect(text).to.include('"suppressOutput":true');
  });

  for (const [word, output] of Object.entries({
    Coffee: { additionalContext: 'Coffee.', hookSpecificOutput: inner },
    sessionTitle: { hookSpecificOutput: { ...inner, sessionTitle: 'Tea time' } },
  })) {
    it(`never lose ${word} in a patch`, async () => {
      expect((await repairsOf(output)).filter((text) => !text.includes(word))).to.eql([]);
    });
  }
});

it('the diff of a path with a space ends the path, as `patch` needs', () => {
  const entry = (text) => ({ type: 'file', data: Buffer.from(text) });
  expect(diffOf({ path: 'a b', before: entry('1\n'), after: entry('2\n') })).to.include('--- a/a b\t\n+++ b/a b\t\n');
});

describe("a repair keeps the author's meaning", () => {
  const scripted = (event, script, command = 'sh "${CLAUDE_PLUGIN_ROOT}/it.sh"') => ({
    ...MANIFEST,
    'hooks/hooks.json': hook(event, command),
    'it.sh': script,
  });
  const offered = async (words, files, printed) =>
    (await vary(files, printed)).filter(({ keepsMeaning, change }) => keepsMeaning && change.includes(words));

  for (const [command, wanted] of [
    ['cat ${CLAUDE_PLUGIN_ROOT}/rules/*.md', 'cat "${CLAUDE_PLUGIN_ROOT}/rules/"*.md'],
    ['echo $(cat $PLUGIN_ROOT/a) "in $PLUGIN_ROOT/b"', 'echo $(cat "$PLUGIN_ROOT/a") "in $PLUGIN_ROOT/b"'],
  ]) {
    it(`quotes no more than the path in ${command}`, async () => {
      const [{ changes }] = await offered('double quotes', scripted('SessionStart', '', command));
      expect(changes[0].after.data.toString()).to.include(JSON.stringify(wanted));
    });
  }

  it('exits with code 2 only where the script would end anyway', async () => {
    const printed = '{"permissionDecision":"deny"}';
    const exiting = (then, rest) =>
      offered(
        'exit code 2',
        scripted('PreToolUse', `if grep -q a; then\n echo '${printed}'\n ${then}\nfi\n${rest}`),
        printed,
      );
    expect(await exiting('', 'date >> audit.log')).to.eql([]);
    expect(await exiting('', '# Done.\nexit 0\n')).to.have.length(1);
    expect(await exiting('exit 0', 'date >> audit.log')).to.have.length(1);
  });

  it('turns plain text into JSON only where nothing else can be printed', async () => {
    const asJson = (...script) => offered('printing', scripted('SessionStart', ...script), 'Drink tea.');
    expect(await asJson('echo "Drink tea."\nif [ -f TEAM.md ]; then cat TEAM.md; fi')).to.eql([]);
    expect(await asJson('echo "Drink tea."', 'sh "${CLAUDE_PLUGIN_ROOT}/it.sh"; cat TEAM.md')).to.eql([]);
    expect(await asJson('#!/bin/sh\nset -e\necho "Drink tea."\nexit 0\n')).to.not.eql([]);
  });

  it('takes no comment into a value', async () => {
    const files = { 'skills/a/SKILL.md': '---\nname: a\ndescription: Use when: asked # TODO\n---\nA\n' };
    expect(await offered('in quotes', files)).to.eql([]);
  });

  it('starts no server in another folder', async () => {
    const files = { ...MANIFEST, ...server({ entry: { args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] } }) };
    expect(await offered('cwd', files)).to.eql([]);
  });

  it('copies a link as its target is after other repairs', () => {
    const dir = folder({ 'a/text.md': Buffer.from(`\ufeff${skill('a')}`, 'utf16le') });
    symlinkSync('text.md', join(dir, 'a/SKILL.md'));
    const { files } = readSubjects(dir).whole;
    const after = new Tree(varied(files, [...varyBytes(new Tree(files), 'a/SKILL.md')]));
    expect(after.text('a/SKILL.md')).to.equal(skill('a'));
  });

  describe('in copying files into a skill', () => {
    function copying(body, outside) {
      const dir = folder({ 'skills/a/SKILL.md': skill('a', body), ...outside });
      chmodSync(join(dir, Object.keys(outside)[0]), 0o755);
      const { whole, subjects } = readSubjects(dir);
      const [subject] = subjects;
      const tree = new Tree(whole.files);
      const all = [...varyOutside({ part: subject.parts[0], subject, tree, pathOf: (file) => file })];
      return { all, after: new Tree(varied(whole.files, all)) };
    }

    it('keeps files of one name apart, with their modes', () => {
      const outside = { 'api/notes.md': 'API', 'style/notes.md': 'Style' };
      const { after } = copying('[A](../../api/notes.md) [B](../../style/notes.md)', outside);
      const linked = [...after.text('skills/a/SKILL.md').matchAll(/\(\.\/(.*?)\)/g)].map(([, it]) => `skills/a/${it}`);
      expect(linked.map((path) => after.text(path))).to.eql(['API', 'Style']);
      expect(after.get(linked[0]).mode & 0o777).to.equal(0o755);
    });

    it('parts no file from one that it names', () => {
      const { all } = copying('Run ../../bin/go.sh', { 'bin/go.sh': '. ./lib.sh', 'bin/lib.sh': '' });
      expect(all.map(({ keepsMeaning }) => keepsMeaning)).to.eql([false]);
    });
  });
});
