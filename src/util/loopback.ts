/** Whether a URL's hostname names this machine. */
export function isLoopback(hostname: string): boolean {
  return /^(localhost|.+\.localhost|127(\.\d+){3}|0\.0\.0\.0|\[::(1|ffff:7f..:.+)?\])$/.test(hostname);
}

/** Where to find a local server. A hosts file may lack `::1` for `localhost`, so that name is not looked up. */
export function loopbackAddresses(hostname: string): string[] {
  if (hostname === 'localhost') return ['127.0.0.1', '::1'];
  return hostname === '[::1]' ? ['::1'] : ['127.0.0.1'];
}
