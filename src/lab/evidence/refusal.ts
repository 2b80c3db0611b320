/** How agents word a call that failed or was refused, in dialects that have no flag for it. */
const REFUSAL =
  /^\W{0,3}(error|failed|script (failed|error)|mcp (error|tool .{0,200} (failed|reported))|.{0,60}\b(denied|blocked|refused|rejected|not allowed|failed|not found)\b)|"isError":\s*true/im;
const OPENING = 400;

/** A guess from the wording, so it is only for a result that lacks what was sought in it. */
export function isRefusal({ result = '', isError }: { result: string | undefined; isError: boolean }): boolean {
  return isError || REFUSAL.test(result.slice(0, OPENING));
}

/** Whether a sound text could be taken for a refusal by its words. */
export function speaksOfFailure(text: string): boolean {
  return /error|failed|denied|blocked|refused|rejected|not allowed|not found/i.test(text);
}

export function isTimeout(outcome: { result: string | undefined; isError: boolean }): boolean {
  return isRefusal(outcome) && /timed? ?out/i.test(outcome.result?.slice(0, OPENING) ?? '');
}
