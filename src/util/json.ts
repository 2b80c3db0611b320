/** Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function isDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(child, levels - 1));
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value if it is an object, and else an empty one. */
export function asRecord(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** Each string, number and flag in a value, at any depth. */
export function valuesIn(value: unknown): string[] {
  if (value === undefined) return [];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(valuesIn) : [String(value)];
}

/** `next`, made of the objects and strings of `earlier` wherever the two are equal, so that only one copy is kept. */
export function sharing<T>(earlier: unknown, next: T): T {
  if (earlier === next) return earlier as T;
  if (!earlier || !next || typeof earlier !== 'object' || typeof next !== 'object') return next;
  const [old, own] = [earlier, next] as [Record<string, unknown>, Record<string, unknown>];
  const [oldKeys, keys] = [Object.keys(old), Object.keys(own)];
  let isSame = Array.isArray(old) === Array.isArray(own) && oldKeys.length === keys.length;
  for (const [at, key] of keys.entries()) {
    if (Object.hasOwn(old, key)) own[key] = sharing(old[key], own[key]);
    isSame &&= key === oldKeys[at] && own[key] === old[key];
  }
  return isSame ? (earlier as T) : next;
}
