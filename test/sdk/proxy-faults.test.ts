import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { clientFor, startMucua } from '../support/mucua.js';

async function startRefusingProxy(status) {
  const server = createServer((_, response) => response.writeHead(status).end());
  server.on('connect', (_, socket) => socket.on('error', () => {}).end(`HTTP/1.1 ${status} No\r\n\r\n`));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `http://127.0.0.1:${server.address().port}`;
}

test.each([
  ['http', 407, { kind: 'proxy_refused', facts: { status: 407 } }],
  ['http', 403, { kind: 'proxy_refused', facts: { status: 403 } }],
  ['https', 407, { kind: 'proxy_refused', facts: { status: 407 } }],
  ['https', 403, { kind: 'proxy_refused', facts: { status: 403 } }],
  ['https', 503, { kind: 'unreachable', facts: { code: 'proxy: HTTP 503' } }],
])('a write over %s that a proxy answers with %i is blamed on the proxy', async (scheme, status, failure) => {
  const [{ url }, proxy] = await Promise.all([startMucua(), startRefusingProxy(status)]);
  const client = clientFor(url.replace('http', scheme), { proxy: { [scheme]: proxy } });
  await expect(client.sync.galaxia('g')).rejects.toMatchObject(failure);
});

test('a proxy that is down is told apart from a mucua that is down', async () => {
  const [mucua, gone] = await Promise.all([startMucua(), startMucua()]);
  await gone.close();
  const codeOf = (client) => client.galaxias.list().catch(({ facts }) => facts.code);
  expect(await codeOf(clientFor(mucua.url, { proxy: { http: gone.url } }))).toBe('proxy: ECONNREFUSED');
  expect(await codeOf(clientFor(gone.url))).toBe('ECONNREFUSED');
});
