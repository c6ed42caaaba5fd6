/** The small JSON files about one mucua, and what each holds. Times are ISO 8601, on this computer's clock. */
import { basename } from 'node:path';
import type { CensusSummary } from '../domain/census.js';
import type { Directory } from '../domain/directory.js';
import type { Endpoint } from '../domain/endpoint.js';
import type { StoredFailure } from '../domain/history.js';
import type { SaberId } from '../domain/saber.js';
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf, type PlacedFormat } from './formats.js';
import { CacheFile, JsonFile, namesIn, removeTree } from './json-file.js';

type Opener<T extends object> = (folders: MucuaFolders, ...names: string[]) => CacheFile<T>;

function opener<T extends object>(format: PlacedFormat<keyof MucuaFolders>): Opener<T> {
  return (folders, ...names) => new CacheFile(pathOf(format, folders, ...names), format);
}

/** What bbx found out about a mucua and need not ask again. */
export interface Learned {
  mediaBase?: 'api' | 'root';
  /** Its `hash_sum` has matched a local digest. False once it has failed to match intact bytes. */
  sumsMatch?: boolean;
  /** A published item has taken a file. */
  publishedTakesFiles?: true;
  /** Only for showing names. A write never depends on it. */
  directory?: Directory;
}
export const learnedFile = opener<Learned>(FORMATS.learned);

/** What the mucua's openapi.json said. Without `endpoints`, it served none. */
export const descriptionFile = opener<{ endpoints?: Endpoint[]; readAt: string }>(FORMATS.apiDescription);

/** The last `backup create` that ran to its end. */
export interface LastBackup {
  at: string;
  /** An absolute path. */
  folder: string;
  /** It listed everything, with a login and no filter, and got every file that the mucua holds. */
  isWhole: boolean;
  items: number;
  /** Of the last run that was whole, which may be an earlier one. */
  wholeAt?: string;
  /** When the last run with a login and no filter began. The backup knows every item that is older. */
  listedAt?: string;
}
export const lastBackupFile = opener<LastBackup>(FORMATS.lastBackup);

/** What `backup restore` must remember from one run to the next. */
export interface Recovery {
  /** The smids of the items that it began to put back. Its own writes made their records look newer. */
  unfinished?: string[];
  /** A digest of the installation on which it last ended with nothing left to do. */
  recovered?: string;
  /** The smids of the items that it hid, until it has tried to sync the neighbours. */
  unspread?: string[];
  /** The smids of uploads that went with a lost disk. Nobody deleted them. */
  lostItems?: string[];
}
export const recoveryFile = opener<Recovery>(FORMATS.recovery);

/** The time of the newest change that `bbx changes` has shown. */
export const changesReadFile = opener<{ at?: string }>(FORMATS.changesRead);

/** The last count of copies on the whole mucua. */
export type LastCensus = CensusSummary & { at: string };
export const lastCensusFile = opener<LastCensus>(FORMATS.lastCensus);

/** When each pending pedido was first seen, by smid, in milliseconds. */
export const pedidosSeenFile = opener<{ since?: Record<string, number> }>(FORMATS.pedidosSeen);

export interface SyncRecord {
  name: string;
  lastGood?: string;
  lastAttempt: string;
  /** The kind of failure that ended the last attempt. */
  failure?: string;
  facts?: StoredFailure['facts'];
}
/** `galaxias` is by smid. `usual` is the one that `sync` took the last time that none was named. */
export const syncLogFile = opener<{ galaxias?: Record<string, SyncRecord>; usual?: string }>(FORMATS.syncs);

/** The screens that were open when bbx was interrupted, from the first to the one on top. */
export interface Trail {
  visits: { path: string; kept: Record<string, unknown> }[];
  /** The other sections, as they were left. */
  sections?: Trail['visits'];
}
export const trailFile = opener<Trail>(FORMATS.trail);

/** What was typed into a form and not yet accepted by the mucua. Never a password. */
export interface Draft {
  form: string;
  values: Record<string, string>;
}

export function draftFile(folders: MucuaFolders, form: string): JsonFile<Draft> {
  const name = `${form.replace(/\W.*/s, '')}-${shortDigest(form, 12)}`;
  return new JsonFile(pathOf(FORMATS.draft, folders, name), FORMATS.draft);
}

export interface Answer<T> {
  copiedAt: string;
  value: T;
}

/** The last answer called `name` that the mucua gave to `member`, or to a visitor. It is for offline use. */
export function answerFile<T>(
  folders: MucuaFolders,
  member: string | null,
  name: string,
): CacheFile<Answer<T>> {
  return member === null
    ? opener<Answer<T>>(FORMATS.visitorAnswer)(folders, shortDigest(name, 32))
    : opener<Answer<T>>(FORMATS.memberAnswer)(folders, shortDigest(member, 32), shortDigest(name, 32));
}

export function removeMembersAnswers(folders: MucuaFolders): void {
  removeTree(folderOf(FORMATS.memberAnswer, folders));
}

