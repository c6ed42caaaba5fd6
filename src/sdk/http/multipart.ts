import { randomUUID } from 'node:crypto';
import type { ByteSource } from '../../domain/bytes.js';
import { Failure } from '../../domain/failure.js';

/** A request body of known length, which can be produced again. */
export interface Payload {
  contentType: string;
  length: number;
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  /** The file inside, for error messages. */
  file?: { name: string; size: number };
}

export function textPayload(contentType: string, text: string): Payload {
  const bytes = Buffer.from(text);
  return { contentType, length: bytes.length, open: () => [bytes] };
}

/** The name as the mucua will store it: without what would end the header or read as a path. */
export function wireFileName(name: string): string {
  return name
    .normalize('NFC')
    .replaceAll('"', "'")
    .replace(/[\\/]/g, '_')
    .replace(/\p{Cc}+/gu, ' ');
}

/** One file in the part `arquivo`, framed by hand: it streams in flat memory with a Content-Length. */
export function multipartPayload(source: ByteSource): Payload {
  const boundary = `bbx-${randomUUID()}`;
  const mimeType = /^[\w.+-]+\/[\w.+-]+$/.exec(source.mimeType ?? '')?.[0] ?? 'application/octet-stream';
  const head = Buffer.from(
    `--${boundary}\r\n` +
      `Content-Disposition: form-data; name="arquivo"; filename="${wireFileName(source.name)}"\r\n` +
      `Content-Type: ${mimeType}\r\n\r\n`,
  );
  const tail = Buffer.from(`\r\n--${boundary}--\r\n`);

  return {
    contentType: `multipart/form-data; boundary=${boundary}`,
    length: head.length + source.size + tail.length,
    file: { name: source.name, size: source.size },
    async *open() {
      yield head;
      let sent = 0;
      for await (const chunk of source.open()) {
        sent += chunk.length;
        if (sent > source.size) break;
        yield chunk;
      }
      // Without its tail the request is incomplete, so the mucua stores nothing.
      if (sent !== source.size) throw new Failure('file_changed', { path: source.name });
      yield tail;
    },
  };
}
