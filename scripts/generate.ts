// Writes the files that are derived from frameworks/ and the schemas. With --check, fails if one is stale.
// Each module in generate/ returns its files as { path: content }.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { packageRoot } from '../src/util/package.ts';

for (const name of readdirSync(new URL('generate', import.meta.url))) {
  const files: Record<string, string> = await (await import(`./generate/${name}`)).default();
  for (const [file, content] of Object.entries(files)) {
    const path = join(packageRoot, file);
    if (existsSync(path) && readFileSync(path, 'utf8') === content) continue;
    if (process.argv.includes('--check')) {
      console.error(`${file} is stale. Run \`npm run generate\`.`);
      process.exitCode = 1;
    } else {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
      console.log(`Wrote ${file}`);
    }
  }
}
