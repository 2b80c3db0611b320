import { expect } from 'chai';
import { readConfig } from '../../src/capability/config.ts';
import { folder } from '../support/cli.ts';

const read = (text) => readConfig(folder({ 'crosslab.yaml': text }));
const refusal = (text) =>
  read(text).then(
    () => 'accepted',
    (error) => `${error.message} ${error.hint}`,
  );
const CLEAN = 'frameworks: [codex]\nenv:\n  PORT: 80\ncalls:\n  - tool: greet\n';

describe('crosslab.yaml', () => {
  it('reads the same with a byte-order mark, CRLF, comments and empty lines', async () => {
    expect(await read(`\ufeff# mine\n\n${CLEAN}prepare:\n#  - [make]\n`.replaceAll('\n', '\r\n'))).to.eql(
      await read(CLEAN),
    );
    expect(await read(CLEAN.replaceAll('\n', '\r'))).to.eql(await read(CLEAN));
    expect((await read(CLEAN)).env).to.eql({ PORT: '80' });
  });

  it('names the line of a mistake, and the nearest key', async () => {
    expect(await refusal(`${CLEAN}    Args: {}\n`)).to.match(/crosslab.yaml:6: unknown key "Args" Did you mean "args"/);
    expect(await refusal('env: {}\nprepare:\n  - npm ci\n')).to.match(/crosslab.yaml:3: prepare.0/);
    expect(await refusal('env:\n\tA: 1\n')).to.match(/crosslab.yaml:2: Tabs/);
    expect(await refusal(`\`\`\`yaml\n${CLEAN}\`\`\`\n`)).to.match(/code fence/);
    expect(await refusal('env:\u00a0{}\ncalls: []\n')).to.match(/no-break space/);
    expect(await refusal('env:\n  A:\n')).to.match(/:2: env.A.*has no value/);
    expect(await refusal(Buffer.from(CLEAN, 'utf16le'))).to.match(/UTF-16/);
  });
});
