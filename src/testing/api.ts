import { LabError } from '../contract/errors.ts';
import type { World } from './gherkin/ready-steps.ts';
import type { DefineHook, DefineStep, StepApi } from './gherkin/steps.ts';

export type { Driver } from '../agents/driver.ts';
export type { Approval } from '../lab/conversation/approvals.ts';
export type { DataTable } from './gherkin/steps.ts';
export type { Lab, LabConversation } from './lab.ts';
export { frameworks, type OpenLabOptions, openLab } from './library.ts';
export type { Need } from './needs.ts';
export type { CallResult, ModelStep, Turn } from './turn.ts';
export type { CommandResult } from './workspace.ts';
export { LabError, type World };

/** `crosslab test` hands each step file the working functions in place of this one. */
function outsideStepFile(): never {
  throw new LabError('Steps can only be defined in a steps/ folder beside a feature.', 'Run it with `crosslab test`.');
}

export const Given: DefineStep<World> = outsideStepFile;
export const When: DefineStep<World> = outsideStepFile;
export const Then: DefineStep<World> = outsideStepFile;
export const Before: DefineHook<World> = outsideStepFile;
export const After: DefineHook<World> = outsideStepFile;
export const defineParameterType: StepApi<World>['defineParameterType'] = outsideStepFile;
