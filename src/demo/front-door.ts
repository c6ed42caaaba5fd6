import { createHash } from 'node:crypto';
import { createWriteStream, rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { MiddlewareHandler } from 'hono';
import type { Faults } from './faults.js';
import type { Arrival, Mucua } from './mucua.js';
import { type Asked, invalid, Refusal } from './route.js';

export interface Site {
  Bindings: HttpBindings;
  Variables: { sent: Pick<Asked, 'body' | 'file'> };
}

/** One request, as tests want to see it. */
export interface SeenRequest {
  /** `GET /api/v2/acervo/find` */
  line: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body?: Record<string, unknown>;
}

export function htmlPage(status: number, heading: string): Response {
  const headers = { 'content-type': 'text/html; charset=utf-8' };
  return new Response(`<!doctype html><html><body><h1>${heading}</h1></body></html>`, { status, headers });
}

/** What stands between a client and the routes: the link, a proxy, and their faults. */
export function frontDoor(
  mucua: Mucua,
  faults: Faults,
  onRequest?: (request: SeenRequest) => void,
): MiddlewareHandler<Site> {
  return async (context, next) => {
    const { incoming, outgoing } = context.env;
    const { method, path } = context.req;
    const seen: SeenRequest = {
      line: `${method} ${path}`,
      query: context.req.query(),
      headers: context.req.header(),
    };
    onRequest?.(seen);
    outgoing.setHeader('date', new Date(mucua.now()).toUTCString());
    const hangUp = (): Response => {
      incoming.socket.destroy();
      return RESPONSE_ALREADY_SENT;
    };

    const fault = faults.take(seen.line);
    const wait = (): Promise<unknown> =>
      fault?.until ?? sleep((fault?.seconds ?? 1) * 1000, undefined, { ref: false });
    if (typeof fault?.do === 'number') return htmlPage(fault.do, `${fault.do} nginx`);
    if (fault?.do === 'portal') return htmlPage(200, 'Entre no Wi-Fi');
    if (fault?.do === 'reset') return hangUp();
    if (fault?.do === 'silence') return new Promise<never>(() => undefined);
    const substitute = typeof fault?.do === 'function' ? await fault.do() : undefined;
    if (substitute) return substitute;

    context.set('sent', await readBody(incoming, mucua));
    seen.body = context.get('sent').body;
    if (fault?.do === 'late') {
      void wait().then(next);
      return htmlPage(504, '504 nginx');
    }
    if (fault?.do === 'delay') await wait();
    await next();

    let replacement: Response | undefined;
    if (fault?.do === 'lose-reply') replacement = htmlPage(504, '504 nginx');
    if (fault?.do === 'drop-reply') replacement = hangUp();
    if (fault?.do === 'cut') {
      const whole = Buffer.from(await context.res.arrayBuffer());
      outgoing.writeHead(context.res.status, {
        ...Object.fromEntries(context.res.headers),
        'content-length': whole.length,
      });
      await new Promise((resolve) =>
        outgoing.write(whole.subarray(0, fault.bytes ?? whole.length / 2), resolve),
      );
      incoming.socket.end();
      replacement = RESPONSE_ALREADY_SENT;
    }
    if (replacement) {
      // Clearing first keeps Hono from carrying the old headers over.
      context.res = undefined;
      context.res = replacement;
    }
    return undefined;
  };
}

const MAX_FIELDS_BYTES = 16_000_000;

/** Reads the whole request before anything is checked, as a real mucua does. */
async function readBody(request: IncomingMessage, mucua: Mucua): Promise<Pick<Asked, 'body' | 'file'>> {
  const type = request.headers['content-type'] ?? '';
  if (type.startsWith('multipart/')) return { body: {}, file: await receiveFile(request, mucua) };
  if (Number(request.headers['content-length']) > MAX_FIELDS_BYTES) throw new Refusal(413, 'Too large');
  const sent = await text(request);
  if (!type.includes('json')) return { body: Object.fromEntries(new URLSearchParams(sent)) };
  try {
    return { body: { ...(JSON.parse(sent) as object) } };
  } catch {
    throw invalid('json', 'not valid JSON');
  }
}

async function receiveFile(request: IncomingMessage, mucua: Mucua): Promise<Arrival | undefined> {
  const { default: busboy } = await import('busboy');
  const parser = busboy({ headers: request.headers, defParamCharset: 'utf8', limits: { files: 1 } });
  const temporary = mucua.temporaryPath();

  async function save(stream: Readable, name: string): Promise<Arrival> {
    const hash = createHash(mucua.digestName);
    const target = createWriteStream(temporary);
    stream.on('data', (chunk: Buffer) => hash.update(chunk));
    await pipeline(stream, target);
    return { name, temporary, size: target.bytesWritten, digest: hash.digest('hex') };
  }

  let saving: Promise<Arrival | undefined> | undefined;
  parser.on('file', (part, stream, { filename }) => {
    if (part === 'arquivo') saving = save(stream, filename ?? '').catch(() => undefined);
    else stream.resume();
  });
  try {
    await pipeline(request, parser);
    return await saving;
  } catch {
    await saving;
    rmSync(temporary, { force: true });
    throw new Refusal(400, 'There was an error parsing the body');
  }
}
