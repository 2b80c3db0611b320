import { expect } from 'chai';
import { loadSubjects } from '../../../../src/capability/load.ts';
import { Tree } from '../../../../src/capability/tree.ts';
import { changesBetween, diffOf } from '../../../../src/suites/run/explain/patch.ts';
import { varied } from '../../../../src/suites/run/explain/variation.ts';
import { variationsOf } from '../../../../src/suites/run/explain/vary/index.ts';
import { folder } from '../../../support/cli.ts';
import { hook, MANIFEST } from '../../../support/subjects.ts';

/** The variations of a subject's only part, each with the files that it gives. */
async function vary(files, printed = '') {
  const [subject] = await loadSubjects(folder(files));
  const check = { evidence: [{ label: "The hook's output (exit 0)", text: printed }] };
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
