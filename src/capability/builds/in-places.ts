/** The parts that an agent would find in its own places, wherever in a tree those lie. */

import { posix } from 'node:path';
import { asRecord } from '../../util/json.ts';
import { groupBy } from '../../util/lists.ts';
import { combine } from '../discover.ts';
import { asTexts, readDocument } from '../document.ts';
import { hooksInScript } from '../layouts/opencode.ts';
import { readMarkdown } from '../markdown.ts';
import { hooksAt } from '../parts/hooks.ts';
import { listenersAt } from '../parts/listeners.ts';
import { commandsAt, instructionsAt, subagentsAt, tomlSubagentsAt } from '../parts/prompts.ts';
import { serversInConfig } from '../parts/servers.ts';
import { skillsBelow } from '../parts/skills.ts';
import type { Part, Subject } from '../subject.ts';
import { inside, parentOf, type Tree } from '../tree.ts';
import { hiddenFolderOf, PLACE_KINDS, type PlaceKind, type Reader } from './readers.ts';

const SCRIPT = /\.[cm]?[jt]s$/;

/** The path in the tree that stands for a place, if one does. */
export type Locate = (place: string, kind: PlaceKind) => string | undefined;

export type InPlaces = Pick<Subject, 'parts' | 'untested'>;

/** With `isChosen`, an agent that has skills in its own folders is not also given another agent's. */
export function partsInPlaces(tree: Tree, reader: Reader, locate: Locate, isChosen = false): InPlaces {
  const untested: InPlaces['untested'] = [];
  const inPlace = (kind: PlaceKind, place: string): Part[] => {
    const at = locate(place, kind);
    if (at === undefined) return [];
    const listed = kind === 'mcp' ? listedScripts(tree, reader, at, untested) : [];
    return [...partsAt(tree, reader, kind, at), ...listed].map((part) => ({
      ...part,
      place: posix.join(place, posix.relative(`/${at}`, `/${part.file}`)),
    }));
  };
  const found = PLACE_KINDS.flatMap((kind) => {
    const all = reader.places[kind].flatMap((place) => inPlace(kind, place));
    const own = all.filter(({ place = '' }) => reader.folders.includes(hiddenFolderOf(place) ?? ''));
    return isChosen && kind === 'skills' && own.length > 0 ? own : all;
  });
  // Of a skill's copies in several places, the agent decides which it takes.
  const copies = groupBy(found, ({ kind, id }) => (kind === 'skill' ? id : '')).flatMap(([first, ...rest]) =>
    first.kind === 'skill' ? rest.filter(({ file }) => tree.text(file) !== tree.text(first.file)) : [],
  );
  const combined = combine(tree, [{ parts: found.filter((part) => !copies.includes(part)) }]);
  const placeOf = new Map(found.map(({ file, place }) => [file, place]));
  const parts = combined.parts.map((part) => ({ ...part, place: part.place ?? placeOf.get(part.file) }));
  return { parts: [...parts, ...copies], untested: [...combined.untested, ...untested] };
}

function partsAt(tree: Tree, reader: Reader, kind: PlaceKind, at: string): Part[] {
  const document = (file: string) => readDocument(tree, file) ?? [];
  switch (kind) {
    case 'skills':
      return skillsBelow(tree, at, '').filter(({ dir }) => dir !== at);
    case 'mcp':
      return [at].flatMap(document).flatMap((config) => {
        const { projectsKey = '', serversKey } = reader;
        const projects = Object.keys(asRecord(config.fields[projectsKey])).map((project) => [projectsKey, project]);
        return [[], ...projects].flatMap((above) => serversInConfig(config, [...above, ...serversKey]));
      });
    case 'hooks': {
      const files = at.endsWith('*.json') ? tree.list(parentOf(at)).filter((file) => file.endsWith('.json')) : [at];
      return files.flatMap(document).flatMap((config) => hooksAt(config, ['hooks']));
    }
    case 'scripts':
      if (reader.events) return listenersAt(tree, at, reader.events);
      return tree.list(at).flatMap((file) => (/\.[jt]s$/.test(file) ? hooksInScript(tree, file) : []));
    case 'commands':
      return [...commandsAt(tree, at, 'markdown'), ...commandsAt(tree, at, 'toml')];
    case 'subagents':
      return [...subagentsAt(tree, at).filter(({ file }) => isForTheModel(tree, file)), ...tomlSubagentsAt(tree, at)];
    case 'instructions':
      return instructionsAt(tree, at).map((part) => ({ ...part, id: `instructions:${posix.basename(at)}` }));
  }
}

/** Beside its subagents, an agent's folder holds those that only a user can switch to. */
function isForTheModel(tree: Tree, file: string): boolean {
  const { fields } = readMarkdown(tree, file);
  const isOff = fields.disable === true || fields['disable-model-invocation'] === true || fields.infer === false;
  return fields.mode !== 'primary' && !isOff;
}

/** The hooks of the scripts that a config lists. What it lists by a package's name goes to `untested`. */
function listedScripts(tree: Tree, { scriptsKey }: Reader, config: string, untested: InPlaces['untested']): Part[] {
  const entries = scriptsKey ? asTexts(readDocument(tree, config)?.fields[scriptsKey]) : [];
  return entries.flatMap((written) => {
    const file = inside(parentOf(config), written) ?? '';
    if (SCRIPT.test(file) && tree.isFile(file)) return hooksInScript(tree, file);
    untested.push({ id: `plugin:${written}`, reason: `${config} lists it, and it is no script beside that file.` });
    return [];
  });
}
