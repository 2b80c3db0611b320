import type { Sandbox } from './sandbox.ts';

/** Where the network cannot be blocked: points the proxy variables at a listener that refuses every request. */
export async function refuseByProxy(sandbox: Sandbox): Promise<void> {
  const port = await sandbox.listen((socket) =>
    socket.once('data', (request: Buffer) => {
      const host = /^\w+ (?:\w+:\/\/)?([\w.-]+)/.exec(request.toString('latin1', 0, 300))?.[1];
      if (host) sandbox.refusedHosts.add(host);
      socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n');
    }),
  );
  const proxy = `http://127.0.0.1:${port}`;
  const variables = { HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ALL_PROXY: proxy, NO_PROXY: '127.0.0.1,localhost,::1' };
  for (const [name, value] of Object.entries(variables)) sandbox.env[name] = sandbox.env[name.toLowerCase()] = value;
  sandbox.env.NODE_USE_ENV_PROXY = '1';
}
