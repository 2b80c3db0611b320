// Run in an installed pin's folder: links each program that its package.json names under `crosslab.bin` into `bin/`.
// Agents are installed without their install scripts, so npm's own `.bin` may hold only stubs.
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { brotliDecompressSync } from 'node:zlib';

const { crosslab } = JSON.parse(new TextDecoder().decode(readFileSync('package.json')));
mkdirSync('bin', { recursive: true });
for (const [name, template] of Object.entries(crosslab.bin)) {
  const segments = template.replace('{os}', process.platform).replace('{arch}', process.arch).split('/');
  const path = segments.reduce(
    (dir, segment) => join(dir, segment === '*' && existsSync(dir) ? readdirSync(dir)[0] : segment),
    'node_modules',
  );
  // Some makers ship the program packed, and leave it to their launcher to unpack.
  if (!existsSync(path) && existsSync(`${path}.br`)) {
    writeFileSync(path, brotliDecompressSync(readFileSync(`${path}.br`)));
    rmSync(`${path}.br`);
  }
  if (!existsSync(path)) {
    console.error(`npm installed no ${path}: there may be no build for ${process.platform}-${process.arch}`);
    process.exit(1);
  }
  chmodSync(path, 0o755);
  symlinkSync(join('..', path), join('bin', name));
}
