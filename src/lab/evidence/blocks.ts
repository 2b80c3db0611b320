/** What became of each block that a server sent, by the time that it reached the model. */
import type { Block } from '../../mcp/blocks.ts';
import { parseJson, valuesIn } from '../../util/json.ts';
import { groupBy } from '../../util/lists.ts';
import { grouped } from '../../util/text.ts';
import type { ActionResult } from '../conversation/actions.ts';
import { arrival, SentText, sampleLines } from './arrival.ts';
import { normalize } from './names.ts';

/** No agent cuts a text below this size, and above it a gap between sampled lines is looked for. */
export const LONG_TEXT = 10_000;
const KEPT_SHARE = 0.9;
const COUNTED_LINES = 2000;
const SANDBOX_FILE = /\/lab\/[^\n"'`]*\/[\w.-]+/;

export interface BlockFate {
  kind: Block['kind'];
  /** `as-text`: the model got base64, which it can neither see nor hear. */
  fate: 'kept' | 'cut' | 'moved' | 'as-text' | 'dropped';
  /** For a sentence, such as "its text (66 KB) was cut to 816 of 1,200 lines (45 KB)". */
  told: string;
}

export function sizeOf(bytes: number): string {
  return bytes < 1000 ? `${bytes} B` : `${grouped(Math.round(bytes / 1000))} KB`;
}

/** How much of a text arrived. Undefined if all of it did. */
function remainsOf(text: string, sent: SentText): string | undefined {
  const lines = text.split('\n').filter((line) => line.trim());
  const isOneBlob = lines.length < text.length / 1000;
  const pieces = isOneBlob ? (text.match(/[\s\S]{1,200}(?:[ ,\n]|$)/g) ?? []) : lines;
  const step = Math.ceil(pieces.length / COUNTED_LINES);
  const tried = pieces.filter((_, at) => at % step === 0);
  const kept = tried.filter((piece) => sent.has(piece));
  if (kept.length === tried.length) return undefined;
  const size = sizeOf(Buffer.byteLength(kept.join('\n')) * step);
  const count = `${step > 1 ? 'about ' : ''}${grouped(kept.length * step)} of ${grouped(lines.length)} lines`;
  return isOneBlob ? `about ${size}` : `${count} (${size})`;
}

type Found = [BlockFate['fate'], rest?: string | undefined];

function fateOfText(texts: string[], sent: SentText, inFile: boolean): Found {
  const text = texts.join('\n');
  const { state } = arrival(sampleLines(texts), '', sent);
  const isLong = text.length > LONG_TEXT;
  const rest = state === 'cut' || isLong ? remainsOf(text, sent) : undefined;
  // Where lines or values repeat, each may be there and most of the text be gone. Only its length shows that.
  const [whole, arrived] = isLong ? [normalize(text).length, normalize(sent.text).length] : [0, 0];
  if (state === 'whole' && !rest && arrived < KEPT_SHARE * whole)
    return [inFile ? 'moved' : 'cut', `about ${sizeOf(Buffer.byteLength(sent.text))}`];
  // A long text that is all there is about as long when it arrives.
  if (state === 'unknown' || (state === 'whole' && (!rest || sent.text.length > text.length))) return ['kept'];
  const isStart = state === 'cut' || (isLong && !rest?.match(/^(about )?0 /));
  if (inFile && isLong) return ['moved', isStart ? rest : undefined];
  return isStart ? ['cut', rest] : ['dropped'];
}

function fateOfBytes(
  blocks: Extract<Block, { data: string }>[],
  { media = [] }: ActionResult,
  sent: SentText,
  inFile: boolean,
): Found {
  // An agent may encode an image anew, so they are counted and not compared.
  const family = blocks[0]?.mimeType.split('/')[0];
  const shown = media.filter((type) => type.startsWith(`${family}/`)).length;
  if (shown > 0) return shown >= blocks.length ? ['kept'] : ['cut', `${shown} of ${blocks.length}`];
  const decoded = blocks.map(({ data }) => Buffer.from(data.slice(0, 4000), 'base64').toString());
  if (family === 'text' && arrival(sampleLines(decoded), '', sent).state === 'whole') return ['kept'];
  if (blocks.some(({ data }) => data && sent.text.includes(data.slice(0, 60)))) return ['as-text'];
  return [inFile ? 'moved' : 'dropped'];
}

const WORDS: Record<BlockFate['fate'], (rest: string | undefined) => string> = {
  kept: () => 'was kept',
  cut: (rest) => `was cut${rest ? ` to ${rest}` : ''}`,
  moved: (rest) => `was moved to a file${rest ? `, and the model got its path and ${rest}` : ''}`,
  'as-text': () => 'came as base64 text',
  dropped: () => 'was dropped',
};

/** One entry for each kind of block. */
export function fatesOf(blocks: Block[], outcome: ActionResult): BlockFate[] {
  const sent = new SentText(outcome.result ?? '');
  const own = blocks.flatMap((block) => ('text' in block ? block.text : [])).join('\n');
  const file = SANDBOX_FILE.exec(sent.text)?.[0];
  const inFile = file !== undefined && !own.includes(file);
  // Agents write JSON with the keys in an order of their own, so each value is sought by itself.
  const hasValues = (value: unknown) => fateOfText(valuesIn(value), sent, inFile);
  const structured = blocks.find((block) => 'value' in block);

  return groupBy(blocks, ({ kind }) => kind).map((same) => {
    const texts = same.flatMap((block) => ('text' in block ? block.text : []));
    const encoded = same.filter((block) => 'data' in block);
    const [{ kind }] = same;
    let [fate, rest]: Found =
      kind === 'structuredContent'
        ? hasValues(structured?.value)
        : encoded.length > 0
          ? fateOfBytes(encoded, outcome, sent, inFile)
          : fateOfText(texts, sent, inFile);
    const json = JSON.stringify(structured?.value) ?? '';
    // A text that only repeats the structured content loses nothing. Values that a text happens to share are no remains.
    if (
      kind === 'text' &&
      fate !== 'kept' &&
      structured &&
      hasValues(texts.map((it) => parseJson(it) ?? it))[0] === 'kept'
    )
      [fate, rest] = ['kept', undefined];
    if (kind === 'structuredContent' && fate !== 'kept')
      [fate, rest] = [json.length > LONG_TEXT ? fate : 'dropped', undefined];
    const bytes =
      kind === 'structuredContent'
        ? Buffer.byteLength(json)
        : Buffer.byteLength(texts.join('\n')) +
          encoded.reduce((sum, { data }) => sum + Buffer.byteLength(data, 'base64'), 0);
    const blockCount = same.length > 1 ? `${same.length} blocks, ` : '';
    return { kind, fate, told: `its ${kind} (${blockCount}${sizeOf(bytes)}) ${WORDS[fate](rest)}` };
  });
}
