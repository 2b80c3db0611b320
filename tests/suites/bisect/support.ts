import { proofsOf } from '../../../src/runner/proof.ts';
import { outcomeOf } from '../../../src/suites/bisect/verdicts.ts';
import { cell, check } from '../../report/samples.ts';

export function outcome(checks) {
  const judged = cell('s', 'agent', checks);
  return outcomeOf([{ ...judged, parts: proofsOf(judged) }]);
}

export const used = (part, status) => [check('advertised', part), check('used', part, status)];
