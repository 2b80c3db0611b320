// Plays recordings of real agents back to the lab's own script and judging. `npm run record` makes them.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFramework } from '../../src/agents/registry.ts';
import { loadDriver } from '../../src/agents/target.ts';
import { resolveSubject } from '../../src/capability/fixtures.ts';
import { loadSubjects } from '../../src/capability/load.ts';
import { ScriptedModel } from '../../src/lab/conversation/scripted-model.ts';
import { dialects } from '../../src/model/dialects/index.ts';
import { addedSince } from '../../src/model/script.ts';
import { agendaOf, controlAgenda } from '../../src/suites/run/agenda.ts';
import { Judge } from '../../src/suites/run/checks/judge.ts';
import { judgeParts } from '../../src/suites/run/checks/parts.ts';
import { observe } from '../../src/suites/run/observe.ts';
import { readabilityCheck } from '../../src/suites/run/users-own.ts';
import { packageRoot } from '../../src/util/package.ts';

export const RECORDED = join(packageRoot, 'tests/recorded');

/** Each request repeats the one before it, so a file holds every list item once, under `pieces`. */
export function pack(recording) {
  const pieces = new Map();
  const numberOf = (item) => {
    const text = JSON.stringify(item);
    return pieces.get(text) ?? pieces.set(text, pieces.size).get(text);
  };
  const packBody = (body) =>
    Object.fromEntries(
      Object.entries(body).map(([key, value]) => [
        key,
        { [Array.isArray(value) ? 'all' : 'one']: [value].flat().map(numberOf) },
      ]),
    );
  const lines = Object.entries(recording).map(
    ([key, value]) => `"${key}": ${JSON.stringify(value, (name, it) => (name === 'sent' ? packBody(it) : it))}`,
  );
  return `{\n${lines.join(',\n')},\n"pieces": [\n${[...pieces.keys()].join(',\n')}\n]}\n`;
}

export function recorded(framework, fixture) {
  const text = readFileSync(join(RECORDED, framework, `${fixture}.json`), 'utf8');
  const { pieces } = JSON.parse(text);
  const unpackBody = (body) =>
    Object.fromEntries(
      Object.entries(body).map(([key, { all, one }]) => [key, all?.map((at) => pieces[at]) ?? pieces[one[0]]]),
    );
  return JSON.parse(text, (name, it) => (name === 'pieces' ? undefined : name === 'sent' ? unpackBody(it) : it));
}

export function everyRecording() {
  return readdirSync(RECORDED).flatMap((framework) =>
    readdirSync(join(RECORDED, framework)).map((file) => recorded(framework, file.replace('.json', ''))),
  );
}

/** The recording with `change` applied to each text in its requests. */
export function withTexts(recording, change) {
  const inBody = (body) => JSON.parse(JSON.stringify(body), (_, it) => (typeof it === 'string' ? change(it) : it));
  return JSON.parse(JSON.stringify(recording), (name, it) => (name === 'sent' ? inBody(it) : it));
}

const contexts = new Map();

async function contextOf({ framework: id, fixture }) {
  const key = `${id} ${fixture}`;
  if (!contexts.has(key)) {
    const framework = await findFramework(id);
    const [subject] = await loadSubjects(resolveSubject(fixture));
    contexts.set(key, { framework, subject, driver: await loadDriver(framework) });
  }
  return contexts.get(key);
}

/** Gives a turn's requests to the scripted model, as the agent did. Its replies are added to `replies`. */
async function replayTurn({ requests: stored, history, ...rest }, driver, script, replies = []) {
  const read = ({ path, sent }) => ({ path, headers: {}, body: sent, ...dialects[driver.dialect].read(sent) });
  const requests = stored.map(read);
  const model = new ScriptedModel(driver, script);
  for (const request of requests) replies.push(await model.reply(request));
  const request = requests.find(({ tools }) => tools.length > 0);
  const added = request ? addedSince(history && read(history), request) : [];
  return {
    stdout: '',
    stderr: '',
    complaints: '',
    hosts: [],
    approvals: [],
    ...rest,
    request,
    added,
    requests,
    afterwards: model.afterwards,
  };
}

/** What the lab saw and judged. `statuses` reads like `{ 'skill:x used': 'pass' }`, with `lingers` after each part. */
export async function replay(recording) {
  const { framework, subject, driver } = await contextOf(recording);
  const parts = recording.parts.map((index) => subject.parts[index]);
  const partOf = (id) => parts.find((part) => part.id === id);
  const servers = recording.servers.map((server) => ({ ...server, part: partOf(server.part) }));
  const replies = [];
  const witnesses = [...recording.witnesses];
  const playing = (turn) => ({
    driver,
    sandbox: { takeHosts: async () => [] },
    ask: (_prompt, { script }) => replayTurn(turn, driver, script, replies),
    async addWitness(command) {
      const { name = '', ran = false, trace = '' } = witnesses.shift() ?? {};
      const line = `${name} $?`;
      return { name, line, command: `${command}\n${line}`, ran: async () => ran, ranIn: async () => trace };
    },
  });

  const agenda = agendaOf(parts, servers, subject, driver);
  const counts = [...recording.counts];
  const main = await observe(playing(recording.main), agenda, { countFirings: async () => counts.shift() ?? Infinity });
  const control = await observe(playing(recording.control), controlAgenda(agenda));
  const commands = new Map();
  for (const [id, turn] of Object.entries(recording.commands)) commands.set(partOf(id), await replayTurn(turn, driver));
  const firings = new Map(Object.entries(recording.firings).map(([id, runs]) => [partOf(id), runs]));
  const firedAgain = new Set(recording.firedAgain.map(partOf));
  const { transcript, moments, finished } = main;
  const turns = [{ occasion: 'turn', transcript, lead: [], moments, firings, finished }];
  const typedSkills = new Map();
  for (const [id, turn] of Object.entries(recording.typedSkills))
    typedSkills.set(partOf(id), await replayTurn(turn, driver));
  const seen = {
    parts,
    servers,
    main,
    control: { ...control, firedAgain },
    turns,
    commands,
    typedSkills,
    askedUses: new Map(),
  };

  const judge = new Judge(framework.name, subject);
  const judged = judgeParts(seen, driver, subject, judge);
  const checks = [
    ...[readabilityCheck(agenda, control, judge) ?? []].flat(),
    ...[...judged.values()].flatMap((it) => it.checks),
  ];
  const statuses = Object.fromEntries([
    ...checks.map(({ part, id, status }) => [`${part} ${id}`, status]),
    ...[...judged].map(([{ id }, { stillNamed }]) => [`${id} lingers`, Boolean(stillNamed)]),
  ]);
  return { ...seen, subject, driver, replies, checks, statuses };
}
