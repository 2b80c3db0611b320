import * as z from 'zod';
import type { Notice } from '../session.ts';
import { fill } from '../settings.ts';
import type { ConformanceScenario, ConformanceTrial } from '../trial.ts';
import { fail, shaped, show, skip, Verdict } from '../verdict.ts';
import { handshake } from './handshake.ts';
import { stimulate } from './stimulus.ts';

const WAIT_MS = 3000;
const STIMULATED_WAIT_MS = 10_000;

const optional = z.string().nullish();
const eventSchema = z.object({
  event_id: z.string().min(1),
  trigger_id: optional,
  subject_id: optional,
  subject_kind: optional,
  action_hint: optional,
});

const isEvent = ({ method }: Notice) => method === 'trigger/event';

async function firstEvent(trial: ConformanceTrial): Promise<Notice> {
  const { rig } = trial;
  const { config, stimulus } = rig.plugin.settings;
  const { session } = await trial.launch();
  const answer = await session.rpc.request('trigger/watch', fill({ config }, session.placeholders), rig.limit(WAIT_MS));
  if (answer.type === 'error' || !session.notices.some(isEvent)) await trial.opening(session, 'trigger/watch', answer);
  else if (answer.type !== 'result') trial.warnings.push('trigger/watch sent an event, but was never acknowledged.');

  const from = stimulus ? session.notices.length : 0;
  if (stimulus) await stimulate(rig, session, stimulus);
  const expected = JSON.stringify(stimulus?.expect ?? '').slice(1, -1);
  const fits = (notice: Notice) =>
    isEvent(notice) && (isBreak(notice) || JSON.stringify(notice.params).includes(expected));
  const event = await session.notice(fits, rig.limit(stimulus ? STIMULATED_WAIT_MS : WAIT_MS), from);
  const broken = session.notices.find(isBreak);
  if (broken) fail(`The stream broke: ${show(broken.params.error)}`);
  if (event) return event;
  if (stimulus) fail(`No trigger/event${expected && ` with ${show(stimulus.expect)}`} followed the stimulus.`);
  return skip('trigger/watch was acknowledged, but nothing made it fire.', 'Declare a stimulus in conformance.yaml.');
}

function isBreak(notice: Notice): boolean {
  return isEvent(notice) && Boolean(notice.params.error) && !notice.params.event_id;
}

export function triggerScenarios(): ConformanceScenario[] {
  let watched: Promise<Notice> | undefined;
  return [
    handshake('trigger'),
    {
      name: 'watch-fires-event',
      description: 'After trigger/watch and the stimulus, an event arrives',
      async run(trial) {
        watched = firstEvent(trial);
        await watched;
        return trial.rig.plugin.settings.stimulus ? 'An event followed the stimulus.' : 'An event came by itself.';
      },
    },
    {
      name: 'event-payload-shape',
      description: "The event's fields, event_id among them, sit directly in params",
      async run(trial) {
        const shared = watched?.catch((error) => {
          throw error instanceof Verdict ? new Verdict('skip', 'There was no event to look at.') : error;
        });
        const { params } = await (shared ?? firstEvent(trial));
        if (params.event && !params.event_id)
          fail(`The event is wrapped: ${show(params)}`, 'Put its fields in params.');
        return `Its event_id is ${show(shaped(eventSchema, params, 'The event').event_id)}.`;
      },
    },
  ];
}
