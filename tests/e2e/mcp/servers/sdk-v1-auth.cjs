// A server on the official v1 SDK, behind its auth router. NODE_PATH says where the SDK is, and the argument is a port.
const { InvalidTokenError } = require('@modelcontextprotocol/sdk/server/auth/errors.js');
const { requireBearerAuth } = require('@modelcontextprotocol/sdk/server/auth/middleware/bearerAuth.js');
const {
  getOAuthProtectedResourceMetadataUrl,
  mcpAuthRouter,
} = require('@modelcontextprotocol/sdk/server/auth/router.js');
const { McpServer } = require('@modelcontextprotocol/sdk/server/mcp.js');
const { StreamableHTTPServerTransport } = require('@modelcontextprotocol/sdk/server/streamableHttp.js');
const express = require('express');

const port = Number(process.argv[2]);
const resourceServerUrl = new URL(`http://localhost:${port}/mcp`);
const provider = {
  clientsStore: { getClient() {}, registerClient: (client) => client },
  async verifyAccessToken(token) {
    if (token !== 'open-sesame') throw new InvalidTokenError('Unknown token');
    return { token, clientId: 'c', scopes: ['read'], expiresAt: Date.now() / 1000 + 600 };
  },
};
const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl);
const guard = requireBearerAuth({ verifier: provider, requiredScopes: ['read'], resourceMetadataUrl });
const issuerUrl = new URL('/', resourceServerUrl);

express()
  .use(mcpAuthRouter({ provider, issuerUrl, resourceServerUrl, scopesSupported: ['read'] }))
  .post('/mcp', guard, async (request, response) => {
    const server = new McpServer({ name: 'sdk-v1', version: '1.0.0' });
    const noon = { content: [{ type: 'text', text: 'Noon.' }] };
    server.registerTool('time', { annotations: { readOnlyHint: true } }, () => noon);
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  })
  .listen(port, '127.0.0.1');
