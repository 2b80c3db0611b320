// The baseline of the `run` benchmark: the agent processes of `run hello-skill`, with no lab around them.
// It is started inside one sandbox, lays out all homes first, and prints the milliseconds that the agents then take.
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import pLimit from 'p-limit';
import { quickStart } from '../src/agents/quick-start.ts';
import { findFramework } from '../src/agents/registry.ts';
import { loadDriver } from '../src/agents/target.ts';
import { resolvePlace } from '../src/install/client-schema.ts';
import { ScriptedModel } from '../src/lab/conversation/scripted-model.ts';
import { dialects } from '../src/model/dialects/index.ts';
import { modelServer, type ServedTurn } from '../src/model/server.ts';
import { packageRoot } from '../src/util/package.ts';

export interface BareAgent {
  id: string;
  agentDir: string;
  warmDir: string | undefined;
}

/** Returns what runs the agent twice: to use the skill, and then without it. */
async function layOut({ id, agentDir, warmDir }: BareAgent) {
  const framework = await findFramework(id);
  const driver = await loadDriver(framework);
  const [home = '', project = '', tmp = ''] = ['home', 'project', 'tmp'].map((name) => mkdtempSync(`/tmp/${name}-`));
  let turn: ServedTurn | undefined;
  const server = modelServer(dialects[driver.dialect], () => turn);
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const modelUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const PATH = `${agentDir}/bin:${dirname(process.execPath)}:/usr/bin:/bin`;
  const context = { home, project, path: PATH, agentDir, modelUrl, model: undefined };
  const { env: own, files = {} } = driver.setup(context);
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
  const skill = `${resolvePlace(framework.skills, 'user', { home, project, platform: process.platform })}/hello-skill`;
  cpSync(join(packageRoot, 'fixtures/hello-skill'), skill, { recursive: true });

  const start = quickStart(driver, process.execPath, warmDir);
  const env = { HOME: home, TMPDIR: tmp, PATH, LANG: 'C.UTF-8', SHELL: '/bin/bash', ...own, ...start.env };
  const options = { cwd: project, env, extendEnv: false, stdin: 'ignore' } as const;
  await execa('git', ['init', '--quiet'], options);
  const [program, ...rest] = driver.launch({ ...context, prompt: 'Hello.', servers: [], plugins: [] });
  const [file = '', ...args] = [...start.argv, `${agentDir}/bin/${program}`, ...rest];

  return async () => {
    for (const installed of [true, false]) {
      let offered = false;
      const model = new ScriptedModel(driver, async (actions) => {
        const skills = actions.skills().filter(({ name }) => name === 'hello-skill');
        offered = (await actions.useSkills(skills)).length > 0;
        return undefined;
      });
      turn = { model, maxRequests: 100, requests: [], onError: console.error };
      await execa(file, args, options);
      if (offered !== installed) throw new Error(`${id} did not do what it does in a cell.`);
      rmSync(skill, { recursive: true, force: true });
    }
  };
}

const agents = await Promise.all((JSON.parse(process.argv[2] ?? '') as BareAgent[]).map(layOut));
const started = performance.now();
await pLimit(Math.min(availableParallelism(), 8)).map(agents, (run) => run());
console.log(`${performance.now() - started}`);
