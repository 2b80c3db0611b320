import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { crosslab, folder, reportOf } from '../../support/cli.ts';
import { needDocker } from '../../support/needs.ts';
import { checkOf, everythingSaid, FAULTY, findings, listening, subject } from './support.ts';

describe('crosslab probe', function () {
  this.timeout(180_000);

  describe('with a command', () => {
    it("runs it in the user's folder and environment, and makes a call once", async () => {
      const cwd = subject({});
      const env = { WHO: 'Ada', CALL_LOG: 'calls.txt' };
      const { report, exitCode } = await reportOf(['probe', '--call', 'erase', '--', 'node', 'faulty.mjs'], {
        cwd,
        env,
      });
      const [cell] = report.cells;
      expect(exitCode).to.equal(0);
      expect(cell.notes).to.include(`erase returned: Erased ${realpathSync(cwd)} for Ada.`);
      expect(cell.rerun).to.equal('crosslab probe --call erase -- node faulty.mjs');
      expect(readFileSync(join(cwd, 'calls.txt'), 'utf8').match(/erase|count|echo/g)).to.eql(['erase']);
    });

    it('calls unasked only a read-only tool without parameters', async () => {
      const cwd = folder();
      await reportOf(['probe', '--', 'node', FAULTY], { cwd, env: { CALL_LOG: 'calls.txt' } });
      expect(readFileSync(join(cwd, 'calls.txt'), 'utf8').match(/erase|count|echo/g)).to.eql(['count', 'count']);
    });

    for (const kind of ['local', 'docker']) {
      it(`runs it in a copy of the folder, without the user's variables, under --sandbox ${kind}`, async function () {
        if (kind === 'docker') await needDocker(this);
        const cwd = realpathSync(subject({}));
        const command = [
          'probe',
          '--sandbox',
          kind,
          '--call',
          'erase',
          '--',
          'env',
          'CALL_LOG=calls.txt',
          'node',
          join(cwd, 'faulty.mjs'),
        ];
        const { report } = await reportOf(command, { cwd, env: { WHO: 'Ada' } });
        expect(findings(report.cells[0])).to.eql([]);
        expect(report.cells[0].sandbox.kind).to.equal(kind);
        expect(report.cells[0].notes.join()).to.match(/workspace for undefined/);
        expect(existsSync(join(cwd, 'calls.txt'))).to.equal(false);
      });
    }

    it('fails a call that returns an error, and cannot test a tool or a program that is not there', async () => {
      const failed = await reportOf(['probe', '--call', 'echo', '--', 'node', FAULTY]);
      expect([failed.exitCode, ...findings(failed.report.cells[0])]).to.eql([1, 'fail result echo']);
      const misspelt = await reportOf(['probe', '--call', 'ecko', '--', 'node', FAULTY]);
      expect([misspelt.exitCode, ...findings(misspelt.report.cells[0])]).to.eql([2, 'error result ecko']);
      expect(misspelt.stdout).to.include('Did you mean "echo"?');
      const missing = await reportOf(['probe', '--', 'no-such-program']);
      expect([missing.exitCode, checkOf(missing.report.cells[0], 'starts').cause]).to.eql([2, 'runtime-missing']);
    });

    it('keeps keys in its arguments and environment out of the reports', async () => {
      const command = ['probe', '--', 'node', FAULTY, 'leak', '--api-key', 'dummy-argument-value'];
      const said = everythingSaid(await reportOf(command, { env: { SHOP_API_KEY: 'dummy-variable-value' } }));
      expect(said).to.include('Bad key *** or ***').and.not.to.include('dummy-');
    });
  });

  describe('with a URL', () => {
    let server;
    const probe = (path, ...flags) => reportOf(['probe', server.origin + path, ...flags]);
    before(async () => {
      server = await listening(FAULTY, 'bad-header', 'http');
    });
    after(() => server.stop());

    it('sends --header, and keeps its value and the query out of the reports', async () => {
      const good = await probe('/private?key=dummy-query', '--header', 'Authorization: Bearer open-sesame');
      expect(findings(good.report.cells[0])).to.eql(['fail schema mirrored']);
      expect(everythingSaid(good))
        .to.include('Authorization: ***')
        .and.not.to.match(/open-sesame|dummy-query/);

      const bad = await probe('/private', '--header', 'Authorization: Bearer stale-token');
      expect([bad.exitCode, checkOf(bad.report.cells[0], 'starts').cause]).to.eql([2, 'unauthorized']);
      expect(everythingSaid(bad)).to.include('Unknown token ***').and.not.to.include('stale-token');
    });

    it('follows a redirect within the origin only, and gives a verdict on what is no MCP endpoint', async () => {
      const paths = ['moved', 'elsewhere', 'page', 'endless'];
      const dir = subject(Object.fromEntries(paths.map((name) => [name, { url: `${server.origin}/${name}` }])));
      const { report } = await reportOf(['probe', dir]);
      const starts = (name) =>
        checkOf(
          report.cells.find(({ id }) => id.endsWith(name)),
          'starts',
        );
      expect(paths.map((name) => starts(name).status)).to.eql(['pass', 'fail', 'fail', 'fail']);
      expect(starts('elsewhere').message).to.include('another origin');
      expect(starts('page').message).to.include('text/html');
      expect(starts('endless').message).to.include('32 MB');
    });

    it('gives a verdict on a server that never answers', async () => {
      const { report } = await probe('/hang', '--timeout', '4');
      expect(findings(report.cells[0])).to.eql(['fail starts']);
    });
  });

  describe('with a subject', () => {
    it('expands placeholders, and takes calls, variables and expected failures from crosslab.yaml', async () => {
      const config = {
        env: { GUEST: 'Grace' },
        calls: [
          { tool: 'shop/erase', expect: 'for Grace' },
          { tool: 'echo', args: { text: 'hi' }, expect: 'bye' },
        ],
        expectedFailures: [
          { check: 'stdout', reason: 'The banner stays.' },
          { check: 'advertised', reason: 'This is for another command.' },
        ],
      };
      const shop = {
        command: 'node',
        args: ['${CLAUDE_PLUGIN_ROOT}/faulty.mjs', '${FAULT:-banner}'],
        env: { WHO: '${GUEST}' },
      };
      const { report } = await reportOf(['probe', subject({ shop }, { 'crosslab.yaml': JSON.stringify(config) })]);
      const [cell] = report.cells;
      expect(findings(cell)).to.eql(['fail stdout', 'fail result echo']);
      expect(checkOf(cell, 'stdout')).to.include({ part: 'server:shop', expected: 'The banner stays.' });
      expect(cell.rerun).to.match(/ --server shop$/);
    });
  });

  it('refuses bad usage with a message and exit code 2', async () => {
    const two = subject({ a: { command: 'node' }, b: { command: 'node' } });
    const cases = [
      [[], 'nothing to probe'],
      [['node', 'server.js'], 'a command after --'],
      [['--'], 'no command'],
      [['--args', '{}', '--', 'node'], 'No tool is named'],
      [['--call', 'x', '--args', '{a}', '--', 'node'], '--args is not usable JSON'],
      [['--header', 'Bearer dummy-token', 'http://127.0.0.1:1/'], '--header number 1'],
      [['hello-skill'], 'declares no MCP server'],
      [[two, '--call', 'x'], 'Add --server'],
      [[two, '--server', 'c'], 'no server named "c"'],
    ];
    for (const [args, words] of cases) {
      const { exitCode, stderr } = await crosslab(['probe', ...args]);
      expect(stderr)
        .to.include(words)
        .and.not.to.match(/dummy-token|\n\s+at /);
      expect(exitCode).to.equal(2);
    }
  });
});
