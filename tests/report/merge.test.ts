import { expect } from 'chai';
import fc from 'fast-check';
import { LabError } from '../../src/contract/errors.ts';
import { buildReport } from '../../src/report/build.ts';
import { mergeLogs } from '../../src/report/merge.ts';
import { parseLog } from '../../src/report/read-log.ts';
import { shardOf } from '../../src/runner/plan.ts';
import { AGENTS, cell, check, eventsOf, ladder } from './samples.ts';

const SEEDED = { seed: 5, numRuns: 100 };
const CELLS = AGENTS.map((id) => cell('s', id, ladder('a', id === 'codex')));
const textOf = (events) => events.map((event) => `${JSON.stringify(event)}\n`).join('');
const merge = (...shards) => mergeLogs(shards.map((events, index) => parseLog(textOf(events), `log${index}`)));

function shard(index, total, cells = CELLS, fields = {}) {
  const [start, ...rest] = eventsOf(shardOf(cells, { index, total }));
  return [{ ...start, plan: eventsOf(cells)[0].plan, shard: { index, total }, ...fields }, ...rest];
}

describe('reading an event log', () => {
  const [start, begin, finish, end] = eventsOf(CELLS.slice(0, 1));
  const deep = JSON.parse(`${'['.repeat(100)}${']'.repeat(100)}`);
  const refusals = {
    'log:2: not JSON': `${textOf([start])}{"type":"cell.e`,
    'log:3: cell.checks.0.status': `${textOf([start])}\n${textOf([finish]).replace('"pass"', '"fine"')}`,
    'log:1: schema': textOf([{ ...start, schema: 'crosslab.events.v9' }]),
    'log:1: cell.start comes before run.start': textOf([begin]),
    'log:3: cell.end comes after run.end': textOf([start, end, finish]),
    'log:3: a second run': textOf([start, end, start]),
    'log:3: the cell "s/claude-code" has ended already': textOf([start, finish, finish]),
    'log:1: nested more than 64': textOf([{ ...start, deep }]),
    'log: not UTF-8': Buffer.from(textOf([start]), 'utf16le').toString(),
    'log: empty': '\n',
  };
  for (const [message, text] of Object.entries(refusals)) {
    it(`says "${message}"`, () => expect(() => parseLog(text, 'log')).to.throw(LabError, message));
  }

  it('reads a damaged log or refuses it, and never crashes', () => {
    const text = textOf(eventsOf(CELLS.slice(0, 2)));
    const damage = [fc.nat(text.length), fc.nat(40), fc.oneof(fc.string(), fc.json())];
    const property = fc.property(...damage, (at, length, junk) => {
      try {
        buildReport(mergeLogs([parseLog(text.slice(0, at) + junk + text.slice(at + length), 'log')]));
      } catch (error) {
        expect(error).to.be.instanceOf(LabError);
      }
    });
    fc.assert(property, SEEDED);
  });
});

describe('merging shards', () => {
  it('gives the report of one run, for any cells, number of shards, order and line ending', () => {
    const status = fc.constantFrom('pass', 'warn', 'fail', 'skip', 'error');
    const seeds = fc.array(fc.tuple(fc.constantFrom(null, ...AGENTS), status, fc.string({ unit: 'binary' })), {
      minLength: 1,
    });
    const orders = fc
      .integer({ min: 1, max: 6 })
      .chain((n) => fc.shuffledSubarray([...Array(n).keys()], { minLength: n }));
    const property = fc.property(seeds, orders, fc.constantFrom('\n', '\r\n', '\n\n'), (seeds, order, ending) => {
      const cells = seeds.map(([id, status, message], at) =>
        cell(`s${at}`, id, [check('a', 'b', status, { message })]),
      );
      const texts = order.map((index) => textOf(shard(index + 1, order.length, cells)).replaceAll('\n', ending));
      expect(buildReport(mergeLogs(texts.map((text) => parseLog(text, 'log'))))).to.eql(buildReport(eventsOf(cells)));
    });
    fc.assert(property, SEEDED);
  });

  it('keeps fields that it does not know', () => {
    const cells = [cell('s', 'one', [check('a', 'b', 'pass', { extra: 1, location: { file: 'f', column: 2 } })])];
    const events = merge(shard(1, 2, cells), shard(2, 2, cells, { host: 'ci' }));
    expect(events[0].host).to.equal('ci');
    expect(buildReport(events).cells).to.eql(cells.map((cell) => ({ ...cell, parts: [] })));
  });

  it('reports a shard that was killed, with the cells that did end', () => {
    const report = buildReport(merge(shard(1, 2), shard(2, 2).slice(0, 3)));
    expect(report.problems).to.eql(['Shard 2/2: The run did not end.', '2 cells did not run.']);
    expect([report.exitCode, report.cells.length]).to.eql([2, 5]);
  });

  const plan = (cells) => ({ plan: { ...eventsOf(cells)[0].plan, id: 'other' } });
  const refusals = {
    'Shard 2/3 is missing': [shard(1, 3), shard(3, 3)],
    '11/1000000000 and more are missing': [shard(1, 1e9)],
    'Shard 1/2 is given more than once': [shard(1, 2), shard(2, 2), shard(1, 2)],
    'are shards 1/2 and 2/3': [shard(1, 2), shard(2, 3)],
    'different plans: only one has s/claude-code': [shard(1, 2), shard(2, 2, CELLS, plan(CELLS.slice(1)))],
    'different plans: the cells are the same': [shard(1, 2), shard(2, 2, CELLS, plan(CELLS))],
    'from crosslab 0.1.0 and 9.0.0': [shard(1, 2), shard(2, 2, CELLS, { version: '9.0.0' })],
    "each of the plan's cells once": [shard(1, 2), shard(1, 2, CELLS, { shard: { index: 2, total: 2 } })],
  };
  for (const [message, shards] of Object.entries(refusals)) {
    it(`refuses with "${message}"`, () => expect(() => merge(...shards)).to.throw(LabError, message));
  }
});

describe('sharding', () => {
  it('deals every framework evenly, in whatever order the cells come', () => {
    const cells = AGENTS.flatMap((id) => [1, 2, 3, 4].map((subject) => cell(`s${subject}`, id, [])));
    for (const index of [1, 2, 3]) {
      const mine = shardOf(cells, { index, total: 3 });
      expect(mine.length).to.be.within(9, 10);
      for (const id of AGENTS) expect(mine.filter(({ framework }) => framework === id).length).to.be.within(1, 2);
      expect(shardOf(cells.toReversed(), { index, total: 3 })).to.have.members(mine);
    }
  });
});
