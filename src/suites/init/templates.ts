import { posix } from 'node:path';
import { stringify } from 'yaml';
import { type Part, partsOf } from '../../capability/subject.ts';
import { LabError } from '../../contract/errors.ts';
import type { McpTool } from '../../mcp/calls.ts';
import { sampleOf } from '../../mcp/sample-args.ts';
import { asRecord } from '../../util/json.ts';
import { oneLine } from '../../util/printable.ts';
import type { Project } from './project.ts';
import type { ToolListing } from './tools.ts';

const quoted = (text: string) => JSON.stringify(oneLine(text));

const EXAMPLE_TOOL: McpTool = { name: 'my_tool', inputSchema: { type: 'object', required: ['query'] } };

function callLines(server: string, { name, inputSchema }: McpTool): string[] {
  const args = Object.entries(asRecord(sampleOf(inputSchema))).map(
    ([key, value]) => `${quoted(key)}: ${oneLine(JSON.stringify(value) ?? '""')}`,
  );
  return [`  - tool: ${quoted(`${server}/${name}`)}`, ...(args.length > 0 ? [`    args: { ${args.join(', ')} }`] : [])];
}

/** Only the frameworks are set. What needs the author's knowledge is offered as comments, for the parts that they have. */
export function configText(parts: Part[], frameworks: string[], project: Project, listings: ToolListing[]): string {
  const servers = partsOf(parts, 'server');
  const [server] = servers;
  const local = servers.find(({ url }) => /^https?:\/\/(localhost|127\.0\.0\.1)\b/.test(url ?? ''));
  const calls = listings.flatMap((listing) =>
    'tools' in listing ? listing.tools.flatMap((tool) => callLines(listing.server, tool)) : [],
  );
  const examples = [
    server &&
      project.builds && [
        'Commands that build the server. They run once, in a copy of this folder, with the network.',
        'prepare:',
        '  - [npm, ci]',
        '  - [npm, run, build]',
      ],
    server && ['Variables for servers and hooks. Dummy values do: cells have no network.', 'env:', '  API_KEY: dummy'],
    local && [
      'How to start an HTTP server inside the sandbox.',
      'start:',
      `  ${quoted(local.name)}: [node, server.js]`,
    ],
    server && [
      'Calls for the model to make. Fill in the arguments, and add `expect: TEXT` to check a result.',
      'calls:',
      ...(calls.length > 0 ? calls : callLines(server.name, EXAMPLE_TOOL)),
    ],
    partsOf(parts, 'hook').length > 0 && [
      'What a guard must block or let pass. `read`, `write` and `edit` take a `path` in place of `run`.',
      'shell:',
      '  - run: echo hello',
      '    blocked: false',
    ],
    [
      'Known failures do not fail the run. One that no longer happens does.',
      'expectedFailures:',
      `  - framework: ${quoted(frameworks[0] ?? 'my-agent')}`,
      `    part: ${quoted(parts[0]?.id ?? 'skill:my-skill')}`,
      '    check: advertised',
      '    reason: why this is acceptable',
    ],
  ];
  const schema = posix.relative(`/${project.subject}`, `/${project.install.crosslab}/schemas`);
  const blocks = [
    `# yaml-language-server: $schema=${schema}/crosslab.schema.json`,
    `# The agents to test in, unless --framework is given.\n${stringify({ frameworks }).trimEnd()}`,
    ...examples.flatMap((lines) => (lines ? lines.map((line) => `# ${line}`).join('\n') : [])),
  ];
  return `${blocks.join('\n\n')}\n`;
}

export function installSteps({ commands, dir }: Project['install']): object[] {
  return [
    { uses: 'actions/checkout@v6', with: { 'persist-credentials': false } },
    { uses: 'actions/setup-node@v6', with: { 'node-version': 24 } },
    ...commands.map((run) => ({ run, ...(dir !== '.' && { 'working-directory': dir }) })),
  ];
}

/** The package holds the action, so the lock file decides which crosslab and which agents CI runs. */
export function workflowText({ subject, install }: Project, hasTests: boolean): string {
  if (/\$\{\{|\p{Cc}/u.test(subject)) {
    throw new LabError(
      `${subject}: a workflow cannot name this folder`,
      'Rename it without "${{" or control characters.',
    );
  }
  const [uses, subjects] = [`./${install.crosslab}`, subject === '.' ? '.' : `./${subject}`];
  // The first step has put the agents in place.
  const ownTests = { command: 'test', subjects, 'artifact-name': 'crosslab-test-report', cache: false };
  const steps = [
    ...installSteps(install),
    { uses, with: { subjects } },
    ...(hasTests ? [{ name: 'Run your own tests', if: '${{ !cancelled() }}', uses, with: ownTests }] : []),
  ];
  const workflow = {
    name: 'crosslab',
    on: { push: { branches: ['main', 'master'] }, pull_request: null, workflow_dispatch: null },
    permissions: { contents: 'read' },
    jobs: { crosslab: { 'runs-on': 'ubuntu-latest', 'timeout-minutes': 30, steps } },
  };
  const comment = '# Tests this repository in real coding agents. Needs crosslab as a dev dependency, and no secret.';
  return `${comment}\n${stringify(workflow, { nullStr: '', lineWidth: 0 })}`;
}
