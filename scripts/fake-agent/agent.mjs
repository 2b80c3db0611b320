#!/usr/bin/env node
// Stands in for an agent where only the runner's own cost is measured. Its requests are about as large as a real one's.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';

if (process.argv[2] === '--version') {
  console.log('0.0.0');
  process.exit();
}

const dir = `${process.env.HOME}/.skills`;
const entry = (name) => {
  const description = /^description: (.*)/m.exec(readFileSync(`${dir}/${name}/SKILL.md`, 'utf8'))[1];
  return `<skill><name>${name}</name><description>${description}</description><location>${dir}/${name}/SKILL.md</location></skill>`;
};
const filler = Array.from({ length: 2000 }, (_, line) => `This is line ${line} of its own prompt.`).join('\n');
const names = existsSync(dir) ? readdirSync(dir) : [];
const messages = [
  { role: 'system', content: `${filler}\n${names.map(entry).join('\n')}` },
  { role: 'user', content: process.argv[2] },
];
const tools = [{ type: 'function', function: { name: 'read', parameters: { type: 'object' } } }];
for (;;) {
  const body = JSON.stringify({ model: 'fake', messages, tools });
  const reply = await fetch(`${process.env.MODEL_URL}/v1/chat/completions`, { method: 'POST', body });
  const { message } = (await reply.json()).choices[0];
  if (!message.tool_calls) break;
  // So that all cells are in flight at once.
  await delay(Math.max(0, Number(process.env.HOLD_UNTIL ?? 0) - Date.now()));
  const results = message.tool_calls.map(({ id, function: call }) => ({
    role: 'tool',
    tool_call_id: id,
    content: readFileSync(JSON.parse(call.arguments).path, 'utf8'),
  }));
  messages.push(message, ...results);
}
