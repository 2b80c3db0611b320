import { expect } from 'chai';
import { intentOf, toolOf } from '../../../src/lab/evidence/hook-output.ts';
import { kindOfTool } from '../../../src/lab/evidence/tool-names.ts';

describe("other vendors' words", () => {
  it('for the tool that a hook is told of', () => {
    for (const key of ['tool_call', 'tool_result'])
      expect(toolOf({ input: JSON.stringify({ [key]: { name: 'a', input: 1 } }) })).to.eql({ name: 'a', args: 1 });
  });

  it('for what a hook asks', () => {
    const stdout = JSON.stringify({ cancel: true, contextModification: 'Note.', overrideInput: 1 });
    expect(intentOf({ stdout, stderr: '', code: 0 }, 'PreToolUse')).to.include({
      stops: true,
      context: 'Note.',
      input: 1,
    });
  });

  it('for the built-in tools', () => {
    expect(['run_commands', 'read_files', 'FetchURL'].map(kindOfTool)).to.eql(['shell', 'read', 'fetch']);
  });
});
