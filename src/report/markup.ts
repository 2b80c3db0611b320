import { printable } from '../util/printable.ts';

/** HTML or XML that we wrote. Anything else that enters a template is text, and is escaped. */
export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

type Content = Markup | string | number | false | null | undefined | Content[];

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** A template tag. Attribute values must be in double quotes. */
export function markup(strings: TemplateStringsArray, ...values: Content[]): Markup {
  return new Markup(strings.reduce((source, next, index) => source + sourceOf(values[index - 1]) + next));
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  // `join` would copy all the text again at each level of a page.
  if (Array.isArray(content)) return content.reduce<string>((source, item) => source + sourceOf(item), '');
  if (!content && content !== 0) return '';
  return printable(String(content)).replace(/[&<>"]/g, (character) => ENTITIES[character] ?? '');
}
