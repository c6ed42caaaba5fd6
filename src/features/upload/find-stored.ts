/** The items that already hold some files, found as an upload finds its duplicates. */
import type { Failure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Locale } from '../../domain/locale.js';
import { refOf } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { Duplicates } from './duplicates.js';
import { Parts, type Sendable } from './entry.js';
import { Identities } from './identities.js';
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
      return { ref: 'match' in advice && advice.match ? refOf(advice.match.item) : undefined };
    },
    failed: (_, failure) => ({ failure }),
  }).finally(() => survey.cache.save());
}
