/** `imports verify` answers one question: may these originals be erased? Only bytes prove. */
import { existsSync } from 'node:fs';
import { isAbsolute, relative, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import type { Locale } from '../../domain/locale.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import { sumMatches } from '../../domain/sums.js';
import { type OnBytes, readsAtOnce, runBatch } from '../../engine/batch.js';
import { readMany } from '../../engine/catalog/read-many.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, withScope } from '../../engine/connection.js';
import { itemsBroughtBack, readIfExists } from '../../engine/items.js';
import { placeFiles } from '../../engine/send/placement.js';
import { recreatedItems } from '../../engine/send/recreate.js';
import { type Journal, readJournals } from '../../store/journal.js';
import { RESTORE_JOURNAL } from '../history/recreate.js';
import { diskOf, type Source, sourcesOf } from './disk.js';
import type { RootedRequest } from './gather.js';
import { canContinue, type ImportState, journalIn, stateOf } from './imports.js';
import { LostFiles } from './lost.js';
import { compareOriginals, findMoved, type Held } from './originals.js';

/**
 * From the best to the worst. `present`: listed, with no bytes to compare. `elsewhere`: listed, but its bytes are
 * not on this mucua. `unsent`: among the originals, and not on the mucua.
 */
export const VERDICTS = ['proven', 'present', 'elsewhere', 'unsent', 'damaged', 'missing'] as const;
export type FileState = (typeof VERDICTS)[number];

export interface Verified {
  path: string;
  verdict: FileState;
  item?: ItemLabel;
  /** The mucua has a copy that leaves something out. */
  isCleaned: boolean;
}

export interface Verification {
  id: string;
  request: ImportRequest | undefined;
  state: ImportState;
  files: Verified[];
  /** They describe other files, and are kept on this computer. */
  sidecars: number;
  /** Hidden keys, settings and caches. They are not on the mucua, and were not compared. */
  ofPrograms: string[];
  /** The originals that `withdraw` erased from the mucua. */
  erased: number;
  /** What an upload must be given, for all that is unsent to go. */
  toSend: string[];
  /** The files and folders that were compared, by their absolute paths. The answer is about these alone. */
  compared: string[];
  /** What was given to the upload, and is not there now to be compared. */
  unseen: string[];
  /** `unseen` and `unread`: nothing is known to be wrong, but some originals, or some bytes, were not compared. */
  mayErase: 'yes' | 'unseen' | 'unread' | 'no';
}

export interface VerifyOptions {
  /** False only asks whether the mucua lists each file. */
  downloads?: boolean;
  /** Called before the first byte is read. */
  onAmount?(amount: { count: number; bytes: number }): void;
}

/**
 * With no id, it answers for the whole disk of the latest import. It changes nothing on the mucua. It remembers the
 * files that were lost, so that the next upload gives them back.
 */
export async function verifyImport(
  given: Connection,
  id: string | undefined,
  { downloads = true, onAmount }: VerifyOptions = {},
): Promise<Verification> {
  const all = readJournals(given.folders);
  const journal = journalIn(all, id);
  const journals = all.filter((each) => 'state' in each);
  const others = journals.filter((each) => each !== journal);
  const { request, ending } = journal.state;
  // A visitor would take private items for missing.
  const connection = (downloads ? forTransfer : withScope)(given, { asMember: true });

  const sources = sourcesOf(connection, journal);
  const unseen = sources.flatMap(({ path, isThere }) => (isThere ? [] : path));
  const there = (list: Source[]): string[] => list.flatMap(({ path, isThere }) => (isThere ? path : []));
  const beside = (): string[] => there(others.flatMap((each) => sourcesOf(connection, each)));
  const disk = id === undefined ? diskOf(connection, there(sources), beside) : undefined;
  const compared = disk ? [disk] : there(sources);
  const latest = latestLabels(connection);
  const { held, unsent, ...rest } = await compareOriginals(connection, {
    requests:
      request && compared.length > 0 ? requestsFor({ cwd: given.host.cwd, ...request }, compared) : [],
    sheets: new Set(journals.flatMap(sheetsOf)),
    own: heldBy(journal, latest),
    others: others.flatMap((each) => heldBy(each, latest)),
  });
  if (downloads && held.length > 0)
    onAmount?.({ count: held.length, bytes: held.reduce((sum, { file }) => sum + file.size, 0) });
  const verdicts = await judgeAll(
    connection,
    held,
    downloads ? readAll : listAll,
    request?.locale ?? 'en-US',
  );

  // Where the disk was compared, it tells better than the journal what is still to be sent.
  const isCompared = compared.length > 0 && unseen.length === 0;
  const failed = (ending?.failures ?? []).flatMap(({ path }) =>
    isCompared && !isWebAddress(path) ? [] : path,
  );
  const files: Verified[] = [
    ...held.map(({ file, item }, at) => {
      return {
        path: file.path,
        item,
        verdict: verdicts[at] ?? 'missing',
        isCleaned: file.original !== undefined,
      };
    }),
    ...[...new Set([...unsent.keys(), ...failed])].map((path): Verified => ({
      path,
      verdict: 'unsent',
      isCleaned: false,
    })),
  ];
  const state = stateOf(journal);
  const isOpen = isCompared ? state === 'unfinished' : canContinue(state);
  const isWrong = isOpen || files.length === 0 || files.some(isNotHeld);
  // An address leaves no original on this computer.
  const isUnread = held.some(({ file }, at) => verdicts[at] === 'present' && !file.url);
  const mayErase = isWrong ? 'no' : !isCompared ? 'unseen' : isUnread ? 'unread' : 'yes';
  const toSend = [...new Set([...unsent.values(), ...failed])];
  return { id: journal.id, request, state, files, ...rest, toSend, compared, unseen, mayErase };
}

export function isNotHeld({ verdict }: Verified): boolean {
  return verdict !== 'proven' && verdict !== 'present';
}

/** Nothing is left out now: what was left out on purpose would be erased too. A sheet may name files elsewhere. */
function requestsFor(asked: RootedRequest, compared: string[]): RootedRequest[] {
  const { exclude, minAgeSeconds, choices, isQuick, sheet, ...request } = asked;
  const paths = compared.map((path) =>
    request.paths.some(isAbsolute) ? path : relative(request.cwd, path) || '.',
  );
  const hasSheet = sheet && existsSync(resolve(request.cwd, sheet));
  return [{ ...request, paths }, ...(hasSheet ? [{ ...request, sheet }] : [])];
}

function sheetsOf({ state: { request } }: Journal): string[] {
  return [request?.sheet, request?.report].flatMap((path) => (path ? resolve(request?.cwd ?? '', path) : []));
}

type LatestLabel = (label: ItemLabel) => ItemLabel;

/** An item that `undo` or `backup restore` brought back has another smid. */
function latestLabels(connection: Connection): LatestLabel {
  const moves = new Map([...itemsBroughtBack(connection), ...recreatedItems(connection, RESTORE_JOURNAL)]);
  return function latest(label): ItemLabel {
    const next = moves.get(label.smid);
    return next ? latest(labelOf(next)) : label;
  };
}

/** What an import sent, or skipped as already there, in the items that have it now. */
function heldBy({ state: { items, undoneItems, ending } }: Journal, latest: LatestLabel): Held[] {
  const broughtBack = undoneItems.filter(({ label }) => latest(label) !== label);
  const sent = new Map([...broughtBack, ...items.values()].map((item) => [item.label.smid, item]));
  return [
    ...[...sent.values()].flatMap(({ label, files }) =>
      files.map((file) => ({ item: latest(label), file, siblings: files })),
    ),
    ...(ending?.borrowed ?? []).map(({ item, file }) => ({ item: latest(item), file })),
  ];
}

/** A file whose item is gone is judged where its bytes are now, and `held` then names that item. */
async function judgeAll(
  connection: Connection,
  held: Held[],
  judge: typeof readAll,
  locale: Locale,
): Promise<FileState[]> {
  const verdicts = await judge(connection, held);
  const missing = [...held.entries()].filter(([at]) => verdicts[at] === 'missing');
  if (missing.length === 0) return verdicts;
  const moved = await findMoved(
    connection,
    locale,
    missing.map(([, each]) => each),
  );
  const found = missing.flatMap(([at], index) => (moved[index] ? { at, now: moved[index] } : []));
  const again = await judge(
    connection,
    found.map(({ now }) => now),
  );
  found.forEach(({ at, now }, index) => ([held[at], verdicts[at]] = [now, again[index] ?? 'missing']));
  return verdicts;
}

function storedAs(
  { content }: Pick<Saber, 'content'>,
  { file, siblings = [file] }: Held,
): StoredFile | undefined {
  return placeFiles(content, siblings).get(file) ?? content.find(({ name }) => name === file.name);
}

async function listAll(connection: Connection, held: Held[]): Promise<FileState[]> {
  const records = new Map<string, Pick<Saber, 'content' | 'is_local'> | undefined>();
  await readMany(connection, {
    ids: [...new Map(held.map(({ item }) => [item.smid, item])).values()],
    onItem: ({ smid }, saber) =>
      records.set(smid, saber && { content: saber.content, is_local: saber.is_local }),
  });
  const checksums = new Checksums(connection);
  return held.map((each) => {
    const record = records.get(each.item.smid);
    const onMucua = record && storedAs(record, each);
    if (!onMucua) return 'missing';
    if (!record.is_local) return 'elsewhere';
    return checksums.contradicts(onMucua, each.file.digests) ? 'damaged' : 'present';
  });
}

function readAll(connection: Connection, held: Held[]): Promise<FileState[]> {
  const checksums = new Checksums(connection);
  const lost = new LostFiles(connection.folders);

  async function read({ item, file }: Held, onMucua: StoredFile, onBytes: OnBytes): Promise<FileState> {
    if (Object.keys(file.digests).length === 0)
      return (await checksums.isServed(item, onMucua)) ? 'present' : 'missing';
    const isSame = await checksums.hasSameBytes(item, onMucua, file, onBytes);
    return isSame === undefined ? 'missing' : isSame ? 'proven' : 'damaged';
  }

  async function check(each: Held, onBytes: OnBytes): Promise<FileState> {
    const { item, file } = each;
    const { name, hash_sum } = file;
    // Bytes that arrive whole need no record: only a failure must be explained.
    const first = hash_sum ? await read(each, { name, hash_sum }, onBytes) : undefined;
    if (first === 'proven' || first === 'present') return first;
    const record = await readIfExists(connection, item);
    const onMucua = record && storedAs(record, each);
    if (!onMucua) return 'missing';
    if (!record.is_local) return 'elsewhere';
    const isSameAddress = onMucua.hash_sum === hash_sum && onMucua.name === name;
    const verdict = (isSameAddress && first) || (await read(each, onMucua, onBytes));
    if (verdict !== 'proven' && !file.url && isOurs(file, onMucua)) lost.add(record, onMucua, file);
    return verdict;
  }

  return runBatch(connection, held, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    nameOf: ({ file }) => file.name,
    sizeOf: ({ file }) => file.size,
    work: check,
  });
}

/** Other bytes under the same name may be somebody's work, which no upload must replace. */
function isOurs({ digests, hash_sum, isPresumed }: SentFile, onMucua: StoredFile): boolean {
  return sumMatches(onMucua.hash_sum, digests) || (onMucua.hash_sum === hash_sum && !isPresumed);
}
