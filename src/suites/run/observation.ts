import type { Listed } from '../../agents/driver.ts';
import type { Skill, Subagent } from '../../capability/subject.ts';
import type { AgentLab } from '../../lab/agent-lab.ts';
import type { ActionResult, Actions, Delegation } from '../../lab/conversation/actions.ts';
import type { Transcript } from '../../lab/conversation/transcript.ts';
import type { OfferedTool } from '../../model/dialect.ts';
import type { Moment, Timeline } from './hooks/timeline.ts';
import type { TriggerHost } from './hooks/triggers.ts';
import type { PlannedCall, ToolUnderTest } from './mcp/calls.ts';
import type { FollowedReference } from './references.ts';

export interface Observation {
  transcript: Transcript;
  listedSkills: Listed[];
  listedSubagents: Listed[];
  offeredTools: OfferedTool[];
  /** Every listed skill that bears the part's name; the agent may have one of its own among them. */
  skills: Map<Skill, { listed: Listed; outcome?: ActionResult | undefined }[]>;
  tools: Map<ToolUnderTest, OfferedTool>;
  /** `hosts`: those that were looked up while the call ran. `startHosts`: those before any call. */
  calls: Map<PlannedCall, { outcome: ActionResult | undefined; hosts: string[] }>;
  startHosts: string[];
  /** By the part's id. Undefined where the agent has no way to read one. */
  resources: Map<string, ActionResult | undefined>;
  subagents: Map<Subagent, { listed: Listed; delegation?: Delegation }>;
  /** The files that each skill's body refers to, as far as they were followed. */
  references: Map<Skill, FollowedReference[]>;
  /** The names of the agent's own tools. */
  builtIns: string[];
  moments: Moment[];
  /** False if the agent ended before the model had asked for everything. */
  finished: boolean;
}

export type Notes = Omit<Observation, 'transcript'>;

/** What the steps of one observation share. */
export interface Observing {
  lab: Observed;
  actions: Actions;
  timeline: Timeline;
  notes: Notes;
  /** Is awaited after each call of a server's tool. */
  afterCall(): Promise<void>;
}

/** What an observation needs of a lab. A recording can stand in for it. */
export interface Observed extends TriggerHost {
  ask: AgentLab['ask'];
}
