import type { Ui } from '../../src/agents/driver.ts';

export const ui: Ui = {
  // Without --config it asks for a key at its first start.
  argv: ({ home }) => ['cn', '--auto', '--config', `${home}/.continue/config.yaml`],
  box: /^│ ● (.*?) *│$/m,
  busy: /^ +[\u2800-\u28ff]+ .*• esc to interrupt.*\n+╭/m,
  differs: () => ({
    commands: {
      syntax: 'markdown',
      // It has no placeholder, and puts the arguments after the text.
      placeholder: '$ARGUMENTS',
      prompt: ({ name, args }) => `/${name} ${args}`,
      entry: (value, { home }) => ({ file: `${home}/.continue/config.yaml`, path: ['prompts'], value }),
    },
  }),
};
