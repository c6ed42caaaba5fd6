/** The text files of BagIt 1.0, RFC 8493. */
import { createHash } from 'node:crypto';
import { safeName } from '../../../files/safe-name.js';

export const BACKUP_VERSION = 1;
export const DECLARATION = 'bagit.txt';
export const INFO = 'bag-info.txt';
export const MANIFEST = 'manifest-sha256.txt';
export const TAG_MANIFEST = 'tagmanifest-sha256.txt';
export const README = 'README.txt';
export const NETWORK = 'data/mucua.json';
/** What is on its way into the bag. BagIt allows such a folder beside `data`. */
export const WORK = '.bbx-backup';
export const PENDING = `${WORK}/pending.json`;

export const DECLARATION_TEXT = 'BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n';

export function manifestLine(path: string, sha256: string): string {
  return `${sha256}  ${path.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}

/** `undefined` for a line that is not a digest and a path. */
export function readManifestLine(line: string): { path: string; sha256: string } | undefined {
  const [, digest, path] = /^([\da-f]{64})[ \t]+(.+)$/is.exec(line) ?? [];
  if (!digest || !path) return undefined;
  return { path: path.replace(/%(25|0a|0d)/gi, decodeURIComponent), sha256: digest.toLowerCase() };
}

/** Whether a path stays below its folder, on any system. */
export function staysInside(path: string): boolean {
  return !/[\\\0]|^~|^\w:/.test(path) && path.split('/').every((part) => !/^\.{0,2}$/.test(part));
}

/** Well-known validators misread `%25`, and take `$HOME` for a variable, so bbx's own names have neither sign. */
export function nameInBag(name: string, fallback: string): string {
  return safeName(name, fallback).replace(/[%$]/g, '_');
}

export function sha256Of(bytes: string | Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
