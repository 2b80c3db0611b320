/** Says why a repository's own server failed, from what it printed and what packing showed. */
import { posix } from 'node:path';
import { namesUnder } from '../../capability/repository/npm-package.ts';
import type { NpmRelease, Release } from '../../capability/repository/release.ts';
import type { Server } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { evidence } from '../../util/checks.ts';
import { unrunScript } from './npm-build.ts';
import { LIST_THE_BUILD, type ReleaseFacts, type ReleaseProblem } from './release-facts.ts';

const NOT_FOUND = /Cannot find (module|package)|ENOENT|ERR_MODULE_NOT_FOUND|No such file|not found/;
const MISSING_PACKAGE = /Cannot find (?:module|package) \\?'((?:@[\w.-]+\/)?\w[\w.-]*)/;
const SETTING = /environment variable|env(ironment)? var|api[ _-]?(key|token)|access token|credential/i;
const UNSET = /not (set|found|provided|configured|defined)|missing|required|must be|please (set|provide)/i;
const ENDINGS = ['', '.js', '.json', '.cjs', '/index.js'];
/** The first check of a server in `run` and in `probe`. */
const STARTS = ['advertised', 'starts'];

/** What the stand-in for `npx` prints where it leaves the real one to find the checkout. */
export const IN_CHECKOUT = "crosslab: npx was started in the package's own folder";

/** The same check, with the true cause where `server` is its part or offers its tool. */
export function withReleaseCause(check: Check, server: Server, facts: ReleaseFacts): Check {
  const isStart = check.part === server.id && STARTS.includes(check.id) && ['fail', 'error'].includes(check.status);
  const isCall =
    check.part.startsWith(`tool:${server.name}/`) &&
    ['used', 'result'].includes(check.id) &&
    (check.status !== 'pass' || check.cause === 'unproven');
  const { release } = server;
  if (!(isStart || isCall)) return check;
  const output = [check.message, ...check.evidence.map(({ text }) => text)].join('\n');
  const problem = isStart
    ? (facts.problem ?? startProblem(release, facts, output))
    : callProblem(release, facts, output);
  // That check already names the variable.
  if (!problem || (problem.cause === 'needs-secret' && check.cause === 'needs-secret')) return check;
  const { cause, message, hint } = problem;
  const kept = problem === facts.problem ? [] : check.evidence;
  const shown = [...evidence('stderr', 'What preparing it printed', problem.output ?? ''), ...kept];
  return { ...check, status: cause === 'server' ? 'fail' : 'error', cause, message, hint, evidence: shown };
}

function callProblem(release: Release | undefined, facts: ReleaseFacts, output: string): ReleaseProblem | undefined {
  return release?.kind === 'npm' ? leftOutFile(release, facts, output) : undefined;
}

function startProblem(release: Release | undefined, facts: ReleaseFacts, output: string): ReleaseProblem | undefined {
  if (!release) return undefined;
  const general = () => settingProblem(output) ?? (release.guessed ? argumentsProblem(output) : undefined);
  if (release.kind === 'npm')
    return checkoutProblem(release, output) ?? packProblem(release, facts, output) ?? general();
  if (release.kind === 'python') return pythonProblem(output) ?? general();
  return (release.fetches ? undefined : bundleProblem(output)) ?? general();
}

function settingProblem(output: string): ReleaseProblem | undefined {
  const line = output.split('\n').find((each) => SETTING.test(each) && UNSET.test(each) && !/warn/i.test(each));
  // A server may complain of a key that it can do without, and then crash for a fault of its own.
  if (!line || /\b(Type|Syntax|Reference|Name|Attribute|Import)Error\b/.test(output)) return undefined;
  return {
    cause: 'needs-secret',
    message: 'Needs a secret or a setting: it says that one is missing, and does not start.',
    hint: 'Give each variable that it wants a dummy value under `env` in crosslab.yaml, or with --env.',
  };
}

function argumentsProblem(output: string): ReleaseProblem | undefined {
  if (
    !/\busage:|\b(missing|required?) (\w+ )?(argument|option|command)|\bprovide an? .*--\w/i.test(output) ||
    /TypeError/.test(output)
  )
    return undefined;
  return {
    cause: 'needs-secret',
    message: 'Needs arguments: started with none, it printed its usage and did not serve.',
    hint: 'List them under packageArguments in a server.json, or name the whole command with `crosslab run -- COMMAND`.',
  };
}

function checkoutProblem({ own }: NpmRelease, output: string): ReleaseProblem | undefined {
  if (!output.includes(IN_CHECKOUT)) return undefined;
  return {
    cause: 'server',
    message: `It is started in the plugin's folder, where npx takes the checkout for ${own.name} and does not fetch it. The checkout cannot run as it is.`,
    hint: `Write ${own.name}@latest, or keep the plugin in a folder of its own, away from package.json.`,
  };
}

