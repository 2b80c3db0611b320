// A server with one tool.
const tool = {
  name: 'sound',
  description: 'Shows that tools are listed.',
  inputSchema: { type: 'object', properties: {} },
};
const results = {
  initialize: {
    protocolVersion: '2025-06-18',
    capabilities: { tools: {} },
    serverInfo: { name: 'labs-own', version: '1' },
  },
  ping: {},
  'tools/list': { tools: [tool] },
  'tools/call': { content: [{ type: 'text', text: 'The sound tool has answered.' }] },
};

require('node:readline')
  .createInterface({ input: process.stdin })
  .on('line', (line) => {
    const { id, method } = JSON.parse(line);
    const answer = results[method]
      ? { result: results[method] }
      : { error: { code: -32601, message: 'Method not found' } };
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }));
  });
