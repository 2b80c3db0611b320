import { logStorageScenarios } from './kinds/log-storage.ts';
import { providerScenario } from './kinds/provider.ts';
import { specScenarios } from './kinds/spec.ts';
import { subjectScenarios } from './kinds/subject.ts';
import { transportScenarios } from './kinds/transport.ts';
import { triggerScenarios } from './kinds/trigger.ts';
import type { PluginKind } from './protocol.ts';
import type { ProviderScenario } from './provider/files.ts';
import { stockScenarios } from './provider/stock.ts';
import type { ConformanceScenario } from './trial.ts';

const BUILT_IN: Record<PluginKind, () => ConformanceScenario[]> = {
  provider: () => stockScenarios().map(providerScenario),
  subject: subjectScenarios,
  transport: transportScenarios,
  trigger: triggerScenarios,
  'log-storage': logStorageScenarios,
};

/** The scenarios for one run. A user's own replace all of a provider's, and mean nothing to the other kinds. */
export function scenariosOf(kind: PluginKind, own?: ProviderScenario[]): ConformanceScenario[] {
  return kind === 'provider' && own ? own.map(providerScenario) : [...BUILT_IN[kind](), ...specScenarios(kind)];
}
