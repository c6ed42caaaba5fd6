import type { ItemLabel, SentFile } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import { runBatch } from '../../engine/batch.js';
import { readMany } from '../../engine/catalog/read-many.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, withScope } from '../../engine/connection.js';
import { itemsBroughtBack } from '../../engine/items.js';
import { placeFiles } from '../../engine/send/placement.js';
import { readJournals } from '../../store/journal.js';
import { type ImportState, journalIn, stateOf } from './imports.js';

/** `present`: the mucua lists it, under a checksum that proves nothing. `elsewhere`: listed, but its bytes are not here. */
export const VERDICTS = ['proven', 'present', 'elsewhere', 'damaged', 'missing'] as const;
export type FileState = (typeof VERDICTS)[number];

export interface Verified {
  file: SentFile;
  item: ItemLabel;
  verdict: FileState;
}

export interface Verification {
  id: string;
  request: ImportRequest | undefined;
  /** Unless `done`, some files were never sent, and are not among these. */
  state: ImportState;
  files: Verified[];
}

export interface VerifyOptions {
  /** Download each file that its checksum does not prove, and compare the bytes. */
  downloads?: boolean;
}

/** Asks the mucua about each file that an import sent, or skipped as already there. It changes nothing and needs none of the originals. */
export async function verifyImport(
  given: Connection,
  id: string | undefined,
  { downloads }: VerifyOptions = {},
): Promise<Verification> {
  const journal = journalIn(readJournals(given.folders), id);
  const { items: sent, ending } = journal.state;
  const borrowed = ending?.borrowed?.map(({ item, file }) => ({ label: item, files: [file] })) ?? [];
  const moves = itemsBroughtBack(given);
  const latest = (label: ItemLabel): ItemLabel => {
    const next = moves.get(label.smid);
    return next ? latest(next) : label;
  };
  const items = [...sent.values(), ...borrowed].map(({ label, files }) => ({ label: latest(label), files }));
  // A visitor would take private items for missing.
  const connection = (downloads ? forTransfer : withScope)(given, { asMember: true });
  const checksums = new Checksums(connection);
  const sabers = new Map<string, Pick<Saber, 'content' | 'is_local'> | undefined>();
  await readMany(connection, {
    ids: [...new Map(items.map(({ label }) => [label.smid, label])).values()],
    onItem: ({ smid }, saber) =>
      sabers.set(smid, saber && { content: saber.content, is_local: saber.is_local }),
  });
  const found = items.flatMap(({ label: item, files }) => {
    const saber = sabers.get(item.smid);
    const placed = placeFiles(saber?.content ?? [], files);
    const storedAs = (file: SentFile): StoredFile | undefined =>
      placed.get(file) ?? saber?.content.find(({ name }) => name === file.name);
    return files.map((file) => ({ file, item, onMucua: storedAs(file), isLocal: saber?.is_local }));
  });
  // One match makes every other mismatch mean damage, so all are tried first.
  for (const { file, onMucua } of found) if (onMucua) checksums.proves(onMucua, file.digests);

  async function checkFile(item: ItemLabel, file: SentFile, onMucua: StoredFile): Promise<FileState> {
    if (checksums.proves(onMucua, file.digests)) return 'proven';
    if (file.url) return 'present';
    const isSuspect =
      checksums.contradicts(onMucua, file.digests) ||
      (file.hash_sum ?? onMucua.hash_sum) !== onMucua.hash_sum;
    if (!downloads && !isSuspect) return 'present';
    const isSame = await checksums.hasSameBytes(item, onMucua, file);
    return isSame === undefined ? 'missing' : isSame ? 'proven' : 'damaged';
  }
  const files = await runBatch(connection, found, {
    step: 'checking',
    work: async ({ file, item, onMucua, isLocal }): Promise<Verified> => ({
      file,
      item,
      verdict: !onMucua ? 'missing' : isLocal ? await checkFile(item, file, onMucua) : 'elsewhere',
    }),
  });
  return { id: journal.id, request: journal.state.request, state: stateOf(journal), files };
}
