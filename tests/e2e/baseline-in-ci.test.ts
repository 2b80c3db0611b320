import { chmodSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { execa } from 'execa';
import { parse } from 'yaml';
import { crosslab, folder, root } from '../support/cli.ts';
import { actionRunner } from './action.ts';

const skill = (name) => `---\nname: ${name}\ndescription: Reads ${name} files.\n---\nRead it.\n`;

/** Answers as GitHub would, from files beside it. Like the workflows under test, it needs jq. */
const GH = `#!/bin/bash
cd "$(dirname "$0")"
[[ -f artifacts.json ]] || exit 1
case "$*" in
  "run download"*) echo "$3" > downloaded; cp -r report "\${@: -1}" ;;
  *artifacts*name=crosslab-report*) jq -r "\${@: -1}" artifacts.json ;;
  *) jq -r "\${@: -1}" <<< '{ "default_branch": "trunk" }' ;;
esac
`;

describe("the action, with the default branch's report as its baseline", () => {
  const artifact = (id, run = {}, expired = false) => ({
    expired,
    workflow_run: { id, head_branch: 'trunk', repository_id: 1, head_repository_id: 1, ...run },
  });

  async function job(artifacts) {
    const bin = folder({ gh: GH, ...(artifacts && { 'artifacts.json': JSON.stringify({ artifacts }) }) });
    chmodSync(join(bin, 'gh'), 0o755);
    const cwd = folder({ 'skills/pdf/SKILL.md': skill('pdf'), 'skills/csv/SKILL.md': skill('csv') });
    await crosslab(['run', '.', '--framework', 'cursor', '--sandbox', 'local', '--out', join(bin, 'report')], { cwd });
    rmSync(join(cwd, 'skills/csv'), { recursive: true });
    const github = { GITHUB_REPOSITORY: 'a/b', GITHUB_RUN_ID: '500', GITHUB_SERVER_URL: 'https://localhost' };
    const inputs = { baseline: 'default-branch', framework: 'cursor', sandbox: 'local' };
    const step = actionRunner(root, cwd, inputs, { PATH: `${bin}:${process.env.PATH}`, ...github });
    await step('setup');
    return { step, bin };
  }

  it('takes the newest that is not expired, of another branch, of a fork or of this run', async () => {
    const others = [
      artifact(200, {}, true),
      artifact(300, { head_branch: 'x' }),
      artifact(400, { head_repository_id: 2 }),
    ];
    const { step, bin } = await job([artifact(99), artifact(100), ...others, artifact(500)]);
    expect((await step('baseline')).exitCode).to.equal(0);
    expect(readFileSync(join(bin, 'downloaded'), 'utf8')).to.equal('100\n');
    const { exitCode, summary } = await step('run');
    expect(exitCode).to.equal(1);
    expect(summary).to.include('crosslab: Worse').and.include('skill:csv');
  });

  it('warns and runs without one if there is none, and fails if GitHub refuses', async () => {
    const { step } = await job([]);
    expect((await step('baseline')).stdout).to.include('::warning');
    expect((await step('run')).summary).to.include('crosslab: Passed');
    const refused = await (await job(undefined)).step('baseline');
    expect(refused.exitCode).to.equal(2);
    expect(refused.stdout).to.include('actions: read');
  });
});

describe('the weekly workflow', () => {
  const FAKE = `const args = process.argv.slice(2).join(' ');
if (args.startsWith('bisect . --framework codex --good 1.0.0 --bad 1.5.0')) console.log('{"good":"1.2.0","bad":"1.3.0"}');
process.exitCode = 1;`;

  it('goes on after old failures, is red for new ones, and bisects between the versions that ran', async () => {
    const comparison = { versions: [{ before: '1.0.0', after: '1.5.0' }] };
    const temp = folder({ 'crosslab/newest/report.json': JSON.stringify({ comparison }), 'fake.cjs': FAKE });
    const cwd = folder({ 'SKILL.md': skill('pdf') });
    await crosslab(['init', '--weekly', '--framework', 'codex'], { cwd });
    const { steps, env } = parse(readFileSync(join(cwd, '.github/workflows/crosslab-weekly.yml'), 'utf8')).jobs.newest;
    const [output, summary] = [join(temp, 'output'), join(temp, 'summary')];
    const given = {
      ...{ ...env, CROSSLAB: join(temp, 'fake.cjs'), AGENT: 'codex', PINNED: 'codex', GOOD: '1.0.0', BAD: '1.5.0' },
      ...{ RUNNER_TEMP: temp, GITHUB_OUTPUT: output, GITHUB_STEP_SUMMARY: summary },
    };
    const run = async (step) =>
      (await execa('bash', ['-eo', 'pipefail', '-c', step.run], { cwd, env: given, reject: false })).exitCode;
    const [pinned, newest, bisect] = steps.filter(({ name }) => name);
    expect([await run(pinned), await run(newest), await run(bisect)]).to.eql([0, 1, 0]);
    expect(readFileSync(output, 'utf8')).to.equal('good=1.0.0\nbad=1.5.0\n');
    expect(readFileSync(summary, 'utf8')).to.include('1.2.0, and the first bad one 1.3.0');

    writeFileSync(given.CROSSLAB, 'process.exitCode = 2');
    expect([await run(pinned), await run(newest), await run(bisect)]).to.eql([1, 2, 2]);
  });
});
