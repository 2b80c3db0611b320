/** What must be let go for the process to end, however the command did. */
export const atEnd: (() => Promise<unknown>)[] = [];
