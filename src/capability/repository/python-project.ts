import { asRecord } from '../../util/json.ts';
import { asText, asTexts, readDocument } from '../document.ts';
import type { Server } from '../subject.ts';
import { below, parentOf, type Tree } from '../tree.ts';
import { derivedServer, type Launch } from './derived-server.ts';
import { type PythonRelease, plainName, releasePath } from './release.ts';
import { type Role, roleOf, signsIn, sourcesIn } from './source-signs.ts';

export const PYTHON_LAUNCHER = 'start.py';

export interface PythonProject {
  dir: string;
  file: string;
  name: string;
  version: string;
  requirements: string[];
  /** The script that starts its server: its name, and its `package.module:function`. */
  script: [string, string];
}

/** Package indexes take `a_b`, `A.b` and `a-b` for one name. */
export const pythonName = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

/** Undefined for a project with no script. Poetry's older tables are read too. */
export function projectIn(tree: Tree, dir: string): PythonProject | undefined {
  const file = below(dir, 'pyproject.toml');
  const { fields = {} } = readDocument(tree, file) ?? {};
  const project = { ...asRecord(asRecord(fields.tool).poetry), ...asRecord(fields.project) };
  const name = asText(project.name) ?? '';
  const scripts = Object.entries(asRecord(project.scripts)).flatMap(([key, entry]): [string, string][] =>
    typeof entry === 'string' ? [[key, entry.replace(/\s|\[.*/g, '')]] : [],
  );
  const namesakes = scripts.filter(([key]) => pythonName(key) === pythonName(name));
  const ordered = [...namesakes, ...scripts];
  const script = ordered.find(([key]) => /mcp/i.test(key)) ?? ordered[0];
  const { dependencies } = project;
  const requirements = Array.isArray(dependencies)
    ? asTexts(dependencies)
    : Object.keys(asRecord(dependencies)).filter((key) => key !== 'python');
  return script && { dir, file, name, version: asText(project.version) ?? '0', requirements, script };
}

/** With `isNamed`, the user has said that it is a server. */
export function roleOfProject(tree: Tree, { dir, name, script, requirements }: PythonProject, isNamed: boolean): Role {
  if (!isNamed && !requirements.some((requirement) => /^(fast)?mcp(?![\w.-])/i.test(requirement))) return undefined;
  const signs = signsIn(tree, sourcesIn(tree, dir));
  const names = [name, script[0]];
  return roleOf(
    { names, usesSdk: true, declared: isNamed || (/mcp/i.test(names.join()) && signs.client === 0) },
    signs,
  );
}

/** The folder that `entry` is imported from: the nearest that holds its module. */
function sourceOf(tree: Tree, dir: string, entry: string): string | undefined {
  const module = entry.replace(/:.*/, '').replaceAll('.', '/');
  const holds = (folder: string) => ['.py', '/__init__.py'].some((end) => tree.isFile(below(folder, module + end)));
  return tree.folders(dir, (folder) => parentOf(parentOf(folder)) === dir && parentOf(folder) !== dir).find(holds);
}

/** `python` is the interpreter that has its dependencies. */
export function pythonServer(tree: Tree, project: PythonProject, python: string, launch?: Launch): Server {
  const { dir, file, name, version, requirements, script } = project;
  const release: PythonRelease = {
    ...{ kind: 'python', folder: plainName(name), guessed: !launch },
    ...{ name, version, requirements, entry: script[1], source: sourceOf(tree, dir, script[1]) },
  };
  const args = [releasePath(release, PYTHON_LAUNCHER), ...(launch?.args ?? [])];
  return derivedServer(name || script[0], file, {
    command: python,
    interpreter: python,
    args,
    env: launch?.env ?? {},
    release,
  });
}