export interface PastDownload {
  title: string;
  folder: string;
  refs: string[];
  at: string;
  saved: number;
  failed: number;
  isFinished: boolean;
}
const pastDownloadsFile = opener<{ downloads: PastDownload[] }>(FORMATS.pastDownloads);
const MAX_PAST_DOWNLOADS = 30;

/** The downloads started from the screens, newest first. */
export function pastDownloads(folders: MucuaFolders): PastDownload[] {
  return pastDownloadsFile(folders).read()?.downloads ?? [];
}

/** Replaces an earlier download of the same items into the same folder. */
export function recordDownload(folders: MucuaFolders, download: PastDownload): PastDownload {
  const others = pastDownloads(folders).filter(
    ({ folder, refs }) => folder !== download.folder || refs.join() !== download.refs.join(),
  );
  pastDownloadsFile(folders).write({ downloads: [download, ...others].slice(0, MAX_PAST_DOWNLOADS) });
  return download;
}

export interface SavedFile {
  name: string;
  /** Its size and time when it was saved: any other stamp means that someone has changed it. */
  stamp: string;
  verified: boolean;
  isPrivate?: true;
  /** It is a cleaned copy, made for a site. */
  isCleaned?: boolean;
  /** bbx itself wrote it, for a site, while its item was public. */
  isForSite?: true;
  /** Its item, and the mucua's checksum. Absent from what 0.2.0 saved. */
  smid?: string;
  hash_sum?: string;
}

/** All that is kept of a site's file once its item is erased. It is enough to find the file there, and remove it. */
export function erasedMarkOf({ name, stamp }: Pick<SavedFile, 'name' | 'stamp'>): string {
  return shortDigest(`${name}\0${stamp}`);
}

const savedFiles = opener<{ files: Record<string, SavedFile>; erased?: string[] }>(FORMATS.downloadFolder);

/** What was saved in one folder, so that a rerun need not read or fetch it again. */
export type DownloadRecord = ReturnType<typeof savedFiles>;

export function downloadRecord(folders: MucuaFolders, folder: string): DownloadRecord {
  return savedFiles(folders, shortDigest(folder));
}

/** `print` is a checksum of each cell of the file's row. */
type RowPrint = [file: string, print: string, isPublic: boolean];
const rowPrints = opener<{ prints?: RowPrint[] }>(FORMATS.downloadIndex);

/** What bbx last wrote in one folder's index, to tell its own cells from those that someone typed. */
export function indexRecord(folders: MucuaFolders, folder: string): ReturnType<typeof rowPrints> {
  return rowPrints(folders, shortDigest(folder));
}

/** The next download compares a forgotten file again, and no longer updates its row in the index. */
export function forgetPrivateDownloads(folders: MucuaFolders): void {
  for (const name of namesIn(folderOf(FORMATS.downloadFolder, folders))) {
    if (name.endsWith('.index.json')) {
      const file = rowPrints(folders, basename(name, '.index.json'));
      file.write({ prints: file.read()?.prints?.filter(([, , isPublic]) => isPublic) });
    } else if (name.endsWith('.json')) {
      const file = savedFiles(folders, basename(name, '.json'));
      const saved = Object.entries(file.read()?.files ?? {});
      file.merge({ files: Object.fromEntries(saved.filter(([, { isPrivate }]) => !isPrivate)) });
    }
  }
}

/** `isTheirs` takes the print of a row, which is all that an older record has of a file's item. */
export function forgetDownloadsOf(
  folders: MucuaFolders,
  smids: ReadonlySet<string>,
  isTheirs: (print: string) => boolean,
): void {
  for (const id of namesIn(folderOf(FORMATS.downloadFolder, folders)).map((name) =>
    basename(name, '.json'),
  )) {
    const [record, index] = [savedFiles(folders, id), rowPrints(folders, id)];
    const { files, erased = [] } = record.read() ?? {};
    if (!files) continue;
    const { prints = [] } = index.read() ?? {};
    const names = new Set(prints.flatMap(([name, print]) => (isTheirs(print) ? name : [])));
    const isGone = ({ smid, name }: SavedFile): boolean => (smid ? smids.has(smid) : names.has(name));
    const gone = Object.values(files).filter(isGone);
    for (const { name } of gone) names.add(name);
    if (names.size === 0) continue;
    record.write({
      files: Object.fromEntries(Object.entries(files).filter(([, file]) => !isGone(file))),
      erased: [...erased, ...gone.filter(({ isForSite }) => isForSite).map(erasedMarkOf)],
    });
    index.write({ prints: prints.filter(([name]) => !names.has(name)) });
  }
}

/** The name under which an artigo's text is cached. */
export function textAnswerName({ smid }: Pick<SaberId, 'smid'>): string {
  return `text of ${smid}`;
}

export function documentsAnswerName({ smid }: Pick<SaberId, 'smid'>): string {
  return `documents of ${smid}`;
}
