/** The workflow that tries each agent's newest version, and finds the release in which something got worse. */
import { stringify } from 'yaml';
import { findFramework } from '../../agents/registry.ts';
import { LabError } from '../../contract/errors.ts';
import { groupBy } from '../../util/lists.ts';
import type { Project } from './project.ts';
import { installSteps } from './templates.ts';

/** What fails in the pinned version is the other workflow's to tell, so this run writes no summary and no annotation. */
const PINNED = `env -u GITHUB_ACTIONS -u GITHUB_STEP_SUMMARY \\
  node "$CROSSLAB" run "$SUBJECT" --framework "$PINNED" --out "$RUNNER_TEMP/crosslab/pinned" || [[ $? == 1 ]]
`;

const NEWEST = `status=0
node "$CROSSLAB" run "$SUBJECT" --framework "$AGENT@latest" \\
  --baseline "$RUNNER_TEMP/crosslab/pinned" --out "$RUNNER_TEMP/crosslab/newest" || status=$?
if [[ $status == 1 ]]; then
  # With the same version on both sides there is nothing to bisect.
  jq -r '.comparison.versions[0] // empty | "good=\\(.before)", "bad=\\(.after)"' \\
    "$RUNNER_TEMP/crosslab/newest/report.json" >> "$GITHUB_OUTPUT"
fi
exit "$status"
`;

const BISECT = `status=0
found=$(node "$CROSSLAB" bisect "$SUBJECT" --framework "$AGENT" --good "$GOOD" --bad "$BAD" \\
  --out "$RUNNER_TEMP/crosslab/bisect" --json) || status=$?
line=$(jq -r 'select(.good and .bad) | "### \\(env.AGENT): the last good release is \\(.good), and the first bad one \\(.bad)"' \\
  <<< "$found")
[[ -n $line ]] || exit "$((status > 0 ? status : 2))"
echo "$line" | tee -a "$GITHUB_STEP_SUMMARY"
`;

/** `frameworks` are ids, each with an optional version. */
export async function weeklyText({ subject, install }: Project, frameworks: string[]): Promise<string> {
  const include = [];
  for (const specs of groupBy(frameworks, (spec) => spec.replace(/@.*/s, ''))) {
    const { id, real } = await findFramework(specs[0]);
    if (real) include.push({ agent: id, pinned: specs.find((spec) => /^[\w-]+(@\d[\w.+-]*)?$/.test(spec)) ?? id });
  }
  if (include.length === 0) {
    throw new LabError(
      '--weekly needs a real agent, and these frameworks are config-only.',
      '`crosslab frameworks` shows the real ones.',
    );
  }
  const steps = [
    ...installSteps(install),
    { name: 'Run the pinned version', run: PINNED },
    { name: 'Run the newest version', id: 'newest', run: NEWEST },
    {
      name: 'Find the release that made it worse',
      if: "${{ !cancelled() && steps.newest.outputs.good != '' }}",
      env: { GOOD: '${{ steps.newest.outputs.good }}', BAD: '${{ steps.newest.outputs.bad }}' },
      run: BISECT,
    },
    {
      if: '${{ !cancelled() }}',
      uses: 'actions/upload-artifact@v7',
      with: { name: 'crosslab-weekly-${{ matrix.agent }}', path: '${{ runner.temp }}/crosslab' },
    },
  ];
  const job = {
    strategy: { 'fail-fast': false, matrix: { include } },
    'runs-on': 'ubuntu-latest',
    'timeout-minutes': 90,
    defaults: { run: { shell: 'bash' } },
    env: {
      CROSSLAB: `./${install.crosslab}/dist/src/cli/main.js`,
      SUBJECT: subject === '.' ? '.' : `./${subject}`,
      AGENT: '${{ matrix.agent }}',
      PINNED: '${{ matrix.pinned }}',
    },
    steps,
  };
  const workflow = {
    name: 'crosslab on the newest agents',
    on: { schedule: [{ cron: '23 5 * * 1' }], workflow_dispatch: null },
    permissions: { contents: 'read' },
    jobs: { newest: job },
  };
  const comment = "# A job is red when an agent's newest version is worse for this repository than the pinned one.";
  return `${comment}\n${stringify(workflow, { nullStr: '', lineWidth: 0 })}`;
}
