import { promptText, taggedList } from 'crosslab/driver';

const read = (path) => ({ name: 'read', args: { path } });
const none = { lacks: 'It only reads skills.' };

export default {
  dialect: 'chat',
  overrides: [],
  quirks: [],
  setup: ({ modelUrl }) => ({ env: { MODEL_URL: modelUrl } }),
  launch: ({ prompt }) => ['fake', prompt],
  shell: read,
  files: { read, write: read, edit: read },
  skills: { listed: (request) => taggedList(promptText(request), 'skill'), use: ({ path }) => read(path) },
  ...{ conversation: none, approvals: none, hooks: none, commands: none, subagents: none },
};
