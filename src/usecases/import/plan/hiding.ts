/** Marks that lie outside a file's bytes, so that two copies of it may disagree. Hiding wins. */
import { basename } from 'node:path';
import { fieldsOf } from '../../../files/metadata/facts.js';
import { readSidecar } from '../../../files/metadata/sidecar.js';
import { inspect } from '../../../files/walk.js';
import type { DigestCache } from '../../../store/digest-cache.js';
import type { Entry } from '../entry.js';
import { isInPrivatePlace } from './describe.js';

/** By its row, its folder, a private note or a sidecar. It never opens the file, and a sidecar only once. */
export async function isHiddenFromOutside(entry: Entry, cache: DigestCache): Promise<boolean> {
  const { path, row, sidecars = [] } = entry;
  if (row?.fields.is_public !== undefined) return !row.fields.is_public;
  if (isInPrivatePlace(entry)) return true;
  for (const sidecar of sidecars) {
    const found = inspect({ path: '', location: sidecar.location });
    const key = ['hides', sidecar.location, 'stamp' in found ? found.stamp : '', basename(path)];
    let note = cache.getNote<{ hides: boolean }>(...key);
    if (!note) {
      note = { hides: fieldsOf(await readSidecar(sidecar, basename(path))).is_public === false };
      cache.setNote(note, ...key);
    }
    if (note.hides) return true;
  }
  return false;
}
