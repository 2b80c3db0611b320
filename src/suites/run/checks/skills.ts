import type { Listed } from '../../../agents/driver.ts';
import type { Skill } from '../../../capability/subject.ts';
import type { Check } from '../../../contract/report.ts';
import type { ActionResult } from '../../../lab/conversation/actions.ts';
import type { Transcript } from '../../../lab/conversation/transcript.ts';
import { type Arrival, arrival, lostText, markerLines, SentText } from '../../../lab/evidence/arrival.ts';
import { normalize } from '../../../lab/evidence/names.ts';
import { isRefusal } from '../../../lab/evidence/refusal.ts';
import { visibleText } from '../../../lab/evidence/seen.ts';
import { evidence, excerpt } from '../../../util/checks.ts';
import { typedSkillArrival } from '../by-hand.ts';
import type { Observation } from '../observation.ts';
import { asTyped } from '../typing.ts';
import { type Judge, NOTHING_TO_SEEK, outputOf, stderrAbout } from './judge.ts';

export function listingEvidence(kind: string, listed: Listed[]) {
  return evidence('request', `The ${kind} in the request`, listed.map(({ name }) => name).join(', ') || '(none)', 1200);
}

/** The most letters that an agent's label stands for. */
const LEAD_IN = 24;

/** The description that was sent, or the author's if the two differ only by the agent's label. */
export function asWritten({ description, label }: Listed, written = ''): string | undefined {
  const [head = '', tail] = label ? (description?.split(label).map((it) => normalize(it)) ?? []) : [];
  const whole = normalize(written);
  const isSame =
    tail && whole.startsWith(head) && whole.endsWith(tail) && whole.length - (head + tail).length <= LEAD_IN;
  return isSame ? written : description;
}

/** Judges the skills of one cell, from the run with the subject and the control run without it. */
export class SkillChecks {
  readonly #main: Observation;
  readonly #control: Observation;
  readonly #judge: Judge;
  readonly #opening: SentText;
  /** Skills are used in one reply, so they share the text that came alongside. */
  readonly #shared = new Map<string, SentText>();

  constructor(main: Observation, control: Observation, judge: Judge) {
    this.#main = main;
    this.#control = control;
    this.#judge = judge;
    this.#opening = new SentText(visibleText(main.transcript.request));
  }

  /** Whether the agent still delivers the skill after its removal. */
  lingers(skill: Skill): boolean {
    return (this.#control.skills.get(skill) ?? []).some(
      ({ outcome }) => outcome && this.#arrival(skill, outcome).state === 'whole',
    );
  }

