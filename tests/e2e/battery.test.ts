import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { runCell } from '../../src/runner/cell.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { conformanceCase } from '../../src/suites/conformance/cases.ts';
import { scenariosOf } from '../../src/suites/conformance/catalog.ts';
import { isPluginFixture, pluginFixtureCases } from '../../src/suites/conformance/fixture.ts';
import { loadPlugin } from '../../src/suites/conformance/plugin.ts';
import { KINDS } from '../../src/suites/conformance/protocol.ts';
import { folder, root } from '../support/cli.ts';
import { settings } from '../support/needs.ts';

const PATIENT_MS = 30_000;
/** For a fault that shows as a wait that never ends. */
const BRIEF = { callTimeoutMs: 1500 };
const fixture = (kind) => join(root, 'fixtures', `plugin-${kind}`);
const OAI = { mock: 'oai' };

/** Kind, scenario, the fault that breaks it, and what the verdict must say. */
const BROKEN = [
  ['provider', 'streaming-short', 'canned', 'never ran a mock'],
  ['provider', 'streaming-short', 'buffers', '3 chunks came as one output'],
  ['provider', 'streaming-short', 'changes-session', 'several session ids'],
  ['provider', 'streaming-short', 'exit-code', 'exit_code is 1'],
  ['provider', 'streaming-medium', 'drops-chunk', 'Chunk 2 of 40, "word1 ", was due'],
  ['provider', 'streaming-medium', 'drops-env', 'played streaming-short'],
  ['provider', 'streaming-long', 'doubles-chunk', 'Chunk 3 of 300'],
  ['provider', 'tool-call-single', 'drops-arguments', 'Tool call 1 is "shell" with {}'],
  ['provider', 'tool-call-parallel', 'wrong-result', 'Tool result 1 is "ok"'],
  ['provider', 'tool-call-single-oai', 'invents-result', '0 tool results, but the plugin sent 1', OAI],
  ['provider', 'tool-call-parallel-oai', 'drops-arguments', 'Tool call 1', OAI],
  ['provider', 'error-recovery', 'chokes', 'error -32603'],
  ['provider', 'resume-session', 'forgets-session', 'did not reach the tool'],
  ['provider', 'cancellation', 'ignores-cancel', 'ordinary result'],
  ['provider', 'cancellation', 'cannot-cancel', 'cannot cancel'],
  ['provider', 'cancellation', 'fatal-error', 'fatal error before agent/cancel'],
  ['provider', 'cancellation', 'leaves-tool', 'played its stream to the end'],
  ['provider', 'cancellation', 'leaves-tool', /still open|to the end/, { ...OAI, callTimeoutMs: 4000 }],
  ['provider', 'cancellation', 'daemon', /Still running.*sleep 600/, { callTimeoutMs: 4000 }],
  ['provider', 'spec-plugin-kind', 'wrong-kind', 'plugin_kind is "custom"'],
  ['subject', 'handshake', 'wrong-kind', 'not "subject_backend"'],
  ['subject', 'advertise-kinds', 'no-kinds', 'subject_kinds is empty'],
  ['subject', 'subject-list', 'null-list', 'malformed'],
  ['subject', 'subject-list', 'missing-field', 'missing field'],
  ['subject', 'subject-crud-round-trip', 'wrong-content', 'gave the title "Another"'],
  ['subject', 'subject-crud-round-trip', 'forgets-update', 'gave the status "ready"'],
  ['subject', 'subject-crud-round-trip', 'keeps-deleted', 'After subject/delete'],
  ['subject', 'subject-watch-stream', 'watch-unsupported', 'advertised, but refused'],
  ['subject', 'subject-watch-stream', 'silent-watch', 'No subject/changed', BRIEF],
  ['subject', 'spec-manifest', 'no-manifest', 'no single JSON object'],
  ['subject', 'spec-protocol-version', 'protocol-2', '"2.0.0"'],
  ['subject', 'spec-ping', 'no-ping', '-32601'],
  ['subject', 'spec-shutdown-exit', 'ignores-exit', 'still runs', BRIEF],
  ['subject', 'spec-advertised-methods', 'ghost-method', 'ghost/walk'],
  ['transport', 'handshake', 'wrong-kind', 'not "transport_backend"'],
  ['transport', 'start-shutdown', 'shutdown-fails', 'cannot shut down'],
  ['transport', 'start-shutdown', 'stays-open', 'still accepts', BRIEF],
  ['transport', 'schema-health', 'bad-schema', 'kinds'],
  ['transport', 'schema-health', 'bad-health', 'health/check is malformed'],
  ['transport', 'serve-and-accept', 'wrong-address', 'bound_addr is "127.0.0.1:1"'],
  ['transport', 'serve-and-accept', 'never-listens', 'Nothing accepts', BRIEF],
  ['trigger', 'handshake', 'wrong-kind', 'not "trigger_backend"'],
  ['trigger', 'watch-fires-event', 'deaf', 'followed the stimulus', BRIEF],
  ['trigger', 'watch-fires-event', 'broken-stream', 'upstream closed'],
  ['trigger', 'event-payload-shape', 'wrapped-event', 'wrapped'],
  ['trigger', 'event-payload-shape', 'no-event-id', 'event_id'],
  ['trigger', 'spec-optional-methods', 'optional-unknown', 'trigger/ack'],
  ['log-storage', 'handshake', 'wrong-kind', 'not "log_storage_backend"'],
  ['log-storage', 'schema-health', 'lying-schema', 'supports_tail is false'],
  ['log-storage', 'store-query-round-trip', 'loses-entries', 'does not return the stored entry'],
  ['log-storage', 'store-query-round-trip', 'garbles', 'gave the message "???"'],
  ['log-storage', 'store-query-round-trip', 'ignores-filters', 'claims by_level'],
  ['log-storage', 'tail-replay', 'garbles', 'gave the message "???"'],
  ['log-storage', 'tail-replay', 'wrong-stream-id', 'No log_storage/event', BRIEF],
];

