// What crosslab does on systems that its tests cannot run on. Each test passes the system in.
import { chmodSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { findFramework, realFrameworks } from '../../src/agents/registry.ts';
import { loadDriver, pinOf } from '../../src/agents/target.ts';
import { readTree } from '../../src/capability/read-tree.ts';
import { connectEngine } from '../../src/sandbox/engine.ts';
import { localBackend } from '../../src/sandbox/local.ts';
import { windowsCommand } from '../../src/sandbox/windows-command.ts';
import { certify } from '../../src/util/certificate.ts';
import { folder } from '../support/cli.ts';
import { settings } from '../support/needs.ts';
import { listen } from '../support/upstream.ts';

describe('on macOS and on Arm', () => {
  it("each pin's lock has the package of each of its programs", async () => {
    for (const { id, dir } of await realFrameworks()) {
      const [{ crosslab }, { packages }] = ['package.json', 'package-lock.json'].map((name) =>
        JSON.parse(readFileSync(join(dir, name), 'utf8')),
      );
      for (const system of ['darwin-arm64', 'darwin-x64', 'linux-arm64', 'linux-x64']) {
        for (const path of Object.values(crosslab.bin)) {
          const [name] = /^(@[^/]+\/)?[^/]+/.exec(path.replace('{os}-{arch}', system));
          expect(packages, `${id} on ${system}`).to.have.property(`node_modules/${name}`);
        }
      }
    }
  });
});

describe('on Windows', () => {
  const files = [
    'C:\\Program Files\\nodejs\\npx.cmd',
    'C:\\Program Files\\nodejs\\npx',
    'C:\\Program Files\\nodejs\\node.exe',
    'C:\\work\\run.bat',
  ];
  const place = { cwd: 'C:\\work', env: { Path: 'C:\\Windows;"C:\\Program Files\\nodejs"', ComSpec: 'C:\\cmd.exe' } };
  const command = (...argv) => windowsCommand(argv, place, (path) => files.includes(path));

  it('a batch file is started through cmd.exe, and any other program as it is', () => {
    const line = '"C:\\Program^ Files\\nodejs\\npx.cmd ^^^"-y^^^""';
    expect(command('npx', '-y')).to.eql({ argv: ['C:\\cmd.exe', '/d', '/s', '/c', line], verbatim: true });
    expect(command('./run').argv.at(-1)).to.equal('"C:\\work\\run.bat"');
    for (const argv of [['node', 'a & b'], ['missing']]) expect(command(...argv)).to.eql({ argv });
  });

  it("a batch file's arguments stay text", () => {
    const unescaped = (text) => {
      expect(text.replace(/\^./g, '')).not.to.match(/["&|<>%]/);
      return text.replace(/\^(.)/g, '$1');
    };
    const sent = (arg) =>
      unescaped(unescaped(command('./run.bat', arg).argv.at(-1).slice('"C:\\work\\run.bat '.length, -1)));
    expect(['a & calc', '%PATH%', 'say "hi"', 'C:\\dir\\', '\\"', ''].map(sent)).to.eql([
      '"a & calc"',
      '"%PATH%"',
      '"say \\"hi\\""',
      '"C:\\dir\\\\"',
      '"\\\\\\""',
      '""',
    ]);
    expect(() => command('npx', 'a\nb')).to.throw(/line break/);
  });

  it('a file is executable if it is committed so, or is new and starts with #!', async () => {
    const script = '#!/bin/sh\n';
    const cwd = folder({ 'p/yes.sh': 'true', 'p/no.sh': script, 'p/new.sh': script, 'p/new.md': '' });
    await execa({ cwd })`git init -q`;
    await execa({ cwd })`git add p/yes.sh p/no.sh`;
    await execa({ cwd })`git update-index --chmod=+x p/yes.sh`;
    const modes = readTree(join(cwd, 'p'), 'p', undefined, 'win32').files.map(
      ({ path, mode }) => `${path} ${mode.toString(8)}`,
    );
    expect(modes).to.eql(['new.md 644', 'new.sh 755', 'no.sh 644', 'yes.sh 755']);
  });

  it('the local sandbox says that agents need Docker or WSL', async () => {
    const backend = await localBackend({ ...settings, platform: 'win32' }, 'none');
    expect((await backend.refuses(pinOf(await findFramework('codex')))).hint).to.match(/Docker.*WSL/);
  });

  it("OpenCode is given a plugin's path in the sandbox", async () => {
    const { plugins } = await loadDriver(await findFramework('opencode'));
    const { settings } = plugins.install({ manifest: '/lab/my subject/a\\b.js', scope: 'user' }, { home: '/h' });
    expect(settings[0].value).to.eql(['file:///lab/my%20subject/a%5Cb.js']);
  });
});

describe('a Docker engine', () => {
  const version = (fields) => (_, response) => response.end(JSON.stringify({ Version: '1.2', Os: 'linux', ...fields }));
  const open = [];
  const serving = async (server) => {
    open.push(await listen(server));
    return new URL(open.at(-1).url).port;
  };
  afterEach(() => {
    for (const server of open.splice(0)) server.close();
  });

  /** Connects with these programs, which are scripts for Node, as the only ones on the PATH. */
  function connectWith(programs, context) {
    const all = { ...programs, docker: `console.log(${JSON.stringify(JSON.stringify(context))})` };
    const dir = folder(
      Object.fromEntries(Object.entries(all).map(([name, text]) => [name, `#!${process.execPath}\n${text}`])),
    );
    for (const name of Object.keys(all)) chmodSync(join(dir, name), 0o755);
    return connectEngine({ hostEnv: { PATH: dir } });
  }

  it('for Windows containers is refused', async () => {
    const port = await serving(createServer(version({ Os: 'windows' })));
    const error = await connectEngine({ hostEnv: { DOCKER_HOST: `tcp://127.0.0.1:${port}` } }).catch((it) => it);
    expect(error).to.include({ hint: 'Switch it to Linux containers.' });
  });

  if (process.platform === 'win32') return;

  it("in a context over TLS is reached with that context's certificates", async () => {
    const [server, client] = await Promise.all([certify(['localhost']), certify(['client'])]);
    let presented;
    const secure = createSecureServer(
      { ...server, requestCert: true, rejectUnauthorized: false },
      (request, response) => {
        presented = request.socket.getPeerCertificate().subjectaltname;
        version()(request, response);
      },
    );
    const Endpoints = { docker: { Host: `tcp://localhost:${await serving(secure)}` } };
    const contextWith = (ca) => ({
      Endpoints,
      TLSMaterial: { docker: ['ca.pem'] },
      Storage: {
        TLSPath: folder({ 'docker/ca.pem': ca, 'docker/cert.pem': client.cert, 'docker/key.pem': client.key }),
      },
    });
    expect([(await connectWith({}, contextWith(server.authority))).version, presented]).to.eql(['1.2', 'DNS:client']);
    expect((await connectWith({}, contextWith(client.authority)).catch((it) => it)).message).to.match(/certificate/);
  });

  it("in a context over SSH is reached through the user's own ssh", async () => {
    const port = await serving(createServer(version()));
    const ssh = `if (process.argv.slice(2).join(' ') !== '-l me -p 2222 -T -- builder docker system dial-stdio') { console.error('Permission denied'); process.exit(255); }
      process.stdin.pipe(require('node:net').connect(${port}, '127.0.0.1')).pipe(process.stdout);`;
    const at = (Host) => connectWith({ ssh }, { Endpoints: { docker: { Host } } });
    expect((await at('ssh://me@builder:2222')).version).to.equal('1.2');
    expect((await at('ssh://you@builder').catch((it) => it)).message).to.match(
      /ssh exited with 255: Permission denied/,
    );
  });
});
