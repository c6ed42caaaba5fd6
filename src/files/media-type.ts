import { open } from 'node:fs/promises';
import { extname } from 'node:path';
import mime from 'mime';
import type { MediaType } from '../domain/saber.js';

const SNIFFED_BYTES = 4100;

/** What cameras and recorders write, and the `mime` table lacks or files elsewhere. */
const BY_EXTENSION: [RegExp, MediaType][] = [
  [/^\.(cr[23w]|nef|nrw|arw|orf|rw2|raf|pef|srw)$/i, 'imagem'],
  [/^\.(mts|m2ts|vob|dv|mod|mxf|rmvb|divx)$/i, 'video'],
  [/^\.(ape|wv|3ga|gsm)$/i, 'audio'],
];
const BY_FAMILY: Record<string, MediaType> = { image: 'imagem', video: 'video', audio: 'audio' };

/** `undefined` when the extension says nothing. */
export function typeByName(name: string): MediaType | undefined {
  const extension = extname(name);
  const known = BY_EXTENSION.find(([pattern]) => pattern.test(extension))?.[1];
  const mimeType = extension ? mime.getType(extension) : null;
  return known ?? (mimeType && mimeType !== 'application/octet-stream' ? familyOf(mimeType) : undefined);
}

export function isPictureOrRecording(name: string): boolean {
  return (typeByName(name) ?? 'arquivo') !== 'arquivo';
}

export async function typeByContent(location: string | Buffer): Promise<MediaType> {
  const { fileTypeFromBuffer } = await import('file-type');
  const handle = await open(location);
  try {
    const { buffer, bytesRead } = await handle.read(Buffer.alloc(SNIFFED_BYTES), 0, SNIFFED_BYTES, 0);
    const sniffed = await fileTypeFromBuffer(buffer.subarray(0, bytesRead)).catch(() => undefined);
    return familyOf(sniffed?.mime ?? '');
  } finally {
    await handle.close();
  }
}

/** Whether browsers show a picture, a video or a sound of this name, provided that its codecs are theirs. */
export function isWebFormat(name: string): boolean {
  return /\.(jpe?g|jpe|jfif|a?png|gif|webp|avif|svg|bmp|ico|mp4|m4v|webm|mp3|m4a|aac|og[agv]|opus|flac|wav|weba)$/i.test(
    name,
  );
}

/** The pictures that bbx can decode. */
export function isDrawable(name: string): boolean {
  return /\.(?:jpe?g|png)$/i.test(name);
}

export function isMarkdown(name: string): boolean {
  return /\.(md|markdown)$/i.test(name);
}

export function isHtml(name: string): boolean {
  return /\.html?$/i.test(name);
}

/** It could be an artigo's text. */
export function isProse(name: string): boolean {
  return isMarkdown(name) || isHtml(name);
}

function familyOf(mimeType: string): MediaType {
  return BY_FAMILY[mimeType.split('/')[0] ?? ''] ?? 'arquivo';
}

export function isSheet(name: string): boolean {
  return /\.(?:csv|tsv|xlsx?|ods)$/i.test(name);
}
