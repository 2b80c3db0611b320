import { join } from 'node:path';
import { LabError } from '../contract/errors.ts';
import { lintSubject } from './lint/index.ts';
import type { BareSubject } from './read.ts';

export function isEmpty(subjects: BareSubject[]): boolean {
  return subjects.every(({ parts, untested, builds }) => parts.length === 0 && untested.length === 0 && !builds);
}

/** For a folder in which nothing was found. It names the cause where there is one, such as a broken MCP file. */
export function nothingToTest(path: string, subjects: BareSubject[]): LabError {
  const cause = subjects.flatMap(lintSubject).find(({ explains }) => explains);
  if (cause) {
    const place = `${path.endsWith(cause.file) ? path : join(path, cause.file)}:${cause.line}`;
    return new LabError(`${place}: nothing to test. ${cause.message}`, cause.fix);
  }
  const others = subjects
    .flatMap(({ otherFiles = [] }) => otherFiles.slice(0, 1))
    .map(({ file, explain }) => `${file} is for an agent. ${explain().hint}`);
  const notes = [...subjects.flatMap((subject) => subject.notes), ...others].slice(0, 3);
  const next = 'Name a folder that holds a SKILL.md, skills, an .mcp.json, a plugin or a marketplace.';
  return new LabError(`${path}: nothing to test`, [...notes, next].join(' '));
}
