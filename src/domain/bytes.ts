/** A file to send. `open` may be called again when the mucua has refused or missed an attempt. */
export interface ByteSource {
  name: string;
  size: number;
  mimeType?: string;
  /** Must give exactly `size` bytes. Throwing, even after the last one, keeps the file from being stored. */
  open(): AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
}

export function bytesSource(name: string, bytes: Uint8Array, mimeType?: string): ByteSource {
  return { name, size: bytes.length, mimeType, open: () => [bytes] };
}

/** Gathers a stream, or gives `undefined` as soon as it passes `limit` bytes. */
export async function collect(stream: AsyncIterable<Uint8Array>, limit: number): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > limit) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

export const MAX_REPLY_BYTES = 64_000_000;
