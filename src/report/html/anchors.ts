import type { Cell, Check } from '../../contract/report.ts';
import { digest } from '../../util/text.ts';
import type { Result } from '../grid.ts';

const LONGEST_NAME = 80;

/** The ids on a page. They are made of names, so an address says what it leads to and holds in the next run's page. */
export class Anchors {
  readonly #taken = new Set<string>();
  readonly #cells = new Map<Cell, { path: string; parts: Map<string, string> }>();
  readonly #checks = new Map<Cell, Map<Check, string>>();

  cell(cell: Cell): string {
    return `cell/${this.#of(cell).path}`;
  }

  part(result: Result): string {
    return `cell/${this.#partPath(result)}`;
  }

  /** A result as one place of a finding. */
  check(result: Result): string {
    const { cell, check } = result;
    const known = this.#checks.get(cell) ?? new Map<Check, string>();
    const id = known.get(check) ?? this.#free(`check/${this.#partPath(result)}/${slug(check.id)}`, check.message);
    this.#checks.set(cell, known.set(check, id));
    return id;
  }

  #of(cell: Cell) {
    const known = this.#cells.get(cell) ?? {
      path: this.#free(cell.id.split(' ').map(slug).join('/'), cell.id),
      parts: new Map<string, string>(),
    };
    this.#cells.set(cell, known);
    return known;
  }

  #partPath({ cell, check: { part } }: Result): string {
    const { path, parts } = this.#of(cell);
    const own = parts.get(part) ?? this.#free(`${path}/${slug(part)}`, part);
    parts.set(part, own);
    return own;
  }

  /** `wanted`, or if that is taken, `wanted` with a digest of what tells the two apart. */
  #free(wanted: string, difference: string): string {
    let id = wanted;
    for (let turn = 0; this.#taken.has(id); turn++) id = `${wanted}~${digest(difference, `${turn}`).slice(0, 6)}`;
    this.#taken.add(id);
    return id;
  }
}

function slug(name: string): string {
  return [...name.replace(/[^\p{L}\p{N}_.:@/-]+/gu, '-')].slice(0, LONGEST_NAME).join('');
}
