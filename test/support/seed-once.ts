import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPracticeMucua } from '../../src/demo/server.js';

/** Drawing the practice archive's pictures takes a while, so it is done once and each test gets a copy. */
export default async function seedOnce(project) {
  const folder = mkdtempSync(join(tmpdir(), 'bbx-seed-'));
  await (await startPracticeMucua({ folder })).close();
  project.provide('seededFolder', folder);
  return () => rmSync(folder, { recursive: true, force: true });
}
