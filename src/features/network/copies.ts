import {
  addToSummary,
  type CensusSummary,
  countCopies,
  emptySummary,
  type FileCount,
  isRare,
  type Rarity,
} from '../../domain/census.js';
import type { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { type Many, readsAtOnce, runBatch } from '../../engine/batch.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import { lastCensusFile } from '../../store/small-files.js';
import type { Missing } from '../search/look-up.js';
import { select, type Selection } from '../search/select.js';

export type CountedFile = FileCount & { item: Saber };

export interface CensusRequest extends Rarity {
  /** Without it the whole mucua is counted, and the summary is saved for `status`. */
  selection?: Selection;
  /** Takes each item's files as they come, in order. The result then has none. */
  onFiles?(files: CountedFile[]): unknown;
}

export interface Census {
  /** Those that are as rare as was asked. The summary covers them all. */
  files: CountedFile[];
  summary: CensusSummary;
  /** Refs that name nothing, and items whose copies could not be read. */
  failures: Missing[];
  /** Nothing could be counted at all. */
  hasFailed: boolean;
  /** False when the listing changed while it was read, so an item may be missing. */
  isComplete: boolean;
  /** Private items were not seen. */
  asVisitor: boolean;
}

/** Counts the trusted holders of each file, as of the mucua's last sync. */
export async function takeCensus(connection: Connection, request: CensusRequest = {}): Promise<Census> {
  const everything: Selection = { queries: SABER_KINDS.map((kind) => ({ kind })) };
  const where = ({ content }: Saber): boolean => content.length > 0;
  const { items, missing, isComplete } = await select(connection, {
    ...(request.selection ?? everything),
    where,
  });
  const files: CountedFile[] = [];
  const { onFiles = (rare) => files.push(...rare) } = request;
  const summary = emptySummary();
  const failures = [...missing];

  await countCopiesOfEach(connection, items, (item, counts, failure) => {
    if (failure) failures.push({ ref: item.ref, failure });
    for (const count of counts) addToSummary(summary, count);
    return onFiles(counts.filter((count) => isRare(count, request)).map((count) => ({ ...count, item })));
  });
  const asVisitor = connection.session.username === undefined;
  if (!request.selection && isComplete && !asVisitor)
    lastCensusFile(connection.folders).write({ ...summary, at: new Date().toISOString() });
  const hasFailed = failures.length > 0 && failures.length === missing.length + items.length;
  return { files, summary, failures, hasFailed, isComplete, asVisitor };
}

/** Asks `whereis` of many items at once, and hands on each answer in order. */
export async function countCopiesOfEach(
  connection: Connection,
  items: Many<Saber>,
  take: (item: Saber, files: FileCount[], failure?: Failure) => unknown,
): Promise<void> {
  // `runBatch` collects every result. To save memory, each is emptied after use.
  await runBatch<Saber, { answer?: Parameters<typeof take> }>(connection, items, {
    step: 'counting',
    parallel: readsAtOnce(connection),
    work: async (item) => ({
      answer: [item, countCopies(item, await connection.client.copies.whereis(item))],
    }),
    failed: (item, failure) => ({ answer: [item, countCopies(item), failure] }),
    async onResult(result) {
      const { answer } = result;
      result.answer = undefined;
      if (answer) await take(...answer);
    },
  });
}
