/** The MCP registry's server.json. Its earlier revisions spell keys with underscores. */
import { asRecord } from '../../util/json.ts';
import { asList, asText, asTexts, type Document, type Fields, readDocument } from '../document.ts';
import type { Server } from '../subject.ts';
import type { Tree } from '../tree.ts';
import { derivedServer, type Launch } from './derived-server.ts';

export const REGISTRY_MANIFEST = 'server.json';

export interface ListedPackage extends Launch {
  /** Such as `npm`, `pypi` or `oci`. */
  registry: string;
  name: string;
  version: string | undefined;
  /** Set where it is started as an HTTP server. */
  address: Pick<Server, 'transport' | 'url' | 'headers'> | undefined;
}

export interface RegistryEntry {
  file: string;
  /** The part after its namespace. */
  name: string;
  packages: ListedPackage[];
  remotes: Server[];
}

function fieldsOf(value: unknown): Fields {
  const camel = (key: string) => key.replace(/_(\w)/g, (_, letter: string) => letter.toUpperCase());
  return Object.fromEntries(Object.entries(asRecord(value)).map(([key, item]) => [camel(key), item]));
}

const variableFor = (name: string) => name.replace(/^\W+/, '').replace(/\W/g, '_').toUpperCase();

/** What a user who accepts every default enters. One that is required and has none becomes a variable. */
function inputValue(name: string, input: Fields): string | undefined {
  const [fixed] = asTexts(input.value);
  if (fixed !== undefined) return filledIn(fixed, asRecord(input.variables));
  if (input.isRequired !== true) return undefined;
  // A default path is one on the author's machine.
  if (input.format === 'filepath' && /dir|folder|root/i.test(name)) return '.';
  const [usual] = [...asTexts(input.default), ...asTexts(input.choices)];
  return `\${${variableFor(name)}${usual === undefined ? '' : `:-${usual}`}}`;
}

function filledIn(text: string, inputs: Fields): string {
  return text.replace(/(?<!\$)\{([\w-]+)\}/g, (whole, name: string) => {
    if (!Object.hasOwn(inputs, name)) return whole;
    const { variables: _, ...input } = fieldsOf(inputs[name]);
    return inputValue(name, { ...input, isRequired: true }) ?? whole;
  });
}

function argumentsOf(list: unknown): string[] {
  return asList(list)
    .map(fieldsOf)
    .flatMap((input) => {
      const name = asText(input.name) ?? asText(input.valueHint) ?? 'argument';
      const value = inputValue(name, input);
      if (value === undefined) return [];
      if (input.type !== 'named') return value;
      return input.format === 'boolean' && input.value === undefined ? name : [name, value];
    });
}

function mapOf(list: unknown): Record<string, string> {
  const entries = asList(list)
    .map(fieldsOf)
    .map((input) => [asText(input.name), inputValue(asText(input.name) ?? '', input)]);
  return Object.fromEntries(entries.filter((entry) => !entry.includes(undefined)));
}

/** `inputs` are those that its URL may name. */
function addressOf(value: unknown, inputs: Fields = {}): ListedPackage['address'] {
  const { type, transportType, url, headers, variables } = fieldsOf(value);
  if (typeof url !== 'string') return undefined;
  const transport = (type ?? transportType) === 'sse' ? 'sse' : 'http';
  return { transport, url: filledIn(url, { ...inputs, ...asRecord(variables) }), headers: mapOf(headers) };
}

function packageOf(value: unknown): ListedPackage {
  const fields = fieldsOf(value);
  const inputs = [...asList(fields.packageArguments), ...asList(fields.environmentVariables)].map(fieldsOf);
  const named = inputs.map((input) => [String(input.valueHint ?? input.name).replace(/^-+/, ''), input]);
  return {
    registry: asText(fields.registryType ?? fields.registryName) ?? 'unknown',
    name: asText(fields.identifier ?? fields.name) ?? '',
    version: asText(fields.version),
    args: argumentsOf(fields.packageArguments),
    env: mapOf(fields.environmentVariables),
    address: addressOf(fields.transport, Object.fromEntries(named)),
  };
}

/** Many programs have a server.json of their own. */
function isRegistryManifest({ fields: { $schema, name, packages, remotes } }: Document): boolean {
  if (asText($schema)?.includes('modelcontextprotocol')) return true;
  return asText(name)?.includes('/') === true && (Array.isArray(packages) || Array.isArray(remotes));
}

export function registryEntryIn(tree: Tree, file: string): RegistryEntry | undefined {
  const document = readDocument(tree, file);
  if (!document || !isRegistryManifest(document)) return undefined;
  const name = asText(document.fields.name)?.split('/').at(-1) ?? '';
  return {
    file,
    name,
    packages: asList(document.fields.packages).map(packageOf),
    remotes: asList(document.fields.remotes).flatMap((remote) => {
      const address = addressOf(remote);
      return address ? derivedServer(name, file, address) : [];
    }),
  };
}

/** The server of a package whose code is elsewhere. Undefined for a registry that crosslab cannot fetch from. */
export function publishedServer({ file, name }: RegistryEntry, listed: ListedPackage): Server | undefined {
  if (!/^[@\w][\w./-]*$/.test(listed.name)) return undefined;
  const spec = listed.version ? `${listed.name}@${listed.version}` : listed.name;
  const launcher = listed.registry === 'npm' ? ['npx', '-y'] : listed.registry === 'pypi' ? ['uvx'] : [];
  const [command, ...args] = launcher;
  return command
    ? derivedServer(name, file, { command, args: [...args, spec, ...listed.args], env: listed.env })
    : undefined;
}

/** The same server, where its command only starts it and agents reach it at an address. */
export function atAddress(server: Server, address: ListedPackage['address']): Server {
  if (!address) return server;
  const { command = '', args, env, ...rest } = server;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  return { ...rest, ...address, args: [], env: {}, start: ['env', ...variables, command, ...args] };
}
