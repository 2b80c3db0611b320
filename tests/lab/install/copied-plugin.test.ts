import { join } from 'node:path';
import { expect } from 'chai';
import { loadSubjects } from '../../../src/capability/load.ts';
import { Installation } from '../../../src/lab/install/installation.ts';
import { localBackend } from '../../../src/sandbox/local.ts';
import { packageRoot } from '../../../src/util/package.ts';
import { settings } from '../../support/needs.ts';

describe('a plugin that users copy to a folder', () => {
  it('is copied there, and is gone after its removal', async () => {
    const [subject] = await loadSubjects(join(packageRoot, 'fixtures/layout-agent-plugin'));
    await using sandbox = await (await localBackend(settings)).open();
    const [source, copy] = [`${sandbox.paths.lab}/source`, `${sandbox.paths.home}/plugins/p`];
    await sandbox.writeTree(source, subject.files);
    const install = () => ({ copyTo: copy });
    const driver = { plugins: { formats: ['agent-plugin'], scopes: ['user'], install, remove: () => [] } };
    const lab = { sandbox, driver, scope: 'user', target: { agent: { driver } }, plugins: new Set() };
    const installation = new Installation(lab, { subject: { ...subject, parts: [] } }, source);
    await installation.install();
    expect(await sandbox.snapshot(copy))
      .to.eql(await sandbox.snapshot(source))
      .and.not.eql([]);
    await installation.remove();
    expect(await sandbox.snapshot(copy)).to.eql([]);
  });
});