  /** `typed` is the turn in which a user invoked it, if the agent keeps it from the model. */
  checks(skill: Skill, typed?: Transcript): Check[] {
    const judge = this.#judge;
    const { listedSkills, transcript } = this.#main;
    const advertised = judge.on('advertised', skill);
    const found = this.#find(skill);
    if (!found) {
      const check =
        skill.hidden || skill.conditional
          ? advertised.skip(
              `It is held back from the model on purpose (${skill.hidden ? 'disable-model-invocation' : 'paths'}).`,
            )
          : advertised.fail(`${judge.agent} dropped this skill: the model was never told of it.`, {
              cause: 'agent',
              hint: 'Check the frontmatter of SKILL.md: `name` and `description`, as strict YAML, from the first byte on.',
              evidence: [
                ...stderrAbout(transcript, `${skill.folder}/SKILL.md`),
                ...listingEvidence('skills', listedSkills),
              ],
            });
      if (typed) return [check, asTyped(this.#usedByUser(skill, typed), typed, judge.agent)];
      if (check.status === 'fail') return [check, ...judge.notReached(check, ['described', 'used'], skill)];
      const why = skill.hidden
        ? `Only a user may invoke it, which in ${judge.agent} needs a terminal UI that the lab cannot drive.`
        : 'It is offered only once the model has touched a file that its `paths` fit.';
      return [check, judge.on('used', skill).skip(why, { hint: 'Write a scenario for it: `crosslab test`.' })];
    }

    const { listed, outcome } = found;
    const entry = [
      `>${listed.name}<`,
      `>\n${listed.name}\n`,
      `- ${listed.name}:`,
      `- ${listed.name} (`,
      `- ${listed.name}\n`,
    ].find((it) => this.#opening.text.includes(it));
    const seen = {
      evidence: excerpt('The listing', this.#opening.text, entry ?? `name: ${listed.name}`),
    };
    const listsAny = listedSkills.some(({ description }) => description);
    return [
      skill.hidden
        ? advertised.warn(`${judge.agent} lists it although it sets disable-model-invocation.`, seen)
        : advertised.pass(`Listed as ${listed.name}.`, seen),
      judge.described(judge.on('described', skill), skill.description, asWritten(listed, skill.description), listsAny),
      this.#used(skill, outcome),
    ];
  }

  /** A namesake that the control lists too, and that has another body, is the agent's own. */
  #find(skill: Skill) {
    const uses = this.#main.skills.get(skill) ?? [];
    const delivering = uses.find(({ outcome }) => outcome && this.#arrival(skill, outcome).state === 'whole');
    const inControl = new Set(this.#control.skills.get(skill)?.map(({ listed }) => listed.name));
    return delivering ?? uses.find(({ listed }) => !inControl.has(listed.name));
  }

  #arrival(skill: Skill, { result = '', alongside }: ActionResult): Arrival {
    const shared = this.#shared.get(alongside) ?? new SentText(alongside);
    this.#shared.set(alongside, shared);
    return arrival(markerLines(skill.body, this.#opening), 'What came back', new SentText(result), shared);
  }

  /** What the agent sent outside the main conversation. */
  #children(): string {
    const { requests, request: first } = this.#main.transcript;
    // A subagent may be given a skill's body too, which does not show that the model can use the skill.
    const ofSubagents = [...this.#main.subagents.values()].map(({ delegation }) => delegation?.child);
    const apart = requests.filter(
      (request) => ![first, ...ofSubagents].includes(request) && !request.supplied.some(({ callId }) => callId),
    );
    return apart.map(visibleText).join('\n');
  }

  #usedByUser(skill: Skill, turn: Transcript): Check {
    const used = this.#judge.on('used', skill);
    const { state, missing, evidence } = typedSkillArrival(skill, turn, this.#main);
    if (state === 'unknown') return used.skip(NOTHING_TO_SEEK);
    if (state === 'whole') return used.pass('A user invoked it by name, and its body reached the model.', { evidence });
    if (state === 'cut')
      return used.warn(`A user invoked it, and the model got only part. ${lostText(missing)}`, { evidence });
    return used[turn.exit?.signal ? 'error' : 'fail'](
      `A user invoked it by name, and ${this.#judge.agent} did not send its body.`,
      {
        hint: 'Check its frontmatter: with `user-invocable: false` too, nobody can invoke it.',
        evidence: outputOf(turn, 1200),
      },
    );
  }

  #used(skill: Skill, outcome: ActionResult | undefined): Check {
    const { agent } = this.#judge;
    const used = this.#judge.on('used', skill);
    if (outcome?.result === undefined)
      return used.error(`${agent} sent no result when the model asked for this skill.`);
    const direct = this.#arrival(skill, outcome);
    // A skill with `context: fork` goes to a child, not back to the model that asked.
    const { state, missing, evidence } =
      direct.state === 'absent' ? this.#arrival(skill, { ...outcome, alongside: this.#children() }) : direct;
    if (state === 'unknown' && !isRefusal(outcome)) return used.skip(NOTHING_TO_SEEK);
    if (state === 'absent' || state === 'unknown' || outcome.isError) {
      const hint = 'The agent lists the skill but cannot load it. Its answer says why.';
      return used.fail(`The model asked for this skill, and ${agent} did not return its body.`, {
        hint,
        evidence: excerpt('What came back', outcome.result, '\0'),
      });
    }
    if (state === 'whole') return used.pass('Its body came back to the model.', { evidence });
    return used.warn(`${agent} returned only part of its body. ${lostText(missing)}`, {
      hint: 'Shorten SKILL.md, and move detail into files that it refers to.',
      evidence,
    });
  }
}
