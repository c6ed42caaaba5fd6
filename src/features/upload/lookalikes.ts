/** A messenger sends a photo smaller and without its tags, so only its looks tell that it is a hidden one. */
import { failsAlone } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Likeness } from '../../domain/likeness.js';
import { runBatch } from '../../engine/batch.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import { hiddenPictures } from '../../engine/gate/hidden-pictures.js';
import type { WhyPrivate } from '../../engine/gate/verdict.js';
import { isDrawable } from '../../files/media-type.js';
import { Likenesses } from '../../store/likenesses.js';
import { holdBack, isOrderedPublic } from './describe.js';
import { isPublic, type Parts, type Sendable, verdictOf } from './entry.js';
import type { Identities } from './identities.js';
import type { Survey } from './survey.js';

/** Messengers send less. `withdraw` can find a public picture of this size by its looks. */
const MOST_MESSENGER_BYTES = 1_000_000;
/** These say nothing of what a picture shows. */
const NOT_OF_THE_SCENE: WhyPrivate[] = ['hidden', 'personal', 'galaxia', 'position', 'people', 'unreadable'];

/** Call it once the entries are described. It decodes nothing while no picture is hidden. */
export async function hideLookalikes(
  connection: Connection,
  parts: Parts,
  request: ImportRequest,
  { privateBytes, cache }: Survey,
): Promise<void> {
  const pictures = parts.entries.filter((entry) => entry.result === 'planned' && isDrawable(entry.path));
  const due = pictures.filter((entry) => isPublic(entry) && !isOrderedPublic(entry, request));
  if (due.length === 0) return;
  const hidden = await hiddenPictures(connection, privateBytes);
  await withLikenesses(connection, pictures.filter(isHiddenScene), cache, (_, likeness) =>
    hidden.add(likeness, true),
  );
  await withLikenesses(connection, hidden.isEmpty ? [] : due, cache, async (entry, likeness) => {
    if (hidden.find(likeness)) await holdBack(parts.of(entry), ['lookalike'], request);
  });
}

/** For later uploads and withdrawals, when the disk may be gone. */
export async function rememberLikenesses(
  connection: Connection,
  entries: Sendable[],
  identities: Identities,
  { cache }: Survey,
): Promise<void> {
  const worthIt = entries.filter(
    (entry) =>
      entry.item &&
      isDrawable(entry.path) &&
      (isPublic(entry) ? entry.origin.size <= MOST_MESSENGER_BYTES : isHiddenScene(entry)) &&
      identities.keysOf(entry).length > 0,
  );
  if (worthIt.length === 0) return;
  const known = new Likenesses(await foldersOfAll(connection));
  const unknown = worthIt.filter((entry) => !known.find(identities.keysOf(entry)));
  await withLikenesses(connection, unknown, cache, (entry, likeness) =>
    known.add({ keys: identities.keysOf(entry), likeness }),
  );
}

/** A file that was there already has no verdict, and somebody's reason to be private is not known. */
function isHiddenScene(entry: Sendable): boolean {
  const reasons = verdictOf(entry)?.whyPrivate;
  if (reasons) return reasons.some((why) => !NOT_OF_THE_SCENE.includes(why));
  return isPublic(entry) === false && !entry.marks?.some((why) => NOT_OF_THE_SCENE.includes(why));
}

/** A file that cannot be opened fails in its own turn. */
async function withLikenesses(
  connection: Connection,
  entries: Sendable[],
  cache: Survey['cache'],
  use: (entry: Sendable, likeness: Likeness | undefined) => unknown,
): Promise<void> {
  if (entries.length === 0) return;
  const { likenessOf } = await import('../../files/picture/likeness.js');
  await runBatch<Sendable, unknown>(connection, entries, {
    step: 'pictures',
    async work(entry) {
      if (entry.origin.url !== undefined) return undefined;
      const { location, stamp } = entry.origin;
      const key = ['likeness', location, stamp];
      const known = cache.getFact<{ likeness?: Likeness }>(...key) ?? {
        likeness: await likenessOf(location),
      };
      cache.setFact(known, ...key);
      return use(entry, known.likeness);
    },
    stops: (failure) => !failsAlone(failure),
    failed: () => undefined,
  });
}
