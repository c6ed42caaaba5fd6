import { randomBytes } from 'node:crypto';
import { appendFileSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Rig } from './rig.js';

const PIECE_BYTES = 10_000_000;

/** Files of random bytes, which no mucua holds yet and no link can compress. */
export function randomFiles(rig: Rig, count: number, bytes: number): { folder: string; paths: string[] } {
  const folder = rig.folder();
  const paths = Array.from({ length: count }, (_, index) => join(folder, `registro-${index + 1}.pdf`));
  for (const path of paths) {
    for (let left = bytes; left > 0; left -= PIECE_BYTES)
      appendFileSync(path, randomBytes(Math.min(left, PIECE_BYTES)), { flush: left <= PIECE_BYTES });
  }
  return { folder, paths };
}

/** A file that takes no room on the disk. */
export function sparseFile(rig: Rig, bytes: number): string {
  const path = join(rig.folder(), `${bytes}.pdf`);
  writeFileSync(path, randomBytes(64));
  truncateSync(path, bytes);
  return path;
}
