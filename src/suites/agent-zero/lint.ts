import { join } from 'node:path';
import type { Case } from '../../contract/case.ts';
import type { Check } from '../../contract/report.ts';
import { verdicts } from '../../util/checks.ts';
import { displayPath } from '../../util/paths.ts';
import { asOperand, flagsOf, plural } from '../../util/text.ts';
import { expectedFailures, loadPlugin } from './load.ts';
import { findRepository, type Repository } from './plugin.ts';
import { PythonParser } from './python/parser.ts';
import { api } from './static/api.ts';
import { dynamicCode, structure, syntax, thumbnail } from './static/content.ts';
import { dependencies } from './static/dependencies.ts';
import { extensionPoints } from './static/extensions.ts';
import type { PluginSource, StaticRule } from './static/finding.ts';
import { hooks } from './static/hooks.ts';
import { findHostSource, Host } from './static/host.ts';
import { localUrls } from './static/local-urls.ts';
import { manifest, settingsSections } from './static/manifest.ts';
import { Modules } from './static/modules.ts';
import { ports } from './static/ports.ts';
import { secrets } from './static/secrets.ts';

const RULES = [manifest, syntax, structure, thumbnail, ports, localUrls, secrets, dynamicCode];
const HOST_RULES = [extensionPoints, hooks, dependencies, api, settingsSections];
const FINDINGS_SHOWN = 100;

/** The static checks of the Agent Zero plugins at `path`. Undefined if it holds none. */
export async function agentZeroLintCase(
  path: string,
  options: { hostSource?: string | undefined; strict?: boolean | undefined },
): Promise<Case | undefined> {
  const repository = await findRepository(path);
  if (!repository) return undefined;
  const hostRoot = findHostSource(options.hostSource, repository.root);
  const ids = [...RULES, ...HOST_RULES].map(({ id }) => id);
  const subject = displayPath(path);
  return {
    id: `lint/agent-zero/${subject}`,
    suite: 'lint',
    subject,
    framework: null,
    rerun: ['lint', asOperand(subject), ...flagsOf({ 'host-source': options.hostSource, strict: options.strict })],
    expectedFailures: await expectedFailures(repository.root, ids),
    async run(cell) {
      if (hostRoot) cell.facts.notes.push(`Agent Zero's names were read from ${displayPath(hostRoot)}.`);
      for (const check of await lintRepository(repository, hostRoot))
        cell.check(options.strict && check.status === 'warn' ? { ...check, status: 'fail' } : check);
    },
  };
}

async function lintRepository({ root, plugins }: Repository, hostRoot: string | undefined): Promise<Check[]> {
  const parser = await PythonParser.create();
  try {
    const host = hostRoot ? await Host.read(hostRoot, parser) : undefined;
    const checks: Check[] = [];
    for (const dir of plugins) {
      const plugin = await loadPlugin(dir, root, parser);
      const hosted = host && { ...plugin, host, modules: new Modules([host.source, plugin.source]) };
      checks.push(
        ...RULES.flatMap((rule) => apply(rule, plugin)),
        ...HOST_RULES.flatMap((rule) => (hosted ? apply(rule, hosted) : withoutHost(rule.id, plugin))),
      );
    }
    return checks;
  } finally {
    parser.dispose();
  }
}

function apply<Input extends PluginSource>({ id, holds, find }: StaticRule<Input>, plugin: Input): Check[] {
  const part = `plugin:${plugin.manifest.name}`;
  const findings = find(plugin).sort(
    (a, b) =>
      Number(a.status === 'warn') - Number(b.status === 'warn') || a.file.localeCompare(b.file) || a.line - b.line,
  );
  if (findings.length === 0) return [verdicts(id, part).pass(holds)];
  const checks = findings.slice(0, FINDINGS_SHOWN).map(({ status, message, hint, cause, file, line }) => {
    return verdicts(id, part, { file: displayPath(join(plugin.dir, file)), line })[status](message, { hint, cause });
  });
  const more = findings.length - checks.length;
  return more > 0 ? [...checks, verdicts(id, part).warn(`${plural(more, 'more finding')} not shown.`)] : checks;
}

function withoutHost(id: string, { manifest }: PluginSource): Check {
  return verdicts(id, `plugin:${manifest.name}`).error("This check needs Agent Zero's source.", {
    cause: 'host.missing',
    hint: 'Clone agent0ai/agent-zero, then pass --host-source DIR or set A0_ROOT.',
  });
}
