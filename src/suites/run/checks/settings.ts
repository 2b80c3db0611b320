import type { Skill, SlashCommand, Subagent, Subject } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import { userConfigOf } from '../../../install/placeholders.ts';
import { excerpt } from '../../../util/checks.ts';
import type { Judge } from './judge.ts';

/** Whether the plugin's settings were put into a text. `sent` gives what the model got. No check if it names none. */
export function settingsCheck(
  part: Skill | SlashCommand | Subagent,
  sent: () => string,
  subject: Subject,
  judge: Judge,
): Check[] {
  const settings = userConfigOf(subject);
  // In a plugin that has no settings, such a text is an example.
  const found = Object.keys(settings).length > 0 ? [...part.body.matchAll(/\$\{(user_config\.\w+)\}/g)] : [];
  const named = found.map(([written, key = '']) => ({ written, value: settings[key] }));
  if (named.length === 0) return [];
  const arrived = sent();
  const on = judge.on('filled', part);
  const left = named.find(({ written }) => arrived.includes(written));
  if (!left) return [on.pass('No placeholder of a setting was left in its text.')];
  return [
    on.warn(`The model got ${left.written} as it is written.`, {
      hint:
        left.value === undefined
          ? 'The manifest gives no such setting a default. Give it one, or if users must set it, a value under `userConfig` in crosslab.yaml.'
          : `${judge.agent} does not put that setting into a text.`,
      evidence: excerpt('The text as sent', arrived, left.written),
    }),
  ];
}
