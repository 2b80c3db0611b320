import assert from 'node:assert';
import { After, Before, defineParameterType, Then } from 'crosslab';

defineParameterType({ name: 'count', regexp: /\d+/, transformer: Number });
Before(({ state }) => Object.assign(state, { started: true }));
After(({ state }) => assert.equal(state.started, true));
Then('a step of my own sees {count} result', ({ turn }, count) => assert.equal(turn.results.length, count));
