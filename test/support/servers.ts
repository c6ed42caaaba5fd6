import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import { onTestFinished, vi } from 'vitest';

const LOOPBACK = '127.0.0.1';

async function listening(server, scheme = 'http') {
  const sockets = new Set();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(0, LOOPBACK), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `${scheme}://${LOOPBACK}:${server.address().port}`;
}

function splice(socket, url) {
  const upstream = connect(Number(new URL(url).port), LOOPBACK).on('error', () => socket.destroy());
  socket.on('error', () => {}).on('close', () => upstream.destroy());
  socket.pipe(upstream).pipe(socket);
  return upstream;
}

/** A server that answers as the test says. */
export function startServer(handler) {
  return listening(createServer(handler));
}

/** Keeps each request as it arrived, and answers it with the JSON that `answer` gives, or leaves it to `answer`. */
export async function startRecorder(answer = () => ({ detail: 'success' })) {
  const seen = [];
  const url = await startServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray()).toString();
    seen.push({ line: `${request.method} ${request.url}`, headers: request.headers, body });
    const json = answer(seen.at(-1), response);
    if (json !== undefined && json !== response)
      response.setHeader('content-type', 'application/json').end(JSON.stringify(json));
  });
  return { url, seen };
}

/** HTTPS in front of a practice mucua. `swap` changes its certificate. */
export async function startTlsFront(mucua, { key, cert }) {
  const server = createTlsServer({ key, cert }, (socket) => splice(socket, mucua.url));
  return {
    url: await listening(server, 'https'),
    swap: (next) => server.setSecureContext({ key: next.key, cert: next.cert }),
  };
}

/** Counts the bytes that pass to and from a practice mucua. */
export async function startMeter(mucua) {
  const meter = { bytes: 0 };
  const count = (chunk) => (meter.bytes += chunk.length);
  const server = createTcpServer((socket) => splice(socket.on('data', count), mucua.url).on('data', count));
  return Object.assign(meter, { url: await listening(server) });
}

/** An HTTP proxy that leads only to `target`. */
export async function startProxy(target) {
  const seen = [];
  const server = createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    const { pathname, search } = new URL(request.url);
    const { method, headers } = request;
    const relay = (reply) => reply.pipe(response.writeHead(reply.statusCode, reply.headers));
    request.pipe(forward(target + pathname + search, { method, headers, agent: false }, relay));
  });
  server.on('connect', (request, socket) => {
    seen.push(`CONNECT ${request.url}`);
    socket.write('HTTP/1.1 200 Connection established\r\n\r\n');
    splice(socket, target);
  });
  return { url: await listening(server), seen };
}

/** Waits without moving a fake clock, which `vi.waitUntil` would. */
export async function until(condition) {
  let isOver = false;
  onTestFinished(() => void (isOver = true));
  while (!isOver && !condition()) await new Promise(setImmediate);
}

/** A clock that moves only by `step`, which then sends something and waits until `client` has heard it. */
export function steppedClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'performance'] });
  return async function step(client, milliseconds, send) {
    vi.advanceTimersByTime(milliseconds);
    send();
    await until(() => client.api.link.transport.traffic.heardAt === performance.now());
  };
}
