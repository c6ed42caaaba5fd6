import { createReadStream, readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import type { Stored, StoredFile } from './mucua.js';
import { type Asked, found, Refusal } from './route.js';

/** The file with this sum or name, or the first, if its bytes are on this mucua. */
function locate(
  { mucua }: Asked,
  record: Stored,
  wanted?: string,
): { file: StoredFile; path: string; size: number } {
  const file = found(
    record.content.find(({ hash_sum, path }) => [undefined, hash_sum, path].includes(wanted)),
  );
  return { file, ...found(record.is_local ? mucua.blobOf(file) : undefined) };
}

export async function serveFile(asked: Asked, record: Stored, wanted?: string): Promise<Response> {
  const { file, path, size } = locate(asked, record, wanted);
  const range = asked.mucua.behaviour.honoursRange
    ? /^bytes=(\d+)-$/.exec(asked.header('range') ?? '')
    : null;
  const start = Number(range?.[1] ?? 0);
  if (range && start >= size) throw new Refusal(416, 'Range not satisfiable');
  const { default: mime } = await import('mime/lite');
  return new Response(Readable.toWeb(createReadStream(path, { start })) as ReadableStream, {
    status: range ? 206 : 200,
    headers: {
      'content-type': mime.getType(file.path) ?? 'application/octet-stream',
      'content-length': String(size - start),
      ...(range && { 'content-range': `bytes ${start}-${size - 1}/${size}` }),
    },
  });
}

export async function serveThumbnail(asked: Asked, record: Stored, wanted?: string): Promise<Response> {
  const { file, path } = locate(asked, record, wanted);
  const { thumbnailOf } = await import('./thumbnail.js');
  const jpeg = /\.(jpe?g|png)$/i.test(file.path) ? thumbnailOf(readFileSync(path)) : undefined;
  if (!jpeg) throw new Refusal(404, 'Acervo não possui miniatura');
  return new Response(jpeg, { headers: { 'content-type': 'image/jpeg' } });
}
