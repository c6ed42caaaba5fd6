import { createReadStream } from 'node:fs';
import { collect } from '../domain/bytes.js';
import { codeOf, Failure } from '../domain/failure.js';

export const MAX_SECRET_BYTES = 1_000_000;

/** The failure for a file that someone named and that cannot be read. */
export function unreadable(error: unknown, path: string): Failure {
  const code = codeOf(error) ?? 'EIO';
  return code === 'ENOENT'
    ? new Failure('file_missing', { path })
    : new Failure('file_unreadable', { path, code });
}

/** For a `catch`: a fault of the disk becomes that failure, and any other error stays as it is. */
export function asUnreadable(path: string): (error: unknown) => never {
  return (error) => {
    throw codeOf(error) ? unreadable(error, path) : error;
  };
}

/** Reads a whole stream, refusing as soon as it passes `limit`. `path` names it in errors. */
export async function readLimited(
  stream: AsyncIterable<Uint8Array>,
  path: string,
  limit: number,
): Promise<Buffer> {
  const bytes = await collect(stream, limit).catch((error: unknown) => {
    throw unreadable(error, path);
  });
  if (!bytes) throw new Failure('input_too_big', { path, limit });
  return bytes;
}

export function readSmallFile(path: string, limit: number): Promise<Buffer> {
  return readLimited(createReadStream(path), path, limit);
}

/** A password as editors and `echo` save it: without a byte order mark or a final line break. */
export function secretIn(bytes: Buffer): string {
  const text = bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8');
  return text.replace(/^\uFEFF/, '').replace(/[\r\n]+$/, '');
}
