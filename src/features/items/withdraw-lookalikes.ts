/** The items that show a resized copy of a withdrawn picture, among those whose looks this computer knows. */
import { Lookalikes } from '../../domain/likeness.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { withStoredFile } from '../../engine/gate/stored.js';
import { isDrawable } from '../../files/media-type.js';
import { likenessOf } from '../../files/picture/likeness.js';
import { Likenesses } from '../../store/likenesses.js';

/** Gives the withdrawn item that another looks like. It fetches their pictures once, also for the sake of later uploads. */
export async function lookalikeFinder(
  connection: Connection,
  withdrawn: Saber[],
): Promise<(other: Saber) => Saber | undefined> {
  const known = new Likenesses(await foldersOfAll(connection));
  const keysOf = ({ hash_sum }: ContentItem): string[] => [bytesKeyOf(hash_sum)];
  const pictures = withdrawn.flatMap((item) =>
    item.content.flatMap((file) => (file.hash_sum && isDrawable(file.name ?? '') ? { item, file } : [])),
  );
  const hidden = new Lookalikes<Saber>();
  await runBatch<(typeof pictures)[0], unknown>(connection, pictures, {
    step: 'pictures',
    parallel: readsAtOnce(connection),
    async work({ item, file }) {
      const keys = keysOf(file);
      const picture =
        known.find(keys) ??
        known.add({ keys, likeness: await withStoredFile(connection, item, file, likenessOf) });
      hidden.add(picture.likeness, item);
    },
    // A picture that cannot be fetched is still hidden itself.
    failed: () => undefined,
  });
  return ({ content }) => content.flatMap((file) => hidden.find(known.find(keysOf(file))?.likeness) ?? [])[0];
}
