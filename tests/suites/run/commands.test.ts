import { expect } from 'chai';
import { SentText } from '../../../src/lab/evidence/arrival.ts';
import { ARGUMENT, expansionOf } from '../../../src/suites/run/commands.ts';

describe('a command with no text of its own', () => {
  const state = (body, sent) => expansionOf({ name: 'review', body }, new SentText(sent)).state;

  it('is expanded if its arguments stand as its body has them', () => {
    expect(state('$ARGUMENTS', `<prompt>\n${ARGUMENT}\n</prompt>`)).to.equal('whole');
    expect(state('@list.md $ARGUMENTS', `@list.md ${ARGUMENT}`)).to.equal('whole');
    expect(state('$ARGUMENTS', `/review ${ARGUMENT}`)).to.equal('absent');
  });

  it("proves nothing where the agent's own command of that name may have taken them", () => {
    expect(state('@list.md $ARGUMENTS', `The user has asked for a code review.\nAlso: ${ARGUMENT}`)).to.equal(
      'unknown',
    );
  });
});