describe('the plugin battery', function () {
  this.timeout(180_000);
  let backend;
  before(async () => {
    backend = await localBackend(settings);
  });

  const cellOf = (testCase) => runCell(testCase, { outDir: folder(), signal: new AbortController().signal });
  async function checksOf(kind, { env, yaml, ...options } = {}) {
    const config =
      yaml &&
      join(folder({ 'c.yaml': `plugin: ${join(root, `assets/battery/plugins/${kind}.js`)}\n${yaml}` }), 'c.yaml');
    const plugin = await loadPlugin(fixture(kind), { env, config });
    const testCase = conformanceCase(plugin, backend, { callTimeoutMs: PATIENT_MS, jobs: 2, rerun: [], ...options });
    return (await cellOf(testCase)).checks;
  }
  const notPassed = (checks) =>
    checks.filter(({ status }) => status !== 'pass').map(({ id, status }) => `${status} ${id}`);

  describe('on sound plugins', () => {
    const ownTools = ['skip tool-call-parallel-oai', 'skip tool-call-single-oai', 'skip spec-optional-methods'];
    const cases = [
      ...['claude', 'codex', 'gemini', 'opencode'].map((mock) => ['provider', mock, ownTools]),
      ['provider', 'oai', ['skip resume-session', 'skip tool-call-parallel', 'skip tool-call-single']],
      ['trigger', undefined, []],
      ...['subject', 'transport', 'log-storage'].map((kind) => [kind, undefined, ['skip spec-optional-methods']]),
    ];
    for (const [kind, mock, skipped] of cases) {
      it(`passes a ${kind}${mock ? ` on the ${mock} mock` : ''}, strictly`, async () => {
        const checks = await checksOf(kind, { mock, strict: true });
        expect(checks.map(({ id }) => id)).to.eql(scenariosOf(kind).map(({ name }) => name));
        expect(notPassed(checks), JSON.stringify(checks)).to.eql(skipped);
      });
    }
  });

  describe('on broken plugins', () => {
    it('has a fault for each of the 26 scenarios and each further one', () => {
      const key = (kind, name) => (name.startsWith('spec-') ? name : `${kind} ${name}`);
      const all = new Set(Object.keys(KINDS).flatMap((kind) => scenariosOf(kind).map(({ name }) => key(kind, name))));
      expect([...all].filter((name) => !name.startsWith('spec-'))).to.have.length(26);
      expect(new Set(BROKEN.map(([kind, name]) => key(kind, name)))).to.eql(all);
    });

    for (const [kind, scenario, fault, said, options] of BROKEN) {
      it(`fails ${kind} ${scenario}: ${fault}`, async () => {
        const [check] = await checksOf(kind, {
          kind,
          only: [scenario],
          strict: true,
          env: { FAULT: fault },
          ...options,
        });
        expect(check).to.include({ id: scenario, status: 'fail' });
        expect(check.message)[typeof said === 'string' ? 'contain' : 'match'](said);
      });
    }

    it('fails a provider that uses another mock than the one required', async () => {
      const [check] = await checksOf('provider', { mock: 'codex', env: { TOOL: 'claude' }, only: ['streaming-short'] });
      expect(check).to.include({ status: 'fail', message: 'The plugin ran the claude mock, not the codex one.' });
    });
  });

  describe('on unruly plugins', () => {
    const cases = [
      ['crash', 'fail', 'exited with code 3', 'sample crash'],
      ['hang', 'fail', 'did not answer within 1.5 s', '', BRIEF],
      ['junk', 'fail', 'other than JSON-RPC: "Starting up..."', ''],
      ['babbles', 'fail', 'past the limits', ''],
      ['flood', 'pass', 'Relayed 3 chunks', ''],
      ['flood,crash', 'fail', 'exited with code 3', 'chatter'],
    ];
    for (const [fault, status, said, stderr, options] of cases) {
      it(`gives a verdict and leaves no process: ${fault}`, async () => {
        // Without namespaces, so that a process which got away would be seen.
        const bare = await localBackend(settings, 'none');
        const name = randomUUID();
        const plugin = await loadPlugin(fixture('provider'), {
          args: [name],
          env: { FAULT: `daemon,${fault}`, DAEMON_NAME: name },
        });
        const only = ['streaming-short'];
        const { checks } = await cellOf(
          conformanceCase(plugin, bare, { only, callTimeoutMs: PATIENT_MS, rerun: [], ...options }),
        );
        expect(checks[0].status).to.equal(status);
        expect(checks[0].message).to.contain(said);
        expect(checks[0].evidence.find(({ kind }) => kind === 'stderr')?.text ?? '').to.contain(stderr);
        expect((await execa('ps', ['-Aww', '-o', 'command'])).stdout).not.to.contain(name);
      });
    }
  });

  describe('settings and stimuli', () => {
    const only = ['watch-fires-event', 'event-payload-shape'];

    it('skips for a variable that the manifest requires, and runs once it is given', async () => {
      const [without] = await checksOf('trigger', { only, env: { FAULT: 'needs-token' } });
      expect(without.status).to.equal('skip');
      expect(without.message).to.contain('SAMPLE_TOKEN');
      expect(notPassed(await checksOf('trigger', { only, env: { FAULT: 'needs-token', SAMPLE_TOKEN: 'x' } }))).to.eql(
        [],
      );
    });

    for (const [name, yaml] of Object.entries({
      'a file': 'env: { INBOX: "${dir}" }\nstimulus: { file: { path: new.txt, content: hi }, expect: new.txt }',
      'a command': 'env: { INBOX: "${dir}" }\nstimulus: { command: [touch, made.txt], expect: made.txt }',
      'its own, before the acknowledgement': 'config: { greeting: hi }',
    })) {
      it(`sees the event of ${name}`, async () => {
        const checks = await checksOf('trigger', { only, yaml });
        expect(checks.map(({ status }) => status)).to.eql(['pass', 'pass']);
      });
    }

    it('says why a stimulus was refused', async () => {
      const [check] = await checksOf('trigger', { only, env: { WEBHOOK_SECRET: 'another' } });
      expect(check).to.include({ status: 'fail', message: 'The stimulus POST /webhook was answered with HTTP 401.' });
    });

    it('skips a quiet trigger, and fails one that dies after acknowledging', async () => {
      const quiet = await checksOf('trigger', { only, yaml: '#', ...BRIEF });
      expect(notPassed(quiet)).to.eql(['skip watch-fires-event', 'skip event-payload-shape']);
      const dead = await checksOf('trigger', { only, yaml: 'env: { FAULT: dies-watching }' });
      expect(notPassed(dead)).to.eql(['fail watch-fires-event', 'skip event-payload-shape']);
    });

    it('accepts a write-only log sink', async () => {
      const checks = await checksOf('log-storage', { env: { WRITE_ONLY: '1' }, strict: true });
      expect(notPassed(checks)).to.eql(['skip store-query-round-trip', 'skip tail-replay']);
    });
  });

  it("runs a fixture with its framework's mock", async () => {
    expect(isPluginFixture(fixture('provider'))).to.equal(true);
    expect(isPluginFixture(folder())).to.equal(false);
    const [testCase] = await pluginFixtureCases(fixture('provider'), 'gemini-cli', backend);
    const { framework, checks } = await cellOf(testCase);
    expect(framework).to.equal('gemini-cli');
    expect(checks.find(({ id }) => id === 'streaming-long').message).to.equal('Relayed 300 chunks of the gemini mock.');
  });
});
