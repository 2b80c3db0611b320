/** Whether a server that runs was started as it needs to be: its folder, its variables, its time. */

import { sourceOfCommand } from '../../../capability/hook-source.ts';
import type { Server, Subject } from '../../../capability/subject.ts';
import type { Tree } from '../../../capability/tree.ts';
import type { Check } from '../../../contract/report.ts';
import type { ServerStart } from '../../../lab/evidence/server-traffic.ts';
import { namedFiles } from '../../../lab/install/prepare-steps.ts';
import { startsInSubject } from '../../../lab/install/working-folder.ts';
import { evidence } from '../../../util/checks.ts';
import { duration, listOf } from '../../../util/text.ts';
import type { SurveyedServer } from '../servers.ts';
import { hasDied, WITHHELD_HINT } from './failed-calls.ts';
import type { Judge } from './judge.ts';

const READS_CWD = /\bprocess\.cwd\(|\bos\.getcwd\(|\bPath\.cwd\(/;

/** The placeholders of its entry that reached its process. */
export function unfilledIn({ args, env }: Server, { placeholders }: ServerStart): string[] {
  const written = [...args, ...Object.values(env)].join('\n');
  return placeholders.filter((it) => written.includes(it));
}

/** The variables of crosslab.yaml that the agent did not pass on. */
export function withheldFrom({ traffic }: SurveyedServer, { config }: Subject): string[] {
  return Object.keys(config.env).filter((name) => traffic?.start?.variables.includes(name) === false);
}

/** No check where the server has no tap. */
export function startedCheck(server: SurveyedServer, subject: Subject, tree: Tree, judge: Judge): Check[] {
  const { part, traffic, inspection, inTime } = server;
  const { agent } = judge;
  const on = judge.on('started', part);
  if (inTime === false) {
    const time = duration((inspection.ok && inspection.startMs) || 0);
    const hint = 'Answer the handshake first, and do slow work afterwards.';
    return [
      on.warn(`It takes ${time} to start. With its own wait, ${agent} begins the turn without its tools.`, {
        hint,
        cause: 'slow',
      }),
    ];
  }
  const start = traffic?.greeted ? traffic.start : undefined;
  if (!start) return [];
  if (hasDied(traffic?.stderr) && traffic?.calls.every(({ response }) => response)) {
    const stderr = evidence('stderr', "The server's stderr", traffic.stderr.slice(-1500));
    const hint = 'Catch errors in work that goes on after an answer.';
    return [on.fail(`It crashed while ${agent} was using it.`, { cause: 'server', hint, evidence: stderr })];
  }
  const source = sourceOfCommand(tree, namedFiles(part).join(' '), '');
  const answers = JSON.stringify(traffic?.calls.map(({ response }) => response));
  const [unfilled] = unfilledIn(part, start);
  if (unfilled) {
    const hint =
      'Give a variable a value under `env` in crosslab.yaml. Agents differ in the placeholders that they fill in.';
    return [on.warn(`${agent} starts it with ${unfilled} as it is written.`, { hint, cause: 'placeholder' })];
  }
  const withheld = withheldFrom(server, subject);
  const missed = withheld.filter((name) => source.includes(name));
  if (missed.length > 0)
    return [
      on.warn(`It reads ${listOf(missed)}, which was exported, and which ${agent} withholds.`, {
        hint: WITHHELD_HINT,
        cause: 'withheld',
      }),
    ];

  const inProject = start.cwd.endsWith('/workspace');
  const place = inProject ? "the user's project" : "the subject's folder";
  const byAgent = part.cwd === undefined && !startsInSubject(part);
  if (!inProject && byAgent && (READS_CWD.test(source) || answers.includes(start.cwd))) {
    const hint = "Ask the client for its roots, or take the project's path as an argument.";
    return [
      on.warn(
        `It looks at its working folder, and ${agent} starts it in the plugin's folder, not in the user's project.`,
        { hint, cause: 'folder' },
      ),
    ];
  }
  return [on.pass(`It runs in ${place}.${withheld.length > 0 ? ` ${agent} withholds ${listOf(withheld)}.` : ''}`)];
}
