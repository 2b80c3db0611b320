// What real runs record is enough for a comparison to see these.
import { expect } from 'chai';
import { crosslab, folder } from '../support/cli.ts';
import { MANIFEST, server } from '../support/subjects.ts';

async function changesBetween(before, after) {
  const out = folder();
  const run = (files, ...flags) =>
    crosslab(['run', '.', '--framework', 'claude-code', '--sandbox', 'local', '--json', ...flags], {
      cwd: folder(files),
    });
  await run(before, '--out', out);
  const { changes } = JSON.parse((await run(after, '--baseline', out, '--out', folder())).stdout).comparison;
  return changes.filter(({ direction }) => direction !== 'neutral').map(({ kind, part }) => `${kind} ${part}`);
}

describe('run --baseline', function () {
  this.timeout(300_000);

  it('follows a hook that moved, and sees that it no longer gives context', async () => {
    const plugin = (commands, script) => ({
      ...MANIFEST,
      'hooks/hooks.json': JSON.stringify({
        hooks: { SessionStart: [{ hooks: commands.map((command) => ({ type: 'command', command })) }] },
      }),
      'say.sh': script,
    });
    const say = 'sh "${CLAUDE_PLUGIN_ROOT}/say.sh"';
    const changes = await changesBetween(
      plugin(['exit 3', say], 'echo Make the tea.'),
      plugin([say, 'exit 3'], 'true'),
    );
    expect(changes).to.eql(['less-proof hook:SessionStart']);
  });

  it('sees a second call of one tool fail', async () => {
    const calling = (second) => ({
      ...server({}),
      'crosslab.yaml': `calls: [{ tool: s/ask, args: { n: 1 }, expect: Never }, { tool: s/ask, args: { n: 2 }${second} }]`,
    });
    expect(await changesBetween(calling(''), calling(', expect: Nor this'))).to.eql(['broken tool:s/ask']);
  });
});
