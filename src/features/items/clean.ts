/** Mends the files that an item already has. It is loaded only for that. */

import { onFailure } from '../../domain/failure.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import { type Connection, forTransfer, signalOf } from '../../engine/connection.js';
import type { MadeFile } from '../../engine/copy-maker.js';
import { isNote, passFile } from '../../engine/gate/contents.js';
import { localFileAt, withCopies } from '../../engine/gate/single.js';
import { withStoredFile } from '../../engine/gate/stored.js';
import type { Secret, Verdict } from '../../engine/gate/verdict.js';
import { readFresh } from '../../engine/items.js';
import { digestFile } from '../../files/digest.js';
import { readEmbedded } from '../../files/embedded.js';
import { DigestCache } from '../../store/stamp-cache.js';
import { attachCopy } from './attach.js';
import { removeFile } from './delete.js';
import { isSameFile, rearrange } from './files.js';

/** `lat,long`, from the first file that says where it was made. */
export async function positionInFiles(connection: Connection, item: Saber): Promise<string | undefined> {
  for (const file of item.content) {
    const { gps } = await withStoredFile(connection, item, file, (path) =>
      readEmbedded(path, fileLabel(file), true),
    );
    if (gps) return gps;
  }
  return undefined;
}

/** Replaces each file that holds a secret by its cleaned copy. The history keeps the file. Gives what was taken out. */
export async function cleanFiles(
  given: Connection,
  id: Saber,
  { onlyNotes = false } = {},
): Promise<Secret[]> {
  const connection = forTransfer(given);
  const item = await readFresh(connection, id);
  const options = { alwaysCleans: true, isOfArtigo: item.kind === 'artigo' };
  const cleaned = new Set<Secret>();
  for (const file of item.content) {
    const name = fileLabel(file);
    if (onlyNotes && !isNote(name, options)) continue;
    await withStoredFile(connection, item, file, (path) =>
      withCopies(connection, async (copies) => {
        const { verdict, copy } = await passFile(copies, localFileAt(path, name), name, options);
        if (!copy) return;
        await rememberCopy(connection, path, copy);
        await replace(connection, item, file, copy, verdict);
        for (const secret of verdict.cleaned) cleaned.add(secret);
      }),
    );
  }
  return [...cleaned];
}

/** The copy arrives before the file goes, so that no failure leaves the item without it. */
async function replace(
  connection: Connection,
  item: Saber,
  file: ContentItem,
  copy: MadeFile,
  verdict: Verdict,
): Promise<void> {
  const { name, item: withBoth } = await attachCopy(connection, item, copy, verdict);
  // On an artigo it has replaced the file of its name.
  if (!withBoth.content.some((each) => isSameFile(each, file))) return;
  await rearrange(connection, item, 'cover', (content) => {
    const added = content.find((each) => fileLabel(each) === name);
    if (!added) return content;
    const others = content.filter((each) => each !== added);
    return others.flatMap((each) =>
      isSameFile(each, file) ? [each, { ...added, caption: each.caption }] : each,
    );
    // A mucua that stores no order has no caption either.
  }).catch(onFailure(['change_not_stored'], undefined));
  await removeFile(connection, item, file, { keep: 'files' });
}

/** So that an upload of the original knows it as stored, and not as deleted. */
async function rememberCopy(
  connection: Connection,
  original: string,
  { size, digests, name }: MadeFile,
): Promise<void> {
  const cache = new DigestCache(connection.folders.cache);
  const own = await digestFile(original, ['md5', 'sha1', 'sha256'], signalOf(connection));
  for (const digest of Object.values(own)) cache.setFact({ size, digests, name }, 'cleaned', digest);
  cache.save();
}
