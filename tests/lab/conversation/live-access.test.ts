import { expect } from 'chai';
import { liveAccess } from '../../../src/lab/conversation/live-access.ts';

const target = (dialect) => ({ framework: { name: 'Agent' }, agent: { driver: { dialect } } });
const upstream = (env, flags = {}, dialect = 'anthropic') =>
  liveAccess({ live: true, ...flags }, { CROSSLAB_LIVE_EVAL: '1', ...env })(target(dialect)).upstream;
const [A, B] = ['http://127.0.0.1:1/a', 'http://127.0.0.1:1/b'];

describe('the settings of a live run', () => {
  it('need the flag and one of the two variables', () => {
    expect(liveAccess({}, { CROSSLAB_LIVE_EVAL: '1' })).to.equal(undefined);
    expect(() => liveAccess({ live: true }, { CROSSLAB_LIVE_EVAL: '0' })).to.throw('CROSSLAB_LIVE_EVAL=1');
    expect(liveAccess({ live: true }, { AGENTIC_LIVE_EVAL: '1' })).to.be.a('function');
  });

  it('assume no address', () => {
    expect(() => upstream({ ANTHROPIC_API_KEY: 'k' })).to.throw('No upstream is set');
  });

  it('send each key only to the address that it is paired with', () => {
    const env = { CROSSLAB_ANTHROPIC_UPSTREAM: A, ANTHROPIC_API_KEY: 'own\r\n', OPENAI_API_KEY: 'other' };
    expect(upstream(env)).to.eql({ url: A, key: 'own' });
    expect(() => upstream(env, { upstream: B })).to.throw('CROSSLAB_LIVE_KEY is not set');
    const both = { ...env, CROSSLAB_LIVE_UPSTREAM: B, CROSSLAB_LIVE_KEY: 'shared' };
    expect(upstream(both, {}, 'chat')).to.eql({ url: B, key: 'shared' });
  });

  it('refuse a bad address or key without repeating it', () => {
    for (const url of ['localhost:1', 'http://me:secret@127.0.0.1:1'])
      expect(() => upstream({}, { upstream: url })).to.throw(/^--upstream is not a plain http or https URL\.$/);
    expect(() => upstream({ CROSSLAB_LIVE_KEY: 'a\nb' }, { upstream: A })).to.throw(/^CROSSLAB_LIVE_KEY holds a space/);
  });
});
