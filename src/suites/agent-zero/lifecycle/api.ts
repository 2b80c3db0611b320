import * as z from 'zod';
import { LabError, messageOf } from '../../../contract/errors.ts';
import { parseJson } from '../../../util/json.ts';
import { clip } from '../../../util/text.ts';

export interface Credentials {
  username: string;
  password: string;
}

const listedSchema = z.object({
  name: z.string(),
  is_custom: z.boolean(),
  version: z.string().optional(),
  toggle_state: z.string().optional(),
});
export type ListedPlugin = z.infer<typeof listedSchema>;

interface HostAnswer {
  path: string;
  status: number;
  text: string;
}

/** A logged-in session with Agent Zero's HTTP API. */
export class HostApi {
  readonly url: string;
  readonly cookies = new Map<string, string>();
  readonly #signal: AbortSignal;
  #token = '';

  private constructor(url: string, signal: AbortSignal) {
    this.url = url;
    this.#signal = signal;
  }

  static async logIn(url: string, credentials: Credentials, signal: AbortSignal): Promise<HostApi> {
    const api = new HostApi(url, signal);
    // Wrong credentials get 200 and the form again.
    const { status } = await api.#send('/login', new URLSearchParams({ ...credentials }));
    if (status !== 302) {
      throw new LabError(
        `The host did not accept the login that it was started with (HTTP ${status}).`,
        'The image must read AUTH_LOGIN and AUTH_PASSWORD from /a0/usr/.env.',
      );
    }
    api.#token = parse(await api.#send('/api/csrf_token'), z.object({ token: z.string() })).token;
    return api;
  }

  async version(): Promise<string | undefined> {
    const answer = await this.#send('/api/health');
    return z.object({ gitinfo: z.object({ version: z.string() }) }).safeParse(jsonOf(answer)).data?.gitinfo.version;
  }

  async list(): Promise<ListedPlugin[]> {
    const answer = await this.#send('/api/plugins_list', JSON.stringify({ filter: { custom: true, builtin: true } }));
    return parse(answer, z.object({ plugins: z.array(listedSchema) })).plugins;
  }

  /** The settings in force, defaults included. Empty if the host does not tell. */
  async settings(): Promise<Record<string, unknown>> {
    const schema = z.object({ settings: z.record(z.string(), z.unknown()) });
    return schema.safeParse(jsonOf(await this.#send('/api/settings_get', '{}'))).data?.settings ?? {};
  }

  /** Returns the host's reason if it refuses, which it does with HTTP 200. */
  async install(zip: Uint8Array): Promise<string | undefined> {
    const form = new FormData();
    form.set('action', 'install_zip');
    form.set('plugin_file', new Blob([zip], { type: 'application/zip' }), 'plugin.zip');
    const answer = await this.#send('/api/plugins/_plugin_installer/plugin_install', form);
    const { success, error } = parse(answer, z.object({ success: z.boolean(), error: z.string().optional() }));
    return success ? undefined : error || 'it gave no reason';
  }

  /** Returns the host's reason if it refuses. */
  async uninstall(name: string): Promise<string | undefined> {
    const answer = await this.#send('/api/plugins', JSON.stringify({ action: 'delete_plugin', plugin_name: name }));
    if ([400, 404, 500].includes(answer.status)) return `${answer.text.trim()} (HTTP ${answer.status})`;
    parse(answer, z.object({ ok: z.literal(true) }));
    return undefined;
  }

  /** A string is sent as JSON, and no body as a GET. */
  async #send(path: string, body?: string | FormData | URLSearchParams): Promise<HostAnswer> {
    const headers = {
      cookie: [...this.cookies].map((pair) => pair.join('=')).join('; '),
      'x-csrf-token': this.#token,
      ...(typeof body === 'string' && { 'content-type': 'application/json' }),
    };
    try {
      const request = { method: body ? 'POST' : 'GET', headers, body, signal: this.#signal };
      const response = await fetch(this.url + path, { ...request, redirect: 'manual' });
      for (const line of response.headers.getSetCookie()) {
        const [, name, value = ''] = /^([^=;]+)=([^;]*)/.exec(line) ?? [];
        if (name) this.cookies.set(name, value);
      }
      return { path, status: response.status, text: await response.text() };
    } catch (error) {
      this.#signal.throwIfAborted();
      const cause = messageOf((error as Error).cause ?? error);
      throw new LabError(`The host did not answer ${path}: ${cause}`, 'See agent-zero.log in the report.');
    }
  }
}

function jsonOf({ status, text }: HostAnswer): unknown {
  return status === 200 ? parseJson(text) : undefined;
}

function parse<T>(answer: HostAnswer, schema: z.ZodType<T>): T {
  const { data } = schema.safeParse(jsonOf(answer));
  if (data) return data;
  throw new LabError(
    `The host gave an unexpected answer to ${answer.path}: HTTP ${answer.status}, ${clip(answer.text.trim(), 300)}`,
    'This version of Agent Zero may have another API. See agent-zero.log in the report.',
  );
}
