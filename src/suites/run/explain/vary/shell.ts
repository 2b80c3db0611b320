/** What else a shell script does around one `echo`. Whatever is not plainly harmless counts as doing something. */

const statementsOf = (script: string) =>
  script
    .replace(/^\s*#.*$/gm, '')
    .split(/[\n;&|]/)
    .map((statement) => statement.trim())
    .filter(Boolean);

/** Whether nothing would run after the first `echo`. */
export function endsAfter(script: string, echo: string): boolean {
  const rest = statementsOf(script.slice(script.indexOf(echo) + echo.length));
  const next = rest.find((statement) => !/^(fi|esac|\})$/.test(statement));
  return next === undefined || /^exit( 0)?$/.test(next);
}

/** Whether it runs one command and no more. `printed` is a text in it, which may hold any sign. */
export function doesOneThing(script: string, printed: string): boolean {
  return statementsOf(script.replace(printed, '')).filter((it) => !/^(set [-+].*|exit( 0)?)$/.test(it)).length === 1;
}
