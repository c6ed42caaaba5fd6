/** The items that already hold some files, found as an upload finds its duplicates. */
import type { Failure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Locale } from '../../domain/locale.js';
import { refOf } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { passFile } from '../../engine/gate/contents.js';
import { withCopies } from '../../engine/gate/single.js';
import { isMarkdown } from '../../files/media-type.js';
import { readableName } from '../../files/names.js';
import { nameOf } from './describe.js';
import { Duplicates } from './duplicates.js';
import { Parts, type Sendable } from './entry.js';
import { gather, type RootedRequest } from './gather.js';
import { Identities } from './identities.js';
import { relinkedNote } from './notes.js';
import { takeSurvey } from './survey.js';

/** For each file, in their order. Neither key is set for a file that the mucua lacks. */
export async function findStored(
  connection: Connection,
  files: Pick<Sendable, 'path' | 'origin'>[],
  locale: Locale,
): Promise<{ ref?: string; failure?: Failure }[]> {
  const request: ImportRequest = { paths: [], fields: {}, locale };
  const entries = files.map((file): Sendable => ({ ...file, result: 'planned' }));
  const survey = await takeSurvey(connection, request, entries, {});
  const identities = new Identities(survey, request, entries, signalOf(connection));
  const duplicates = new Duplicates(survey, request, identities, new Parts(entries));
  return runBatch<Sendable, { ref?: string; failure?: Failure }>(connection, entries, {
    step: 'comparing',
    async work(entry) {
      const advice = await duplicates.adviceFor(entry);
      let match = 'match' in advice ? advice.match : undefined;
      if (
        !match &&
        (await learnCopy(connection, identities, entry, { ...request, cwd: connection.host.cwd }))
      )
        match = await duplicates.findOnMucua(entry);
      return { ref: match && refOf(match.item) };
    },
    failed: (_, failure) => ({ failure }),
  }).finally(() => survey.cache.save());
}

/** Another computer may have sent a copy, and copies have the same bytes each time. False when it goes as it is. */
async function learnCopy(
  connection: Connection,
  identities: Identities,
  entry: Sendable,
  request: RootedRequest,
): Promise<boolean> {
  const { origin, path } = entry;
  if (origin.url !== undefined) return false;
  const file = { ...origin, name: nameOf(entry) };
  const asNote = { ...request, paths: [readableName(origin.location)], asArtigos: true };
  const links = isMarkdown(path) && (await gather(connection, asNote)).entries[0]?.newLinks;
  return withCopies(connection, async (copies) => {
    let { copy } = await passFile(copies, file, path, {});
    if (links) copy = await copies.withBytes(file, await relinkedNote(copy ?? file, links));
    if (!copy) return false;
    const digests = { ...copy.digests, ...(await identities.digestFile(copy, identities.algorithms)) };
    identities.rememberCopy(entry, { size: copy.size, digests, name: copy.name });
    return true;
  });
}
