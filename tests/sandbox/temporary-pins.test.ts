import { existsSync, utimesSync } from 'node:fs';
import { expect } from 'chai';
import { findFramework } from '../../src/agents/registry.ts';
import { pinOf } from '../../src/agents/target.ts';
import { dockerBackend } from '../../src/sandbox/docker.ts';
import { imageTag } from '../../src/sandbox/image-tag.ts';
import { discardAbandonedPins, discardPin, temporaryPin } from '../../src/sandbox/temporary-pins.ts';
import { folder } from '../support/cli.ts';

const pin = pinOf(await findFramework('codex'));

/** On an engine that has every image. */
function backendAndRemoved() {
  const removed = [];
  const getImage = (name) => ({
    inspect: async () => ({ Id: 'sha256:0123456789ab' }),
    remove: async () => removed.push(name),
  });
  return [dockerBackend({ cacheDir: folder() }, { docker: { getImage } }), removed];
}

describe('a temporary pin', () => {
  it("shares no image with the cache's or another run's, and takes only its own with it", async () => {
    const [backend, removed] = backendAndRemoved();
    const [mine, theirs] = [await temporaryPin(pin, backend), await temporaryPin(pin, backend)];
    expect(new Set([pin, mine, theirs].map(imageTag)).size).to.equal(3);
    await discardPin(mine, backend);
    expect(removed).to.eql([`crosslab-codex:${pin.version}-warm-0123456789ab`, imageTag(mine)]);
    expect([mine, theirs].map(({ dir }) => existsSync(dir))).to.eql([false, true]);
  });

  it('is the only kind that is discarded', async () => {
    const [backend, removed] = backendAndRemoved();
    const lasting = { ...pin, dir: folder() };
    await discardPin(lasting, backend);
    expect([existsSync(lasting.dir), removed]).to.eql([true, []]);
  });

  it('is left to its run for a day', async () => {
    const [backend, removed] = backendAndRemoved();
    const [old, fresh] = [await temporaryPin(pin, backend), await temporaryPin(pin, backend)];
    utimesSync(old.dir, 0, 0);
    await discardAbandonedPins(backend);
    expect([old, fresh].map(({ dir }) => existsSync(dir))).to.eql([false, true]);
    expect(removed).to.include(imageTag(old)).and.not.include(imageTag(fresh));
  });
});
