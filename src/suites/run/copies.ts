import type { Subject } from '../../capability/subject.ts';
import type { Check } from '../../contract/report.ts';
import { groupBy } from '../../util/lists.ts';

const HARM = { error: 100, fail: 100, warn: 1, skip: 0, pass: 0 };

/** An agent that reads several copies of a skill takes one. That is the one which fares best, and only its checks count. */
export function ofTakenCopies(checks: Check[], { parts }: Subject): Check[] {
  const ids = groupBy(parts, ({ id }) => id).flatMap(([first, second]) =>
    first.place && second?.place ? first.id : [],
  );
  const harmOf = (some: Check[]) => some.reduce((sum, { status }) => sum + HARM[status], 0);
  const passedOver = ids.flatMap((id) => {
    const own = checks.filter(({ part }) => part === id);
    const [, ...others] = groupBy(own, ({ location }) => location?.file ?? '').sort((a, b) => harmOf(a) - harmOf(b));
    return others.flat();
  });
  return checks.filter((check) => !passedOver.includes(check));
}
