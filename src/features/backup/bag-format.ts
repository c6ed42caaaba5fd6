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

export interface BagItem {
  item: Saber;
  /** The item's current files, as far as the bag has them. */
  files: BagFile[];
  /** Files that were replaced or removed on the mucua. */
  former: BagFile[];
  /** When a backup first found the item gone. */
  lostAt?: string;
}

export function recordText({ item, files, former, lostAt }: BagItem): string {
  const { kind, ref, raw } = item;
  return jsonText({ version: BACKUP_VERSION, kind, ref, lost_at: lostAt, record: raw, files, former });
}

/** `undefined` unless the record is complete. */
export function readRecord(json: unknown): BagItem | undefined {
  if (!isObject(json) || json.version !== BACKUP_VERSION) return undefined;
  const { kind, record, files, former } = json;
  const [galaxia_smid = '', mucua_smid = ''] = textOf(json.ref)?.split('/') ?? [];
  const item =
    (kind === 'midia' || kind === 'artigo') && decodeSaber(kind, record, { galaxia_smid, mucua_smid });
  if (!item || !areBagFiles(files) || !areBagFiles(former)) return undefined;
  return { item, files, former, lostAt: textOf(json.lost_at) };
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
