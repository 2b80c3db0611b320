import { join } from 'node:path';
import { expect } from 'chai';
import { loadSubjects } from '../../../src/capability/load.ts';
import { Installation } from '../../../src/lab/install/installation.ts';
import { packageRoot } from '../../../src/util/package.ts';

describe('a plugin that users copy to a folder', () => {
  it('is copied there, and is gone after its removal', async () => {
    const [subject] = await loadSubjects(join(packageRoot, 'fixtures/layout-agent-plugin'));
    const trees = new Map([['/lab/subject', subject.files]]);
    const sandbox = {
      paths: { home: '/home', project: '/project', lab: '/lab' },
      snapshot: async () => [],
      write: async () => {},
      readTree: async (dir) => trees.get(dir) ?? [],
      writeTree: async (dir, entries) => trees.set(dir, entries),
      remove: async (dirs) => dirs.map((dir) => trees.delete(dir)),
    };
    const install = () => ({ copyTo: '/home/plugins/p' });
    const driver = { plugins: { formats: ['agent-plugin'], scopes: ['user'], install, remove: () => [] } };
    const lab = { sandbox, driver, scope: 'user', target: { agent: { driver } }, plugins: new Set() };
    const installation = new Installation(lab, { subject: { ...subject, parts: [] } }, '/lab/subject');
    await installation.install();
    expect(trees.get('/home/plugins/p')).to.eql(subject.files);
    await installation.remove();
    expect(trees.has('/home/plugins/p')).to.equal(false);
  });
});
