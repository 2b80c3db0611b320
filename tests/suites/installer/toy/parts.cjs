// A small installer of hooks, commands, subagents and plugins. It meets every contract, until FAULT names a way to break one.
// Given no package, it installs a hook and a command of its own.
const fs = require('node:fs');
const path = require('node:path');

const [action, client, source, command, event = 'PreToolUse'] = process.argv.slice(2);
const { HOME, FAULT } = process.env;
const DIR = path.join(HOME, `.${client}`);
const adding = action === 'add';

function prune(dir) {
  if (dir === HOME || !fs.existsSync(dir) || fs.readdirSync(dir).length > 0) return;
  fs.rmdirSync(dir);
  prune(path.dirname(dir));
}

function put(file, text) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}

function drop(file) {
  fs.rmSync(file, { force: true, recursive: true });
  prune(path.dirname(file));
}

function hook(line) {
  const file = path.join(DIR, 'settings.json');
  const old = fs.existsSync(file) ? fs.readFileSync(file, 'utf8') : '{}';
  const data = JSON.parse(old.replace(/^\uFEFF/, ''));
  const groups = data.hooks?.[event] ?? [];
  const isOurs = (group) => group.hooks?.[0].command === line || group.command === line;
  const kept = { clobbers: [], doubles: adding ? groups : undefined }[FAULT] ?? groups.filter((it) => !isOurs(it));
  const handler = { type: 'command', command: line };
  const list = adding ? [...kept, FAULT === 'flat' ? handler : { hooks: [handler] }] : kept;
  data.hooks = { ...data.hooks, [event]: list };
  if (list.length === 0) delete data.hooks[event];
  if (Object.keys(data.hooks).length === 0) delete data.hooks;
  if (Object.keys(data).length === 0 || (FAULT === 'deletes-settings' && list.length === 0)) return drop(file);
  const text = `${JSON.stringify(data, null, 4)}\n`;
  put(file, old.startsWith('\uFEFF') ? `\uFEFF${text.replaceAll('\n', '\r\n')}` : text);
}

function copy(folder, ending) {
  const from = path.join(source, folder);
  for (const name of fs.existsSync(from) ? fs.readdirSync(from).filter((it) => it.endsWith(ending)) : []) {
    const to = path.join(DIR, folder, name);
    if (adding) put(to, fs.readFileSync(path.join(from, name)));
    else drop(FAULT === 'empties-folder' ? path.dirname(to) : to);
  }
}

if (!source) {
  const script = path.join(DIR, 'toy/check.sh');
  hook(FAULT === 'unquoted' ? `sh ${script}` : `sh "${script}"`);
  for (const file of [script, path.join(DIR, 'commands/toy/tides.md')]) {
    if (adding) put(file, '# Tides\n');
    else drop(file);
  }
} else if (command) hook(command);
else if (fs.existsSync(`${source}/gemini-extension.json`)) {
  const to = path.join(DIR, 'extensions', path.basename(source));
  if (adding) fs.cpSync(source, to, { recursive: true });
  else drop(to);
} else {
  copy('commands', client === 'gemini' && FAULT !== 'markdown' ? '.toml' : '.md');
  copy('agents', '.md');
}
