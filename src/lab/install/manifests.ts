import type { Target } from '../../agents/target.ts';
import type { Manifest, Subject } from '../../capability/subject.ts';
import type { Scope } from '../../install/client-schema.ts';

/** `formats` is in order of preference. */
export function firstManifest(
  { manifests }: Pick<Subject, 'manifests'>,
  formats: readonly string[],
): Manifest | undefined {
  return formats.flatMap((format) => manifests.filter((manifest) => manifest.format === format))[0];
}

/** The manifest that the agent's own plugin mechanism takes, if there is one. */
export function nativeManifest(subject: Subject, { agent }: Target, scope: Scope): Manifest | undefined {
  const mechanism = agent?.driver.plugins;
  return mechanism?.scopes.includes(scope) ? firstManifest(subject, mechanism.formats) : undefined;
}
