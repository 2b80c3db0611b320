import { relative, sep } from 'node:path';
import { isRecord } from '../../util/json.ts';
import { syntaxFault } from '../builds/syntax.ts';
import type { Document } from '../document.ts';
import { capaciumManifests } from '../layouts/capacium.ts';
import { declaredPaths } from '../layouts/layout.ts';
import { readMarketplaces } from '../layouts/marketplace.ts';
import type { BareSubject } from '../read.ts';
import { isFunction, type Part, partsOf } from '../subject.ts';
import { lintAgentPlugin, lintAgentPluginServers } from './agent-plugin.ts';
import { lintCapacium } from './capacium.ts';
import { flagger, type LintFinding, type LintFindings, type LintScope } from './finding.ts';
import { hasByteOrderMark } from './frontmatter.ts';
import { lintHookFile } from './hooks.ts';
import { lintManifest, lintMarketplace, lintVersions } from './manifests.ts';
import { lintServerMap } from './servers.ts';

/** Every JSON, YAML and TOML file that an agent would read. One that does not parse gets only that finding. */
export function* lintFiles(scope: LintScope): LintFindings {
  const { subject, tree, document } = scope;
  const manifests: Document[] = [];
  for (const { format, file } of subject.manifests) {
    const manifest = file && format !== 'opencode-plugin' && format !== 'npm-package' ? document(file) : undefined;
    if (!manifest) continue;
    manifests.push(manifest);
    if (!(yield* lintSyntax(scope, manifest))) continue;
    yield* lintManifest(tree, manifest, format);
    if (isRecord(manifest.fields.mcpServers)) yield* lintServerMap(manifest, ['mcpServers']);
    if (format !== 'agent-plugin') continue;
    yield* lintAgentPlugin(manifest);
    const mcp = document('mcp.json');
    if (mcp && !mcp.fault) yield* lintAgentPluginServers(mcp);
  }
  yield* lintVersions(manifests);
  for (const marketplace of readMarketplaces(tree)) {
    if (yield* lintSyntax(scope, marketplace.document)) yield* lintMarketplace(tree, marketplace);
  }
  const capabilities = capaciumManifests(tree);
  for (const manifest of capabilities) if (yield* lintSyntax(scope, manifest)) yield* lintCapacium(tree, manifest);

  const judged = new Set([...manifests, ...capabilities].map(({ file }) => file));
  const documents = (parts: Part[], ...files: string[]) =>
    [...new Set([...files, ...parts.map(({ file }) => file)])].flatMap((file) =>
      judged.has(file) ? [] : (document(file) ?? []),
    );
  const mcpFiles = ['.mcp.json', 'mcp.json', ...declaredPaths(manifests, 'mcpServers')];
  // An agent's own config has a shape of its own, and holds much else.
  const parts = subject.parts.filter(({ place }) => place === undefined);
  for (const config of documents(subject.parts.filter(({ place }) => /\.(jsonc?|toml)$/.test(place ?? '')))) {
    if (syntaxFault(tree, config.file)) yield* lintSyntax(scope, config);
  }
  const servers = partsOf(parts, 'server');
  for (const manifest of documents(servers.filter(({ derived }) => derived))) {
    judged.add(manifest.file);
    if (manifest.fault) yield* lintSyntax(scope, manifest);
  }
  for (const mcp of documents(servers, ...mcpFiles)) {
    // VS Code's settings may hold comments.
    if (mcp.file.startsWith('.vscode/') || (yield* lintSyntax(scope, mcp))) yield* lintServerMap(mcp);
  }
  for (const hooks of documents(
    partsOf(parts, 'hook').filter((hook) => !hook.owner && !isFunction(hook)),
    'hooks/hooks.json',
    ...declaredPaths(manifests, 'hooks'),
  )) {
    if (yield* lintSyntax(scope, hooks)) yield* lintHookFile(hooks);
  }
  const tomlCommands = partsOf(parts, 'command').filter(({ syntax }) => syntax === 'toml');
  for (const command of documents(tomlCommands)) yield* lintSyntax(scope, command);
}

/** Returns whether the file parsed. */
function* lintSyntax({ subject, tree }: LintScope, document: Document): LintFindings<boolean> {
  const { file, fault } = document;
  const held = subject.parts.filter((part) => part.file === file);
  const flag = flagger(document, held.length === 1 ? held[0]?.id : undefined);
  if (file.endsWith('.json') && hasByteOrderMark(tree.bytes(file))) {
    yield {
      ...flag(
        'byte-order-mark',
        1,
        `${file} starts with a byte-order mark, which JSON forbids.`,
        'Save it as UTF-8 without one.',
      ),
      quirk: undefined,
    };
  }
  if (!fault) return true;
  const fix = file.endsWith('.json')
    ? 'Mend it: JSON is UTF-8, with no comments and no trailing commas.'
    : 'Mend that line.';
  yield flag('syntax', fault.line, `${file} cannot be parsed: ${fault.message}.`, fix);
  return false;
}

/** A file that cannot be parsed is a finding even if nothing tests it, unless another finding tells of that. */
export function* lintOtherFiles({ root, otherFiles = [] }: BareSubject, told: LintFinding[]): LintFindings {
  const files = new Set(told.map(({ file }) => file));
  for (const { path, file: name, fault } of otherFiles) {
    const file = relative(root, path).replaceAll(sep, '/');
    if (!fault || files.has(file)) continue;
    const flag = flagger({ file, lineOf: () => fault.line }, `file:${name}`);
    const fix = 'Mend that line, or list the file under `exclude` in crosslab.yaml.';
    yield flag('syntax', fault.line, `${name} cannot be parsed: ${fault.message}.`, fix);
  }
}
