import { expect } from 'chai';
import { announcements } from '../../../src/suites/run/checks/server-features.ts';

describe('the instructions of a server that connects late', () => {
  it("are sought in the agent's note on that server, and in no result or other text", () => {
    const text = 'MCP server connected:\n- ship: Ask for the wind.';
    const supplied = [
      { role: 'user', text },
      { role: 'tool', text: `${text} Again.` },
      { role: 'user', text: 'On a ship: Ask for the wind.' },
    ];
    expect(announcements([{ supplied }, { supplied }], 'ship')).to.eql([text]);
    expect(announcements([{ supplied }], 'shop')).to.eql([]);
  });
});
