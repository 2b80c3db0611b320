/** Which of a subject's builds a framework gets. */
import { relative } from 'node:path';
import type { Target } from '../../agents/target.ts';
import type { Build, Part, Subject } from '../../capability/subject.ts';
import { unique } from '../../util/lists.ts';

/** The subject as this framework's users install it: the very same object, where it has no build for them. */
export function subjectFor(subject: Subject, target: Target): Subject {
  const build = subject.builds?.[target.framework.id];
  if (!build || (!build.stated && hasOwnPlugin(subject, build, target))) return subject;
  const { name, plugin, config, otherFiles } = subject;
  return {
    ...build,
    name,
    plugin,
    config,
    otherFiles,
    notes: unique([...build.notes, ...subject.notes]),
    untested: [...build.untested, ...lacking(subject, build, target)],
  };
}

/** A plugin in an agent's very own format is what its users install, unless it is only a file of the build. */
function hasOwnPlugin({ manifests, root }: Subject, build: Build, { agent }: Target): boolean {
  const manifest = manifests.find(({ format }) => format === agent?.driver.plugins?.formats[0]);
  const isInBuild = (file: string) => !relative(root, build.root) && build.parts.some((part) => part.file === file);
  // A plugin that was only inferred from its folders is no one's stated way to install.
  return Boolean(manifest?.marketplaceEntry ?? (manifest?.file && !isInBuild(manifest.file)));
}

/** What other agents' users get, and these do not. Hooks and instructions go by other names in each agent. */
function lacking(
  subject: Subject,
  build: Pick<Build, 'parts' | 'untested'>,
  { framework }: Target,
): Subject['untested'] {
  const hasHooks = build.parts.some(({ kind }) => kind === 'hook');
  const counts = ({ kind }: Part) => kind !== 'instructions' && !(kind === 'hook' && hasHooks);
  const all = [subject, ...Object.values(subject.builds ?? {})].flatMap(({ parts }) => parts.filter(counts));
  const held = new Set([...build.parts, ...build.untested].map(({ id }) => id));
  const reason = `The build for ${framework.name} does not have it.`;
  return unique(all.map(({ id }) => id)).flatMap((id) => (held.has(id) ? [] : { id, reason, unsupported: true }));
}
