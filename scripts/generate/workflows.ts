// Fills in the values in .github/ that are marked `# generated: ...`. The rest of each file is edited by hand or by a bot.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { allFrameworks } from '../../src/agents/registry.ts';
import { packageRoot } from '../../src/util/package.ts';

const FILES = ['.github/workflows/ci.yml', '.github/workflows/nightly.yml', '.github/dependabot.yml'];

export default async () => {
  const frameworks = await allFrameworks();
  const ids = (real: boolean) => frameworks.filter((framework) => framework.real === real).map(({ id }) => id);
  const list = (items: string[]) => `[${items.join(', ')}]`;
  const values: Record<string, string> = {
    'real frameworks': list(ids(true)),
    "real frameworks' folders": list(ids(true).map((id) => `/frameworks/${id}`)),
    'config-only frameworks, joined': `"${ids(false).join(',')}"`,
  };
  const fill = (file: string) =>
    readFileSync(join(packageRoot, file), 'utf8').replace(/^( *\w+): .* # generated: (.*)$/gm, (_, key, name) => {
      if (!values[name]) throw new Error(`${file}: nothing generates "${name}"`);
      return `${key}: ${values[name]} # generated: ${name}`;
    });
  return Object.fromEntries(FILES.map((file) => [file, fill(file)]));
};
