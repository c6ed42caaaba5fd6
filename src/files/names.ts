import { isUtf8 } from 'node:buffer';
import { parse } from 'node:path';

/** A path as text. A part that is not UTF-8 comes from an old disk, and is read as Latin-1. */
export function readableName(location: string | Buffer): string {
  if (typeof location === 'string') return location;
  return location
    .toString('latin1')
    .split('/')
    .map((part) => {
      const bytes = Buffer.from(part, 'latin1');
      return isUtf8(bytes) ? bytes.toString() : part;
    })
    .join('/');
}

/** A file's name without its folder and its extension. */
export function bareName(path: string): string {
  return parse(path).name;
}
