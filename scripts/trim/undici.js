// undici's own index also loads fetch, WebSocket, caches and mocks. Importing any other name fails the build.
import connect from 'undici/lib/api/api-connect.js';
import request from 'undici/lib/api/api-request.js';
import Dispatcher from 'undici/lib/dispatcher/dispatcher.js';

export { default as buildConnector } from 'undici/lib/core/connect.js';
export { default as EnvHttpProxyAgent } from 'undici/lib/dispatcher/env-http-proxy-agent.js';
export { default as Pool } from 'undici/lib/dispatcher/pool.js';

// `connect` opens the tunnel through a proxy.
Object.assign(Dispatcher.prototype, { request, connect });