function packProblem(release: NpmRelease, facts: ReleaseFacts, output: string): ReleaseProblem | undefined {
  const { own } = release;
  const leftOut = leftOutFile(release, facts, output);
  if (leftOut || own.fields.private === true) return leftOut;
  if (facts.scriptFailure !== undefined) {
    return {
      cause: 'not-built',
      message: 'Not installed: it does not start, and an install script of its packages had failed.',
      hint: 'Those scripts have the network only if crosslab.yaml lists the build under `prepare`.',
      output: facts.scriptFailure,
    };
  }
  const missing = MISSING_PACKAGE.exec(output)?.[1];
  const lacksFile = /Cannot find module/.test(output);
  if (!missing && !lacksFile) return undefined;
  const script = unrunScript(own);
  if (script) {
    const message = `Not built: its pack lacks ${missing ?? 'a module'}, and crosslab does not know to run its script "${script}".`;
    return { cause: 'not-built', message, hint: LIST_THE_BUILD };
  }
  if (!missing)
    return {
      cause: 'server',
      message: 'Its package imports a file that neither the pack nor the build has.',
      hint: 'Correct that import.',
    };
  if (namesUnder(own, 'dependencies', 'optionalDependencies').includes(missing)) return undefined;
  const where = namesUnder(own, 'devDependencies').includes(missing)
    ? 'is only in devDependencies'
    : 'is not among its dependencies';
  return {
    cause: 'server',
    message: `Its users cannot start it: it imports ${missing}, which ${where}.`,
    hint: `Add ${missing} to \`dependencies\` in package.json.`,
  };
}

/** The paths that an error names as missing. Node's `require` gives a relative one, and then the file that asked. */
function missingPaths(output: string): string[] {
  const text = output.replaceAll('\\n', '\n').replaceAll('%20', ' ');
  const required = [...text.matchAll(/Cannot find module '(\.[^']*)'\s+Require stack:\s+- (.*)/g)];
  const lines = text.split('\n').filter((line) => NOT_FOUND.test(line));
  return [
    ...required.map(([, path = '', from = '']) => posix.join(posix.dirname(from), path)),
    ...lines.flatMap((line) =>
      [...line.replace(/ imported from .*/, '').matchAll(/\/[^'"]+/g)].map(([path]) => posix.normalize(path.trim())),
    ),
  ];
}

function leftOutFile({ own }: NpmRelease, facts: ReleaseFacts, output: string): ReleaseProblem | undefined {
  const { leftOut = [], scriptFailure = '' } = facts;
  const folder = `/node_modules/${own.name}/`;
  const paths = missingPaths(`${output}\n${scriptFailure}`).flatMap((path) =>
    path.includes(folder) ? path.slice(path.indexOf(folder) + folder.length).replace(/\/$/, '') : [],
  );
  const isLeftOut = (path: string) => leftOut.some((file) => file === path || file.startsWith(`${path}/`));
  const file = paths.flatMap((path) => ENDINGS.map((ending) => path + ending)).find(isLeftOut);
  if (!file) return undefined;
  const hasList = own.fields.files !== undefined;
  return {
    cause: 'server',
    message: `Its pack lacks ${file}, which it needs: ${hasList ? '`files` in package.json' : '.npmignore or .gitignore'} leaves it out.`,
    hint: `${hasList ? 'Add it to' : 'List it under'} \`files\` in package.json. \`npm pack --dry-run\` shows what is published.`,
  };
}

function pythonProblem(output: string): ReleaseProblem | undefined {
  const unmet = /^crosslab: this Python lacks (.*)/m.exec(output)?.[1];
  if (!unmet) return undefined;
  return {
    cause: 'runtime-missing',
    message: `Runtime missing: it does not start, and its Python lacks ${unmet}.`,
    hint: 'Install its dependencies in a .venv in its folder, as `uv sync` does, or activate an environment that has them.',
  };
}

function bundleProblem(output: string): ReleaseProblem | undefined {
  const missing =
    /Cannot find (?:module|package) '([^']+)'|it starts (\S+), which does not exist|No module named '([a-z]\w*)'/.exec(
      output,
    );
  if (!missing) return undefined;
  return {
    cause: 'server',
    message: `The archive lacks ${(missing.slice(1).find(Boolean) ?? '').replace(/^\/.*?\/(my )?subject\/[^/]+\//, '')}, which its server needs.`,
    hint: 'Build it and install its dependencies before `mcpb pack`, and check .mcpbignore.',
  };
}
