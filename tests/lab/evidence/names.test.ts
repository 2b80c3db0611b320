import { expect } from 'chai';
import { matchTools } from '../../../src/lab/evidence/names.ts';

const match = (tools, offers) => {
  const matched = matchTools(tools, offers);
  return tools.map((tool) => matched.get(tool)?.name);
};

describe('finding tools again after an agent renamed them', () => {
  it('sees through prefixes, escapes and hashes', () => {
    for (const name of [
      'mcp__my-srv__a_b',
      'mcp__plugin_p_my-srv__a_b',
      'mcp_my-srv_a.b',
      'my-srv-a-b',
      'mcp__my_srv__a_b_1352rd9',
      'plug_my-srv__a_b_04e7f475',
    ]) {
      expect(match([{ server: 'my-srv', name: 'a.b' }], [{ name: 'bash' }, { name }])).to.eql([name]);
    }
  });

  it('gives one offer to one tool, so a collision shows as a loss', () => {
    const tools = [
      { server: 's', name: 'x.y' },
      { server: 's', name: 'x_y' },
    ];
    expect(match(tools, [{ name: 'mcp__s__x_y' }])).to.eql([undefined, 'mcp__s__x_y']);
  });

  it("takes neither another server's tool nor the agent's own for ours", () => {
    const tool = { server: 'files', name: 'read', description: 'Reads a record.' };
    expect(match([tool], [{ name: 'read', description: 'Read a file' }, { name: 'mcp__db__read' }])).to.eql([
      undefined,
    ]);
  });

  it('takes no tool of a server whose name only ends alike', () => {
    for (const name of ['mcp__legit__status', 'mcp__my_git__status', 'legit-status', 'mcp__git__get_status'])
      expect(match([{ server: 'git', name: 'status' }], [{ name }]), name).to.eql([undefined]);
  });

  it('knows a name that was cut by its description', () => {
    const tools = ['One.', 'Two.'].map((description, index) => ({
      server: 's',
      name: 'long_'.repeat(20) + index,
      description,
    }));
    const offers = ['Two.', 'One.'].map((description, index) => ({
      name: `s-${'long_'.repeat(12)}${index}`,
      description,
    }));
    expect(match(tools, offers)).to.eql([offers[1].name, offers[0].name]);
  });
});
