import type { LabEvent } from '../../contract/events.ts';
import type { Cell, PlannedCell } from '../../contract/report.ts';
import { oneLine, withoutLogCommands } from '../../util/printable.ts';
import { duration, listOf } from '../../util/text.ts';
import { gridsOf } from '../grid.ts';
import { tallyText } from '../outcome.ts';
import { markOfCell, proofText } from '../proof.ts';
import { createLogUpdate } from './libraries.ts';
import { fit, type Screen, styleOf } from './style.ts';
import { renderTable } from './table.ts';

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
const FRAME_MS = 120;
const MAX_LIVE_TABLE_CELLS = 100;
const REMINDER_MS = 5000;

/** Shows a run while it is under way. */
export interface Display {
  /** A line that stays. */
  say(text: string): void;
  /** Slow work before the cells. */
  progress(text: string): void;
  event(event: LabEvent): void;
  close(): void;
}

export const silentDisplay: Display = { say() {}, progress() {}, event() {}, close() {} };

class RunState {
  planned: PlannedCell[] = [];
  readonly ended: Cell[] = [];
  /** When each cell that is running started. */
  readonly running = new Map<string, number>();

  apply(event: LabEvent): void {
    if (event.type === 'run.start') {
      const selected = new Set(event.selected);
      this.planned = event.plan.cells.filter(({ id }) => selected.has(id));
    } else if (event.type === 'cell.start') this.running.set(event.id, performance.now());
    else if (event.type === 'cell.end') {
      this.running.delete(event.cell.id);
      this.ended.push(event.cell);
    }
  }

  get count(): string {
    return `${this.ended.length}/${this.planned.length}`;
  }
}

/** For a pipe or a CI log. Only a write reveals that the reader has gone, so a long silence gets a line too. */
export function lineDisplay(stream: NodeJS.WritableStream, screen: Screen): Display {
  const style = styleOf(screen);
  const state = new RunState();
  let reminder: NodeJS.Timeout | undefined;
  const write = (line: string) => {
    stream.write(withoutLogCommands(`${line}\n`));
    clearTimeout(reminder);
    reminder = setTimeout(remind, REMINDER_MS).unref();
  };
  const remind = () => {
    write(
      style.dim(
        `still running: ${oneLine(listOf([...state.running.keys()], 3)) || (state.planned.length > 0 ? 'the clean-up' : 'the preparation')}`,
      ),
    );
  };
  const say = (text: string) => write(oneLine(text));
  return {
    say,
    progress: say,
    event(event) {
      state.apply(event);
      if (event.type === 'cell.start') write(style.dim(`start ${oneLine(event.id)}`));
      if (event.type !== 'cell.end') return;
      const { id, checks, durationMs, reused } = event.cell;
      const result = `${proofText([event.cell]) || tallyText(checks)} (${reused ? 'reused' : duration(durationMs)})`;
      write(`done  ${oneLine(id)} [${state.count}] ${style.badge(markOfCell(event.cell), result)}`);
    },
    close: () => clearTimeout(reminder),
  };
}

/** For a terminal: the table fills in as cells end, above the cells that are running. */
export function liveDisplay(stream: NodeJS.WriteStream, screen: () => Screen): Display {
  const update = createLogUpdate(stream, { showCursor: true });
  const state = new RunState();
  let table: string[] = [];
  let activity = 'Preparing';
  let frame = 0;
  const draw = () => {
    const style = styleOf(screen());
    const busy = (text: string) =>
      `${style.cyan(SPINNER.charAt(frame % SPINNER.length))} ${fit(oneLine(text), style.width - 3)}`;
    const running = [...state.running].map(
      ([id, since]) => `${id} ${Math.floor((performance.now() - since) / 1000)} s`,
    );
    const status = state.planned.length > 0 ? [...running.map(busy), `${state.count} cells`] : [busy(activity)];
    const room = (stream.rows || 24) - 2;
    update([...(table.length + status.length <= room ? table : []), ...status.slice(-room)].join('\n'));
  };
  const timer = setInterval(() => {
    frame++;
    draw();
  }, FRAME_MS).unref();
  return {
    say(text) {
      update.clear();
      stream.write(withoutLogCommands(`${styleOf(screen()).block('', oneLine(text)).join('\n')}\n`));
    },
    progress(text) {
      activity = text;
    },
    event(event) {
      state.apply(event);
      if (event.type !== 'cell.end' || state.planned.length > MAX_LIVE_TABLE_CELLS) return;
      const grids = gridsOf(state.ended, state.planned);
      table = ['', ...grids.flatMap((grid) => [...renderTable(grid, styleOf(screen())), ''])];
    },
    close() {
      clearInterval(timer);
      update.clear();
    },
  };
}
