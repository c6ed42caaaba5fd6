/** Brings an upload's entries to the words that were withdrawn. */
import { wordsOfFile, wordsOfPath } from '../../engine/gate/withdrawn-words.js';
import type { WithdrawnWords } from '../../store/withdrawn.js';
import { metadataOf } from './describe.js';
import { addMarks, type Sendable } from './entry.js';

/** Before the copies are compared, since only one of them is sent, and any may bear the name. */
export function markWithdrawnPaths(entries: Sendable[], words: WithdrawnWords): void {
  for (const entry of words.isEmpty ? [] : entries)
    if (words.areIn(wordsOfPath(entry.origin))) addMarks(entry, ['withdrawn_words']);
}

/** In its file, or in its item's fields. The entry must have been described. */
export async function namesWithdrawn(entry: Sendable, words: WithdrawnWords): Promise<boolean> {
  if (words.isEmpty) return false;
  const { facts, inFile } = await metadataOf(entry);
  const { type, status, is_public, ...fields } = entry.becomes?.fields ?? {};
  const ofFile = await wordsOfFile(entry.origin, entry.path, [facts, inFile]);
  return words.areIn([ofFile, Object.values(fields), entry.part?.caption].flat(3).join('\n'));
}
