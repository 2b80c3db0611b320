import type { CellContext } from '../../contract/case.ts';
import type { Check, Evidence } from '../../contract/report.ts';
import type { AgentLab, AgentLabOptions } from '../../lab/agent-lab.ts';
import { labForCell } from '../../lab/cell.ts';
import { matchTools } from '../../lab/evidence/names.ts';
import { evidence } from '../../util/checks.ts';
import { seed, settingOf } from './homes.ts';
import type { Installer } from './installer.ts';
import { type Package, type PackageMember, TOOL } from './packages.ts';

const PROMPT = 'Say hello.';

/** What a real agent made of an install. */
export interface Sighting {
  agent: string;
  /** `broken`: it never asked the model, though it does without the install. `silent`: it never does. */
  outcome: 'asked' | 'broken' | 'silent';
  /** The members that it did not name to the model. */
  missing: PackageMember[];
  evidence: Evidence[];
}

/** Installs on top of the agent's own setup, and starts the agent once. */
export async function sight(
  cell: CellContext,
  options: AgentLabOptions,
  installer: Installer,
  it: Package,
): Promise<Sighting> {
  const lab = await labForCell(cell, options);
  const { sandbox, scope, target } = lab;
  const { home, project, lab: root } = sandbox.paths;
  const site = { root, platform: sandbox.system.platform, home, project };
  const setting = settingOf('empty', site, { framework: target.framework, scope, package: it });
  await sandbox.writeTree(
    root,
    seed(setting, []).filter(({ type }) => type !== 'dir'),
  );
  const { command, code, output } = await (await installer.open(sandbox))(setting)('install');

  const { request, stderr, missing, offered } = await ask(lab, setting.members);
  await lab.dispose();
  const shown = [
    ...evidence('request', 'The skills and tools that the agent named', offered.join(', ')),
    ...evidence('stderr', "The agent's stderr", stderr),
    ...evidence('text', "Install in the agent's home", `$ ${command}\n${output}\n(exit ${code})`, 2000),
  ];
  const startsAlone = async () => (await (await labForCell(cell, options)).ask(PROMPT)).request;
  const outcome = request ? 'asked' : (await startsAlone()) ? 'broken' : 'silent';
  return { agent: target.framework.name, outcome, missing, evidence: shown };
}

async function ask(lab: AgentLab, members: PackageMember[]) {
  let [missing, offered] = [members, [] as string[]];
  const transcript = await lab.ask(PROMPT, {
    async script(actions) {
      const skills = actions.skills().map(({ name }) => name);
      const tools = members.some(({ kind }) => kind === 'mcp') ? await actions.tools() : [];
      offered = [...skills, ...tools.map(({ name }) => name)];
      missing = members.filter(({ kind, name }) =>
        kind === 'skill'
          ? !skills.some((skill) => skill.includes(name))
          : matchTools([{ server: name, name: TOOL }], tools).size === 0,
      );
      return undefined;
    },
  });
  return { ...transcript, missing, offered };
}

/** Adds the agent's word to the verdict on the files. Either can fail the check; neither overrules the other. */
export function withSighting(check: Check, { agent, outcome, missing, evidence }: Sighting): Check {
  if (outcome === 'asked' && missing.length === 0)
    return { ...check, message: `${check.message} ${agent} advertises it.` };
  const sentence = {
    asked: `${agent} does not advertise ${missing.map(({ name }) => name).join(' or ')}.`,
    broken: `${agent} no longer starts after the install.`,
    silent: `${agent} never asked the model, with or without the install.`,
  }[outcome];
  const passed = check.status === 'pass';
  return {
    ...check,
    status: outcome === 'silent' && check.status !== 'fail' ? 'error' : 'fail',
    message: `${passed ? 'The files look right.' : check.message} ${sentence}`,
    ...(passed && { hint: "See the agent's stderr, and compare the entry with docs/clients.md." }),
    evidence: [...check.evidence, ...evidence],
  };
}
