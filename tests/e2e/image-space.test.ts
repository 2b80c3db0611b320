import { expect } from 'chai';
import { pack } from 'tar-stream';
import { crosslab } from '../support/cli.ts';
import { needDocker } from '../support/needs.ts';
import { ownEngine } from '../support/own-engine.ts';

const OURS = 'LABEL crosslab.base=any';

describe('the space that images take', function () {
  this.timeout(120_000);
  let own;
  let docker;
  before(async function () {
    await needDocker(this);
    // Only root can start an engine, and a strict run need not be root's.
    if (process.getuid?.() !== 0) this.skip();
    own = ownEngine();
    ({ docker } = await own.start());
  });
  after(() => own?.dispose());

  async function addImage(name, megabytes, changes) {
    const archive = pack();
    archive.entry({ name: 'data' }, Buffer.alloc(megabytes * 2 ** 20, name));
    archive.finalize();
    const [repo, tag] = name.split(':');
    for await (const _ of await docker.importImage(archive, { repo, tag, changes }));
  }
  const containerOf = (Image) => docker.createContainer({ Image, Cmd: ['/data'] });

  it("is shown by doctor and freed by sweep, which spares the user's images and those in use", async () => {
    await addImage('crosslab-codex:1.0.0-0123abcd', 3, OURS);
    await addImage('crosslab-tools:0123abcd', 2, OURS);
    await addImage('crosslab-notes:1.0.0-0123abcd', 1, 'LABEL mine=yes');
    const codex = await containerOf('crosslab-codex:1.0.0-0123abcd');
    await codex.commit({ repo: 'crosslab-codex', tag: '1.0.0-warm-0123456789ab' });
    await codex.remove();
    const tools = await containerOf('crosslab-tools:0123abcd');
    await tools.commit({ repo: 'my-tools', tag: 'latest' });

    const { stdout } = await crosslab(['doctor', '--sandbox', 'docker'], { env: own.env });
    expect(stdout).to.contain("3 images of crosslab's, 5 MB");
    const swept = await crosslab(['sweep', '--images'], { env: own.env });
    expect([swept.exitCode, swept.stdout]).to.eql([0, 'Removed 2 images, 3 MB. 1 image is in use, and stays.']);
    expect((await docker.listImages()).flatMap(({ RepoTags }) => RepoTags)).to.have.members([
      'crosslab-tools:0123abcd',
      'crosslab-notes:1.0.0-0123abcd',
      'my-tools:latest',
    ]);
  });
});
