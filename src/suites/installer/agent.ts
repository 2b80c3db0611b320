import type { Check, Evidence } from '../../contract/report.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import { evidence } from '../../util/checks.ts';
import { agentEnv } from './agent-calls.ts';
import { copiesIn } from './contents.ts';
import { settingOf } from './homes.ts';
import type { Installer } from './installer.ts';
import type { Package } from './packages.ts';
import { type Answer, PROMPT, question } from './questions.ts';
import { seed } from './seed.ts';
import { HomeTree } from './tree.ts';

/** What a real agent made of an install. */
export interface Sighting {
  agent: string;
  /** `broken`: it never asked the model, though it does without the install. `silent`: it never does. */
  outcome: 'asked' | 'broken' | 'silent';
  /** One for each member that it could be asked about. */
  answers: Answer[];
  evidence: Evidence[];
}

/** Installs on top of the agent's own setup, and starts the agent. */
export async function sight(open: () => Promise<AgentLab>, installer: Installer, it: Package): Promise<Sighting> {
  const lab = await open();
  const { sandbox, scope, target, driver } = lab;
  const { home, project, lab: root } = sandbox.paths;
  const site = { root, platform: sandbox.system.platform, home, project };
  const setting = settingOf('empty', site, { framework: target.framework, driver, scope, package: it });
  await sandbox.writeTree(
    root,
    seed(setting).filter(({ type }) => type !== 'dir'),
  );
  const look = async () => {
    const below = async (dir: string) =>
      (await sandbox.readTree(dir)).map((entry) => ({ ...entry, path: `${dir.slice(1)}/${entry.path}` }));
    return new HomeTree('', (await Promise.all([home, project, setting.source].map(below))).flat());
  };
  const seeded = await look();
  const connect = await installer.open(sandbox, installer.usesAgent ? agentEnv(lab) : {});
  const { command, code, output } = await connect(setting)('install');

  const { request, stderr, answers, offered } = await question(
    lab,
    setting,
    copiesIn(await look(), { seeded, setting }),
  );
  await lab.dispose();
  const shown = [
    ...evidence('request', 'The skills, subagents and tools that the agent named', offered.join(', ')),
    ...evidence('stderr', "The agent's stderr", stderr),
    ...evidence('text', "Install in the agent's home", `$ ${command}\n${output}\n(exit ${code})`, 2000),
  ];
  const startsAlone = async () => (await (await open()).ask(PROMPT)).request;
  const outcome = request ? 'asked' : (await startsAlone()) ? 'broken' : 'silent';
  return { agent: target.framework.name, outcome, answers, evidence: shown };
}

export const tookAll = ({ answers }: Sighting): boolean => answers.length > 0 && answers.every(({ isSeen }) => isSeen);

/** For a package that the agent took from a place which is not on record. */
export function offRecord(check: Check): Check {
  const hint = 'The agent took it from there all the same. The checks that must find it in the files were not reached.';
  return check.status === 'fail' ? { ...check, status: 'warn', hint } : check;
}

/** Adds the agent's word to the verdict on the files. Either can fail the check. */
export function withSighting(check: Check, { agent, outcome, answers, evidence }: Sighting): Check {
  const missing = answers.filter(({ isSeen }) => !isSeen);
  if (outcome === 'asked' && missing.length === 0) {
    const [first, second] = new Set(answers.map(({ verb }) => verb));
    const seen = !first ? 'still starts, and was not asked to use it' : second ? 'takes each part' : `${first}s it`;
    return { ...check, message: `${check.message} ${agent} ${seen}.` };
  }
  const sentence = {
    asked: `${agent} does not ${missing.map(({ verb, name }) => `${verb} ${name}`).join(' or ')}.`,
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
