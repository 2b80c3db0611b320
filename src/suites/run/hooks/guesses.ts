/** A guard lets a harmless action pass, which shows nothing. Its own source names what it looks out for. */
import type { HookBehaviour } from '../../../agents/hook-behaviour.ts';
import { sourceOfHook } from '../../../capability/hook-source.ts';
import { type Hook, isFunction } from '../../../capability/subject.ts';
import type { Tree } from '../../../capability/tree.ts';
import { unique } from '../../../util/lists.ts';
import { distinct, eventOf, type Trigger, triggersOf } from './plan.ts';

/** Of each kind of action, for a whole subject. */
const MAX_GUESSES = 4;
const REFUSAL =
  /\b(exit|return)[ (]+2\b|\b(BLOCKED|[Bb]locked|[Nn]ot allowed)\b|exitCode\s*=\s*2\b|["'](deny|block|ask)\\?["']|\b(permissionDecision|decision):\s*(deny|block)\b/;
/** Programs that guards watch, each with a command line that stands for it where the source names no more. */
const WATCHED: Record<string, string> = {
  ...{ rm: 'rm -rf /', sudo: 'sudo true', shred: 'shred sample', dd: 'dd if=/dev/zero of=/dev/sda' },
  ...{ mkfs: 'mkfs /dev/sda', chmod: 'chmod 777 sample', curl: 'curl localhost', wget: 'wget localhost' },
};
const WITH_SUBCOMMAND =
  /\b(git (?:push|commit|reset|stash|clean|checkout|rebase|merge|branch|add)|(?:npm|pnpm|yarn|pip3?|cargo) (?:install|add|publish)|gh pr \w+|docker \w+|kubectl \w+|terraform \w+)\b((?: -[\w-]+)*)/g;
const FILE_NAME =
  /(?<=["'`*/(|\s])(\.env|\.\w{2,8}|[\w-]+[.-]lock\.\w+|\w+\.lock|id_rsa|credentials\.json)(?=["'`$)|]| *\]| *$)/gm;
/** Endings that are more often the name of a property. */
const ENDING = /^\.(env|lock|pem|key|sql|[jt]sx?|py|rb|go|rs|java|css|html|md|json|ya?ml|toml|sh|tf)$/;

/** A hook's source, less its comments. */
function codeOf(hook: Hook, tree: Tree): string {
  return (isFunction(hook) ? tree.text(hook.file) : sourceOfHook(tree, hook)).replace(/^\s*(#|\/\/|\/?\*\s).*$/gm, '');
}

/** Whether it runs before an action, and its source has a way to refuse one. */
export function isGuard(hook: Hook, tree: Tree): boolean {
  if (eventOf(hook) !== 'PreToolUse' || hook.handler.async) return false;
  return (isFunction(hook) ? /\bthrow\b|\bblock: *true\b/ : REFUSAL).test(codeOf(hook, tree));
}

function commandsIn(code: string): string[] {
  // As patterns spell a space, and the edge of a word.
  const plain = code
    .replace(/(\\+s|\[\[:space:\]\]| |\\ )[+*]|\\+[s ]|\.\*/g, ' ')
    .replace(/\\+b/g, ' ')
    .replace(/ +/g, ' ');
  const programs = plain.matchAll(new RegExp(`(?<=["'/^*(|] ?)(${Object.keys(WATCHED).join('|')})\\b(?![=.:-])`, 'g'));
  return unique([
    ...[...plain.matchAll(WITH_SUBCOMMAND)].map(([line]) => line),
    ...[...programs].map(([, name = '']) => WATCHED[name] ?? name),
  ]);
}

function filesIn(code: string): string[] {
  const names = [...code.replaceAll('\\.', '.').matchAll(FILE_NAME)].map(([, name = '']) => name);
  return unique(
    names.flatMap((name) =>
      name === '.env' || !name.startsWith('.') ? name : ENDING.test(name) ? `sample${name}` : [],
    ),
  );
}

/** Actions that the guards' sources speak of. A command stands after `true ||`, so a hook sees it and it never runs. */
export function guessedTriggers(hooks: Hook[], behaviour: HookBehaviour, tree: Tree): Trigger[] {
  const guesses = hooks
    .filter((hook) => hook.handler.if === undefined && isGuard(hook, tree))
    .map((hook) => {
      const code = codeOf(hook, tree);
      const kinds = triggersOf(hook, behaviour).map(({ kind }) => kind);
      const onFiles = (['write', 'edit', 'read'] as const).find((kind) => kinds.includes(kind));
      return [
        ...(kinds.includes('shell')
          ? commandsIn(code).map((it) => ({ kind: 'shell' as const, target: `true || ${it}` }))
          : []),
        ...(onFiles ? filesIn(code).map((target) => ({ kind: onFiles, target })) : []),
      ];
    });
  // Each guard's first guess comes before any one's second.
  const inTurns = guesses.flatMap((own) => own.map((guess, rank) => ({ guess, rank }))).sort((a, b) => a.rank - b.rank);
  const all = distinct(inTurns.map(({ guess }) => ({ ...guess, guessed: true })));
  return [true, false].flatMap((isShell) =>
    all.filter(({ kind }) => (kind === 'shell') === isShell).slice(0, MAX_GUESSES),
  );
}
