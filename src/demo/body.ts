import { createHash } from 'node:crypto';
import { createWriteStream, rmSync } from 'node:fs';
import type { IncomingMessage } from 'node:http';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Arrival, Mucua } from './mucua.js';
import { type Asked, invalid, Refusal } from './route.js';

const MAX_FIELDS_BYTES = 16_000_000;

/** Reads the whole request before anything is checked, as a real mucua does. */
export async function readBody(
  request: IncomingMessage,
  mucua: Mucua,
): Promise<Pick<Asked, 'body' | 'file'>> {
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
