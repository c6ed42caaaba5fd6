/** The small pictures of the site's lists. They are made here: asking the mucua for one may add a file to the item. */
import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { recoverable } from '../../domain/failure.js';
import { shortDigest } from '../../domain/sums.js';
import { runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { isDrawable } from '../../files/media-type.js';
import { readSmallFile } from '../../files/small-file.js';
import { replaceFile } from '../../files/whole-file.js';
import { yieldToEventLoop } from '../../files/yield.js';

/** A page of 36 cards then weighs under 2 MB. */
export const MOST_COVER_BYTES = 50_000;
const MOST_PICTURE_BYTES = 100_000_000;

/** A front end passes this in, since it has the picture decoders. */
export type Shrink = (picture: Buffer) => Promise<Buffer>;

interface Picture {
  saved: string;
  size: number;
  thumbnail?: string;
}

export function isThumbnail(path: string): boolean {
  return /\/bbx-thumb-[\da-f]{20}\.jpg$/.test(path);
}

/** Gives a `thumbnail` to the first JPEG or PNG of each item, unless it is small already. Resolves to their paths. */
export async function addThumbnails(
  connection: Connection,
  { folder, pages }: { folder: string; pages: string },
  items: { files: Picture[] }[],
  shrink: Shrink,
): Promise<string[]> {
  const covers = items
    .flatMap(({ files }) => files.find(({ saved }) => isDrawable(saved)) ?? [])
    .filter(({ size }) => size > MOST_COVER_BYTES);
  await runBatch(connection, covers, {
    step: 'saving',
    nameOf: ({ saved }) => saved,
    async work(file) {
      const source = join(folder, file.saved);
      // The name changes with the file, so an old picture never stands for a new one.
      const stamp = [file.saved, file.size, (await stat(source)).mtimeMs].join();
      const path = `${pages}/bbx-thumb-${shortDigest(stamp)}.jpg`;
      if (!existsSync(join(folder, path))) {
        const small = await readSmallFile(source, MOST_PICTURE_BYTES)
          .then(shrink)
          .catch((error: unknown) => void recoverable(error));
        if (!small) return;
        replaceFile(join(folder, path), small, { fsync: false });
        await yieldToEventLoop();
      }
      file.thumbnail = path;
    },
  });
  return covers.flatMap(({ thumbnail }) => thumbnail ?? []);
}
