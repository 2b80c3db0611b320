import { expect } from 'chai';
import { editPatch, writePatch } from '../../frameworks/codex/patch.ts';
import { realFrameworks } from '../../src/agents/registry.ts';
import { loadDriver, pinOf } from '../../src/agents/target.ts';
import { showsFile } from '../../src/lab/evidence/file-text.ts';
import { recorded, replay } from '../support/recordings.ts';

const RENEW = 'Run `npm run record`.';

for (const framework of await realFrameworks()) {
  const driver = await loadDriver(framework);
  const plugin = recorded(framework.id, 'full-plugin');

  describe(`the driver of ${framework.id}, on its recordings`, () => {
    it('was recorded at the pinned version', () => {
      expect(plugin.version, RENEW).to.equal(pinOf(framework).version);
    });

    it('reads the skills, and no longer finds the one that was removed', async () => {
      const { main, control } = await replay(plugin);
      const names = ({ listedSkills }) => listedSkills.map(({ name }) => name.replace('full-plugin:', ''));
      expect(names(main)).to.include.members(['release-notes', 'users-own-skill']);
      expect(names(control)).to.include('users-own-skill').and.not.include('release-notes');
    });

    it('reads the subagents, if the agent has any', async () => {
      const { listedSubagents } = (await replay(plugin)).main;
      const ours = listedSubagents.filter(({ name }) => name.endsWith('proofreader'));
      expect(ours).to.have.length('lacks' in driver.subagents ? 0 : 1);
      for (const { description } of ours) expect(description).to.match(/^Reads release notes for mistakes/);
    });

    it("finds a server's tool with its description, and gets its result", async () => {
      const { main, control } = await replay(recorded(framework.id, 'hello-mcp'));
      const [offer] = main.tools.values();
      expect(offer.name).to.match(/greet$/);
      expect(offer.description).to.include('Returns the greeting of the day.');
      expect([...main.calls.values()][0].outcome.result).to.include('Well met, stranger.');
      expect(control.tools.size).to.equal(0);
    });

    it('knows a file that was read, the first time and again', () => {
      const { file, results } = plugin.reads;
      const isRead = (result, text) => Boolean(driver.files.unchanged?.test(result) || showsFile(result, text));
      expect(results.map((result) => isRead(result, file))).to.eql([true, true]);
      expect(isRead(results[0], 'line\n')).to.equal(false);
    });
  });
}

describe("Codex's patches", () => {
  const body = (patch) => patch.split('\n').slice(1, -2);

  it('add a file line by line', () => {
    expect(body(writePatch({ path: '/a', after: 'x\n\ny\n' }))).to.eql(['*** Add File: /a', '+x', '+', '+y']);
  });

  it('replace the whole lines that an edit touches, and no others', () => {
    const edit = (before, old, text) =>
      body(editPatch({ path: '/a', before, old, after: before.replace(old, text) })).slice(2);
    expect(edit('a\nb c\nd\n', 'c', 'x\ny')).to.eql(['-b c', '+b x', '+y']);
    expect(edit('a\nb', 'a', 'x')).to.eql(['-a', '+x']);
    expect(edit('a\nb\nc\n', 'b\n', '')).to.eql(['-b', '-c', '+c']);
  });
});
