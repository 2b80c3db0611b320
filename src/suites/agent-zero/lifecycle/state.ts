import * as z from 'zod';
import { LabError } from '../../../contract/errors.ts';
import { clip } from '../../../util/text.ts';
import type { ListedPlugin } from './api.ts';
import type { Instance } from './instance.ts';

/** Reads the metadata that `pip freeze` reads, and so works without pip. It prints ASCII only. */
const SURVEY = `
import glob, importlib.metadata, json, os
def entries(pattern):
    return sorted(os.path.relpath(path, '/a0') for path in glob.glob('/a0/' + pattern))
try:
    with open('/a0/usr/settings.json', encoding='utf-8') as file:
        settings = dict(json.load(file))
except FileNotFoundError:
    settings = {}
except (ValueError, TypeError):
    settings = None
print(json.dumps({
    'entries': [path for root in ('plugins', 'usr/plugins') for name in ('/*', '/.*') for path in entries(root + name)],
    'manifests': entries('usr/plugins/*/plugin.yaml'),
    'packages': [
        {'name': found.metadata['Name'], 'version': str(found.version), 'requires': found.requires or []}
        for found in importlib.metadata.distributions() if found.metadata['Name']
    ],
    'saved': settings,
}))`;
/** The host has a virtual environment of its own, which is not the image's default. */
const IN_HOST_PYTHON = '[ ! -f /ins/setup_venv.sh ] || . /ins/setup_venv.sh >&2; cd /; exec python3 -c "$0"';

const surveySchema = z.object({
  /** What the two plugin folders hold, as paths from the host's root. */
  entries: z.array(z.string()),
  manifests: z.array(z.string()),
  packages: z.array(z.object({ name: z.string(), version: z.string(), requires: z.array(z.string()) })),
  /** `settings.json`; null if it is no longer a JSON object. */
  saved: z.record(z.string(), z.unknown()).nullable(),
});

/** All that a plugin could leave behind. */
export interface HostState extends z.infer<typeof surveySchema> {
  listed: ListedPlugin[];
}

export async function readState({ exec, api }: Instance): Promise<HostState> {
  const listed = await api.list();
  const { exitCode, stdout, stderr } = await exec(['bash', '-c', IN_HOST_PYTHON, SURVEY]);
  if (exitCode === 0) return { ...surveySchema.parse(JSON.parse(stdout.trim().split('\n').at(-1) ?? '')), listed };
  throw new LabError(
    `Could not look into the host's container: ${clip(stderr.trim(), 600)}`,
    'The image needs bash and python3, and Agent Zero in /a0.',
  );
}
