import { sourceOfHook } from '../../../../capability/hook-source.ts';
import type { Hook } from '../../../../capability/subject.ts';
import type { Tree } from '../../../../capability/tree.ts';
import type { Check } from '../../../../contract/report.ts';
import type { Firing } from '../../../../lab/evidence/hook-output.ts';
import type { Verdicts } from '../../../../util/checks.ts';
import { eventOf } from '../../hooks/plan.ts';
import { RUNTIME_HINT } from '../../runtimes.ts';
import { type HookEvidence, outputEvidence } from './scene.ts';

/** Programs that a developer's machine may well have. Their absence is the sandbox's doing. */
const COMMON_PROGRAMS =
  /^(jq|yq|git|gh|curl|wget|rg|fd|bc|make|docker|zsh|pwsh|perl|ruby|php|java|go|gofmt|cargo|rustfmt|dotnet|python[\d.]*|pip3?|uvx?|ruff|black|mypy|pytest|node|np[mx]|pnpm|yarn|bunx?|deno|tsx?|tsc|prettier|eslint|biome|shellcheck|sqlite3|osascript|afplay|say|notify-send|terminal-notifier|paplay|tmux)$/;
/** Exit code 2 is a refusal, but it is also how Python reports a missing script, and shells a syntax error. */
const NO_REFUSAL =
  /can't open file|cannot open|syntax error|unexpected EOF|unexpected operator|Bad substitution|Illegal option/i;
const MEANT_TO_REFUSE = /\b(blocked|denied|not allowed|forbidden|refus)/i;
const NOT_FOUND = /not found|no such file|cannot (find module|open)|can't open/i;
const BUG = /\b(Name|Type|Reference|Attribute|Syntax)Error\b|unbound variable/;
/** Nothing can be refused on these. */
const CANNOT_REFUSE = ['SessionStart', 'SessionEnd', 'Setup', 'SubagentStart', 'PostCompact', 'Notification'];

export function hasCrashed({ code, stderr }: Firing, hook: Hook): boolean {
  const { async, asyncRewake } = hook.handler;
  // An agent that is ending does not wait for every hook.
  if (code === undefined || code === 143) return !async && !asyncRewake && eventOf(hook) !== 'SessionEnd';
  return code === 2 ? (CANNOT_REFUSE.includes(eventOf(hook)) && !asyncRewake) || isBroken(stderr, hook) : code !== 0;
}

/** A hook that checks syntax reports such errors too, but of another file than its own. */
function isBroken(stderr: string, { handler }: Hook): boolean {
  const scripts = [...String(handler.command).matchAll(/[\w.-]+\.\w+\b/g)].map(([name]) => name);
  const isOwn = (line: string) => /\/lab\/|^\S*sh: (-c|\d+):/.test(line) || scripts.some((name) => line.includes(name));
  return stderr.split('\n').some((line) => NO_REFUSAL.test(line) && isOwn(line));
}

/** Whether a crash is the hook's own fault even if the action was made up, in a project that lacks all else. */
export function isOwnFault({ stdout, stderr }: Firing): boolean {
  return (
    BUG.test(stderr) ||
    MEANT_TO_REFUSE.test(`${stdout}\n${stderr}`.replace(/permission denied|connection refused/gi, ''))
  );
}

/** `stopped` names the action that the crash kept from happening, if it did. */
export function crashCheck(
  on: Verdicts,
  firing: Firing,
  stopped: string | undefined,
  hook: Hook,
  { judge, declared, unsetSettings, tree }: HookEvidence,
): Check {
  const { code, stderr } = firing;
  const evidence = outputEvidence(firing);
  if (code === undefined || code === 143) {
    return on.fail(`${judge.agent} stopped the hook before it ended.`, {
      hint: 'Check its `timeout`: some agents read seconds, others milliseconds.',
      evidence,
    });
  }
  const source = sourceOfHook(tree, hook);
  const unset = unsetSettings.find(
    ({ key, fallback }) => fallback === undefined && source.includes(`CLAUDE_PLUGIN_OPTION_${key.toUpperCase()}`),
  );
  if (unset) {
    const hint = 'Give it a value under `userConfig` in crosslab.yaml.';
    return on.skip(`It failed without the setting ${unset.key}, which it reads and which has no default.`, {
      hint,
      evidence,
    });
  }
  const program =
    code === 127 ? /: ['‘]?([\w.-]+)['’]?: (command not found|not found|No such file)/.exec(stderr)?.[1] : undefined;
  if (program && (COMMON_PROGRAMS.test(program) || declared.includes(program)))
    return on.error(`Runtime missing: the sandbox has no \`${program}\`.`, {
      cause: 'runtime-missing',
      hint: RUNTIME_HINT,
      evidence,
    });
  const harm = stopped ? ` That blocked ${stopped}.` : '';
  if (program) {
    return on.fail(`The hook runs \`${program}\`, which is not there, and which the subject does not bring.${harm}`, {
      cause: 'crashed',
      hint: 'Ship the program, or have the hook do without it. If its users install it themselves, set CROSSLAB_BASE_IMAGE to an image that has it.',
      evidence,
    });
  }
  return on.fail(`The hook fired and exited with code ${code}.${harm}`, {
    cause: 'crashed',
    hint: crashHint(firing, hook, tree),
    evidence,
  });
}

function crashHint({ stderr, env }: Firing, { handler, place }: Hook, tree: Tree): string {
  const command = String(handler.command);
  const [, root] = /\$\{?(\w+_ROOT)\b/.exec(command) ?? [];
  const paths = [...command.matchAll(/(?:^|[\s"'])(?:\.\/)?([\w.-][\w./-]*\.\w+)/g)].map(([, path = '']) => path);
  const unfound = NOT_FOUND.test(stderr) && paths.find((path) => tree.isFile(path) && stderr.includes(path));
  if (unfound && !place)
    return `Hooks run in the user's project, not in your plugin. Write the path as "\${CLAUDE_PLUGIN_ROOT}/${unfound}".`;
  if (root && NOT_FOUND.test(stderr) && !env.includes(`${root}=`))
    return `Its output says why. A path that starts at / means that this agent does not set ${root}.`;
  return 'Its output says why. To refuse an action, exit with code 2: any other is an error, and the agent goes on.';
}
