// A small installer that meets every contract, until FAULT names a way to break one.
const fs = require('node:fs');
const path = require('node:path');

const [action, kind, name, client, source, command] = process.argv.slice(2);
const { HOME, FAULT } = process.env;
const CLIENTS = {
  cursor: { config: '.cursor/mcp.json', skills: '.cursor/skills' },
  junie: { skills: '.junie/skills' },
  claude: { config: '.claude.json', skills: '.claude/skills' },
  'claude-desktop': { config: '.config/Claude/claude_desktop_config.json' },
};
const wrongClient = FAULT === 'wrong-file' || (FAULT === 'bundle-elsewhere' && kind === 'bundle');
const places = CLIENTS[wrongClient ? 'claude' : client];

function quit(message, code = 1) {
  console.error(message);
  process.exit(code);
}

function prune(dir) {
  if (dir === HOME || fs.readdirSync(dir).length > 0) return;
  fs.rmdirSync(dir);
  prune(path.dirname(dir));
}

function read(file) {
  try {
    return JSON.parse(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, ''));
  } catch (error) {
    return error.code === 'ENOENT' || FAULT === 'wipes-invalid' ? {} : quit(`${file} does not parse.`);
  }
}

function write(file, data) {
  const old = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '';
  let text = `${JSON.stringify(data, null, FAULT === 'reformats' ? 1 : 4)}\n`;
  if (old.startsWith('\uFEFF')) text = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
  if (FAULT === 'replaces-link') fs.rmSync(file, { force: true });
  if (FAULT !== 'no-mkdir') fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text, { mode: 0o600 });
}

function entry() {
  const entries = {
    'wrong-shape': { cmd: command },
    'dead-entry': { command: 'node', args: ['/no/such/server.js'] },
    'env-astray': { command, environment: { FIELD_NOTES_MODE: 'plain' } },
    'wrong-type': { type: 'local', command },
  };
  return entries[FAULT] ?? { command };
}

function server(id) {
  const file = path.join(HOME, places.config);
  const data = read(file);
  const key = FAULT === 'wrong-key' ? 'servers' : 'mcpServers';
  data[key] ??= {};
  const servers = data[key];
  if (FAULT === 'own-spelling' && servers[id] && JSON.stringify(servers[id]) !== JSON.stringify(entry()))
    return quit(`${id} is someone else's.`);
  if (action === 'add') {
    if (FAULT === 'remembers' && fs.existsSync(`${HOME}/.toy/removed`)) return;
    servers[FAULT === 'duplicates' && servers[id] ? `${id}-again` : id] = entry();
    return write(file, data);
  }
  if (!servers[id] && FAULT !== 'greedy') return quit('Not installed.', FAULT === 'fails-absent' ? 1 : 0);
  if (FAULT === 'stays') return;
  for (const other of Object.keys(servers)) {
    if (FAULT === 'greedy' ? other.includes(id) : [id, `${id}-again`].includes(other)) delete servers[other];
  }
  if (FAULT === 'remembers') fs.cpSync(__filename, `${HOME}/.toy/removed`);
  if (FAULT === 'litters') fs.copyFileSync(file, `${file}.bak`);
  if (FAULT === 'deletes-settings') fs.rmSync(`${HOME}/.claude/settings.json`, { force: true });
  if (Object.keys(servers).length > 0) return write(file, data);
  delete data[key];
  if (Object.keys(data).length > 0 && FAULT !== 'deletes-config') return write(file, data);
  fs.rmSync(file, { force: true });
  prune(path.dirname(file));
}

function skill(id, from) {
  if (!places.skills) return FAULT === 'silent' ? undefined : quit(`${client} takes no skills.`);
  const dir = path.join(HOME, places.skills, id);
  if (FAULT === 'everywhere' && action === 'remove')
    fs.rmSync(path.join(HOME, '.claude/skills', id), { recursive: true, force: true });
  if (action === 'add') {
    const whole = (file) => FAULT !== 'skill-file-only' || !file.includes('references');
    return fs.cpSync(from, dir, { recursive: true, filter: whole });
  }
  if (!fs.existsSync(dir)) return;
  fs.rmSync(dir, { recursive: true });
  prune(path.dirname(dir));
}

if (kind === 'mcp') server(name);
else if (kind === 'skill') skill(name, source);
else {
  for (const id of fs.readdirSync(`${source}/skills`)) skill(id, `${source}/skills/${id}`);
  for (const id of fs.readdirSync(`${source}/servers`)) server(id);
}
