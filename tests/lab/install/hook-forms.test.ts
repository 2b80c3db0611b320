import { expect } from 'chai';
import { parse } from 'smol-toml';
import { Changes } from '../../../src/lab/install/changes.ts';
import { placePart } from '../../../src/lab/install/place-parts.ts';

/** Places two hooks in an agent that keeps them at `user`, in the form that `form` gives. */
async function placed(user, form, files = {}) {
  const sandbox = {
    paths: { home: '/home', project: '/project' },
    system: { platform: 'linux' },
    read: async (path) => files[path] && Buffer.from(files[path]),
    write: async (path, data) => void Object.assign(files, { [path]: String(data) }),
    remove: async (paths) => paths.map((path) => delete files[path]),
  };
  const driver = { hooks: { timeoutUnit: 'seconds', form }, hookBehaviour: { tools: { shell: 'sh' } } };
  const lab = { sandbox, driver, scope: 'user', target: { framework: { hooks: { user } } } };
  const into = { lab, changes: new Changes(sandbox), placeholders: {}, taps: { wrap: async (_, line) => line } };
  const placements = [];
  for (const command of ['one', 'two']) {
    const hook = { kind: 'hook', event: 'PreToolUse', matcher: 'Bash', formats: [], handler: { command, timeout: 5 } };
    placements.push(await placePart(hook, into));
  }
  return { files, placements, changes: into.changes };
}

describe("hooks in an agent's own form", () => {
  it("are added to a list in the format of the agent's file, and taken out again", async () => {
    const { files, changes } = await placed('~/a.toml', (entry) => ({ entry }), { '/home/a.toml': 'model = "m"\n' });
    const entries = ['one', 'two'].map((command) => ({ event: 'PreToolUse', matcher: 'sh', command, timeout: 5 }));
    expect(JSON.parse(JSON.stringify(parse(files['/home/a.toml'])))).to.eql({ model: 'm', hooks: entries });
    await changes.undo();
    expect(files).to.eql({ '/home/a.toml': 'model = "m"\n' });
  });

  it("become scripts, and never take another's name", async () => {
    const { files, placements } = await placed('~/hooks', ({ event }) => ({ scriptNames: [event] }));
    expect(files).to.eql({ '/home/hooks/PreToolUse': '#!/bin/sh\none\n' });
    expect(placements[1]).to.have.keys('skipped');
  });

  it('are unsupported where that form cannot hold them', async () => {
    const { placements } = await placed('~/hooks', () => ({ lacks: 'No matchers.' }));
    expect(placements[0]).to.eql({ skipped: 'No matchers.', unsupported: true });
  });
});
