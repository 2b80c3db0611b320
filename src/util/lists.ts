export function unique<T>(items: T[]): T[] {
  return [...new Set(items)];
}

export type Group<T> = [T, ...T[]];

/** Groups in the order of their first members. */
export function groupBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Group<T>[] {
  const groups = new Map<string, Group<T>>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return [...groups.values()];
}

/** The items of `a, b`, without empty ones. */
export function splitList(text: string): string[] {
  return text.split(',').flatMap((item) => item.trim() || []);
}
