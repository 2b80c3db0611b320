const SHORTEST = 100;
const DEEPEST = 12;

/** The pieces of a text, indented if together they are one long line of JSON. Only white space is added. */
export function indentedJson(pieces: string[]): string[] {
  const whole = pieces.join('');
  if (whole.length < SHORTEST || !/^[{[][^\n]*$/.test(whole) || !isJson(whole)) return pieces;
  const characters = whole.split('');
  let depth = 0;
  const newLine = () => `\n${'  '.repeat(Math.min(depth, DEEPEST))}`;
  for (const { 0: token, index } of whole.matchAll(/"(?:[^"\\]|\\.)*"|\{\}|\[\]|[{}[\],:]/g)) {
    if (token === '{' || token === '[') depth++;
    if (token === '}' || token === ']') depth--;
    if (/^[{[,]$/.test(token)) characters[index] = token + newLine();
    else if (/^[}\]]$/.test(token)) characters[index] = newLine() + token;
    else if (token === ':') characters[index] = ': ';
  }
  return pieces.map(({ length }) => characters.splice(0, length).join(''));
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
