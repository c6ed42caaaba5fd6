/** The files of a bag: those of BagIt 1.0 (RFC 8493), and each item's record. */
import { createHash } from 'node:crypto';
import type { Directory } from '../../domain/directory.js';
import { isList, isObject, type JsonObject, textOf } from '../../domain/json.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import { safeName } from '../../files/safe-name.js';
import { decodeSaber } from '../../sdk/decode.js';
import { FORMATS } from '../../store/formats.js';

export const BACKUP_VERSION: number = FORMATS.backup.version;
export const DECLARATION = 'bagit.txt';
export const INFO = 'bag-info.txt';
export const MANIFEST = 'manifest-sha256.txt';
export const TAG_MANIFEST = 'tagmanifest-sha256.txt';
export const README = 'README.txt';
export const NETWORK = 'data/mucua.json';
export const LAYERS = 'data/mapa';
export const TAKEN_OUT = 'data/imports';
/** Files wait here before they enter the bag. BagIt allows such a folder beside `data`. */
export const WORK = '.bbx-backup';
export const PENDING = `${WORK}/pending.json`;

export const DECLARATION_TEXT = 'BagIt-Version: 1.0\nTag-File-Character-Encoding: UTF-8\n';

export function manifestLine(path: string, sha256: string): string {
  return `${sha256}  ${path.replace(/[%\r\n]/g, encodeURIComponent)}\n`;
}

/** `undefined` for a line that is not a digest and a path. */
export function readManifestLine(line: string): { path: string; sha256: string } | undefined {
  const [, digest, path] = /^([\da-f]{64})[ \t]+(.+)$/is.exec(line) ?? [];
  if (!digest || !path) return undefined;
  return { path: path.replace(/%(25|0a|0d)/gi, decodeURIComponent), sha256: digest.toLowerCase() };
}

/** Whether a path stays below its folder, on any system. */
export function staysInside(path: string): boolean {
  return !/[\\\0]|^~|^\w:/.test(path) && path.split('/').every((part) => !/^\.{0,2}$/.test(part));
}

/** Well-known validators misread `%25`, and take `$HOME` for a variable, so bbx's own names have neither sign. */
export function nameInBag(name: string, fallback: string): string {
  return safeName(name, fallback).replace(/[%$]/g, '_');
}

export function sha256Of(bytes: string | Uint8Array): string {
  return createHash('sha256').update(bytes).digest('hex');
}

export function jsonText(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}

/** Each item has one folder, with this record and its files. */

export const RECORD = 'record.json';
export const FORMER = 'former';
const RECORD_PATH = /^(data\/(?:acervo|blog)\/[^/]+\/[^/]+\/[^/]*_([^_/]+))\/record\.json$/;
const MAX_TITLE_CHARACTERS = 40;

export interface BagFile extends StoredFile {
  /** Below the item's folder. */
  path: string;
  size: number;
  sha256: string;
  /** Its bytes matched the mucua's checksum. */
  verified: boolean;
  /** The record's `last_update` when it was fetched. */
  as_of: string | null;
}

/** An item's record, as one or more runs saw it. Times are ISO 8601, on this computer's clock. */
export interface Version {
  item: Saber;
  /** The first run that saw it so. */
  seenAt: string;
  /** The first run after that which found the item gone. */
  lostAt?: string;
  /** The item's files, as far as the bag had them. */
  files: Pick<BagFile, 'name' | 'hash_sum' | 'sha256'>[];
}

/** The last version that was seen, with all that came before. */
export interface BagItem extends Version {
  files: BagFile[];
  /** Files that were replaced or removed on the mucua. */
  former: BagFile[];
  /** Oldest first. */
  earlier: Version[];
}

export function recordText({ item, seenAt, lostAt, files, former, earlier }: BagItem): string {
  return jsonText({
    version: BACKUP_VERSION,
    kind: item.kind,
    ref: item.ref,
    seen_at: seenAt,
    lost_at: lostAt,
    record: item.raw,
    files,
    former,
    earlier: earlier.map((each) => ({
      seen_at: each.seenAt,
      lost_at: each.lostAt,
      record: each.item.raw,
      files: each.files.map(({ name, hash_sum, sha256 }) => ({ name, hash_sum, sha256 })),
    })),
  });
}

/** `undefined` unless the record is complete. One of version 1 has no `earlier`, and counts as seen at `undatedAt`. */
export function readRecord(json: unknown, undatedAt: string): BagItem | undefined {
  if (!isObject(json) || typeof json.version !== 'number' || json.version > BACKUP_VERSION) return undefined;
  const { kind, files, former, earlier: stored = [] } = json;
  if (kind !== 'midia' && kind !== 'artigo') return undefined;
  const [galaxia_smid = '', mucua_smid = ''] = textOf(json.ref)?.split('/') ?? [];
  const readVersion = (version: unknown): Version | undefined => {
    if (!isObject(version) || !isList(version.files) || !version.files.every(isObject)) return undefined;
    const item = decodeSaber(kind, version.record, { galaxia_smid, mucua_smid });
    const lostAt = textOf(version.lost_at);
    const seenAt = textOf(version.seen_at) ?? (lostAt && lostAt < undatedAt ? lostAt : undatedAt);
    return item && { item, seenAt, lostAt, files: version.files as Version['files'] };
  };
  const last = readVersion(json);
  if (!last || !areBagFiles(files) || !areBagFiles(former) || !isList(stored)) return undefined;
  return { ...last, files, former, earlier: stored.flatMap((each) => readVersion(each) ?? []) };
}

function areBagFiles(files: unknown): files is BagFile[] {
  const isWhole = ({ name, hash_sum, path, sha256, size }: JsonObject): boolean =>
    [name ?? '', hash_sum, path].every((value) => typeof value === 'string') &&
    /^[\da-f]{64}$/.test(textOf(sha256) ?? '') &&
    typeof size === 'number';
  return isList(files) && files.every((file) => isObject(file) && isWhole(file));
}

export function findSameFile<File extends StoredFile>(
  files: File[],
  { name, hash_sum }: StoredFile,
): File | undefined {
  return files.find((each) => each.name === name && each.hash_sum === hash_sum);
}

/** The end of the name of an item's folder: its smid, if that is safe in a name. */
export function bagIdOf({ smid }: Pick<Saber, 'smid'>): string {
  return /^[A-Za-z\d-]{1,40}$/.test(smid) ? smid : shortDigest(smid);
}

/** `data/acervo/GALAXIA/2024-05/TITLE_SMID`. The month keeps each folder small. */
export function newFolderFor(item: Saber, { galaxias }: Directory): string {
  const galaxia = galaxias.find(({ smid }) => smid === item.galaxia_smid)?.name ?? item.galaxia_smid;
  const short = (text: string): string => [...text].slice(0, MAX_TITLE_CHARACTERS).join('');
  return [
    item.kind === 'midia' ? 'data/acervo' : 'data/blog',
    nameInBag(short(galaxia), 'galaxia'),
    /^\d{4}-\d\d/.exec(item.created ?? '')?.[0] ?? '0000-00',
    `${nameInBag(short(item.title), item.kind)}_${bagIdOf(item)}`,
  ].join('/');
}

/** The folder and the id of an item, from the path of its record. */
export function readRecordPath(path: string): { folder: string; id: string } | undefined {
  const [, folder, id] = RECORD_PATH.exec(path) ?? [];
  return folder && id ? { folder, id } : undefined;
}
