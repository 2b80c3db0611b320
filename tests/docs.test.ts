import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { globSync } from 'tinyglobby';
import { packageRoot } from '../src/util/package.ts';

const FENCED_CODE = /^ *(`{3,}|~{3,}).*?^ *\1/gms;
const INLINE_CODE = /(`+).*?\1/g;
/** `[text](target)`, an image, or the definition `[label]: target`. */
const LINK = /(?:\]\(|^\[[^\]]+\]: +)([^\s)]+)/gm;
const HAS_SCHEME = /^[a-z][a-z\d+.-]*:/i;

const proseOf = (file: string) => readFileSync(file, 'utf8').replace(FENCED_CODE, '');

/** As GitHub makes them: a repeated heading gets `-1`, `-2` and so on. */
function anchorsOf(file: string): string[] {
  const slugs = [...proseOf(file).matchAll(/^#{1,6} +(.+)/gm)].map(([, heading]) =>
    heading
      .replace(/\]\([^)]*\)/g, '')
      .trim()
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );
  return slugs.map((slug, index) => {
    const repeats = slugs.slice(0, index).filter((earlier) => earlier === slug).length;
    return repeats > 0 ? `${slug}-${repeats}` : slug;
  });
}

function resolves(link: string, page: string): boolean {
  const [path, anchor] = link.split('#').map(decodeURIComponent);
  const target = path ? join(dirname(page), path) : page;
  return existsSync(target) && (!anchor || !target.endsWith('.md') || anchorsOf(target).includes(anchor));
}

describe('the docs', () => {
  it('link only to files and headings that exist', () => {
    const links = globSync(['README.md', 'docs/**/*.md'], { cwd: packageRoot }).flatMap((page) =>
      [...proseOf(join(packageRoot, page)).replace(INLINE_CODE, '').matchAll(LINK)]
        .map(([, link]) => ({ page, link }))
        .filter(({ link }) => !HAS_SCHEME.test(link)),
    );
    expect(links).to.not.be.empty;
    const broken = links.filter(({ page, link }) => !resolves(link, join(packageRoot, page)));
    expect(broken.map(({ page, link }) => `${page}: ${link}`)).to.eql([]);
  });
});
