/** Helpers for a driver's account of older releases. */
import type { Driver, Launch } from './driver.ts';

/** For releases that do not know a flag of the headless turns. The flag must take no value. */
export function withoutFlag(flag: string, newer: Driver): Partial<Driver> {
  const { launch, resume, conversation, overrides } = newer;
  const less = (argvOf: (turn: Launch) => string[]) => (turn: Launch) => {
    const argv = argvOf(turn);
    // Only the first: a prompt may be the same word.
    return argv.filter((_, index) => index !== argv.indexOf(flag));
  };
  return {
    launch: less(launch),
    ...(resume && { resume: less(resume) }),
    ...('resume' in conversation && { conversation: { resume: less(conversation.resume) } }),
    overrides: overrides.flatMap((text) => {
      const [names = '', reason] = text.split(/: (.*)/s);
      const kept = names.split(', ').filter((name) => name !== flag);
      return kept.length > 0 ? `${kept.join(', ')}: ${reason}` : [];
    }),
  };
}
