import { mkdirSync, mkdtempSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { PRIVATE_FOLDER } from './json-file.js';

/** Writes in `folder` for real, since permissions say nothing of a full disk. Gives the free bytes. */
export function probeFolder(folder: string): number {
  mkdirSync(folder, { recursive: true, mode: PRIVATE_FOLDER });
  const probe = mkdtempSync(join(folder, 'probe-'));
  try {
    writeFileSync(join(probe, 'file'), 'bbx');
  } finally {
    rmSync(probe, { recursive: true, force: true });
  }
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}
