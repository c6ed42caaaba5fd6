import { createHash } from 'node:crypto';
import { basename, resolve } from 'node:path';
import { type ByteSource, bytesSource } from '../../domain/bytes.js';
import { type Mocambola, type Named, unstoredFields } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import type { Change, Original, ProfileLabel, Value } from '../../domain/history.js';
import type { JsonObject } from '../../domain/json.js';
import { type ContentItem, fileLabel } from '../../domain/saber.js';
import { readSum } from '../../domain/sums.js';
import { fold } from '../../domain/text.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { type KeepOptions, keepPicture, type PictureReceipt } from '../../engine/keep.js';
import { recordAction, recordWrite } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { readSmallFile } from '../../files/small-file.js';
import { MAX_PICTURE_BYTES } from '../../sdk/resources/files.js';
import { HistoryEntry } from '../../store/history.js';
import { detailsOf } from '../history/list.js';

/** The calls that change one galaxia, mucua or mocambola. */
export interface Editable<T, F> {
  label: ProfileLabel;
  read(): Promise<T>;
  update(current: T, changes: F): Promise<void>;
  addPicture(file: ByteSource): Promise<void>;
  removePicture(receipt: PictureReceipt): Promise<void>;
}

export interface Edit<F> extends Pick<KeepOptions, 'keep'> {
  fields?: F;
  addPictures?: Picture[];
  /** By name or checksum. Ask first. */
  removePictures?: string[];
}

export interface Created<T> {
  record: T;
  /** Fields that the mucua accepted but did not store. */
  notStored: string[];
}

/** Reads the record, sends only what would change it, and checks each step against a fresh copy. */
export function applyEdit<T extends Named | Mocambola, F extends JsonObject>(
  given: Connection,
  target: Editable<T, F>,
  { fields, addPictures = [], removePictures = [], keep }: Edit<F>,
): Promise<T> {
  const profile = target.label;
  const command = `${profile.kind}s edit`;
  return recordAction(given, command, async (connection) => {
    await requireLogin(connection);
    let record = await target.read();
    const unwanted = removePictures
      .map((value) => pictureIn(record.content, value))
      .filter((file) => !addPictures.some((picture) => picture.isStoredAs(file)));
    // Before any write, so that a refusal changes nothing.
    const receipts: PictureReceipt[] = [];
    for (const file of unwanted)
      receipts.push(await keepPicture(connection, file, originalsOf(connection, file), { keep }));

    /** `change` is asked again after the write, when `record` says what the mucua stored. */
    async function step(
      change: () => Change,
      send: () => Promise<void>,
      missingFrom: (after: T) => string[],
    ): Promise<void> {
      if (missingFrom(record).length === 0) return;
      const look = async (): Promise<boolean> => missingFrom((record = await target.read())).length === 0;
      const ifNotShown = (): Failure =>
        new Failure('edit_ignored', { fields: missingFrom(record).join(', ') });
      await recordWrite(connection, command, async (recorded, { announce, amend }) => {
        announce(change());
        await writeAndConfirm<unknown>(recorded, { send, look, ifNotShown });
        amend(change());
      });
    }

    async function setFields(): Promise<void> {
      if (!fields) return;
      const texts = Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, value ?? '']));
      const valuesIn = (source: JsonObject): Record<string, Value> =>
        Object.fromEntries(
          unstoredFields(texts, record).map((name) => [name, (source[name] ?? null) as Value]),
        );
      const change: Change = {
        is: 'profile',
        profile,
        before: valuesIn(record.raw),
        after: valuesIn(fields),
      };
      await step(
        () => change,
        () => target.update(record, fields),
        (after) => unstoredFields(texts, after),
      );
    }

    // Visitors must never see a picture that this same edit removes.
    const isPublishing = fields?.is_public === true;
    if (!isPublishing) await setFields();
    // New pictures arrive before old ones go, so that a failure never leaves the record with none.
    for (const { source, original, isStoredAs } of addPictures) {
      const before = new Set(record.content.map(({ hash_sum }) => hash_sum));
      const isThisPicture = (file: ContentItem): boolean => isStoredAs(file) || !before.has(file.hash_sum);
      await step(
        () => ({
          is: 'picture_added',
          profile,
          name: source.name,
          hash_sum: record.content.find(isThisPicture)?.hash_sum,
          original,
        }),
        () => target.addPicture(source),
        ({ content }) => (content.some(isThisPicture) ? [] : [source.name]),
      );
    }
    const wasPublic = record.raw.is_public !== false;
    for (const receipt of receipts) {
      const { hash_sum, original } = receipt.file;
      const name = fileLabel(receipt.file);
      await step(
        () => ({ is: 'picture_removed', profile, name, hash_sum, wasPublic, original }),
        () => target.removePicture(receipt),
        ({ content }) => (content.some((file) => file.hash_sum === hash_sum) ? [name] : []),
      );
    }
    if (isPublishing) await setFields();
    return record;
  });
}

/** The files from which this computer added a picture. */
function originalsOf({ folders }: Connection, { hash_sum }: ContentItem): Original[] {
  return HistoryEntry.all(folders)
    .flatMap((entry) => (entry.group === 'writes' && detailsOf(entry)?.writes) || [])
    .flatMap(
      ({ change }) =>
        (change.is === 'picture_added' && change.hash_sum === hash_sum && change.original) || [],
    );
}

export interface Picture {
  source: ByteSource;
  original: Original;
  /** Whether a stored file is this picture, when its checksum can show that. */
  isStoredAs(file: ContentItem): boolean;
}

/** Read and checked before anything is sent. */
export async function readProfilePicture(connection: Connection, path: string): Promise<Picture> {
  const read = (at: string): Promise<Buffer> => readSmallFile(at, MAX_PICTURE_BYTES);
  const location = resolve(connection.host.cwd, path);
  let bytes = await read(location);
  const sha256 = createHash('sha256').update(bytes).digest('hex');
  const original = { path: location, size: bytes.length, digests: { sha256 } };
  const { fileTypeFromBuffer } = await import('file-type');
  const isSvg = /\.svg$/i.test(path) && bytes.includes('<svg');
  const mimeType = isSvg ? 'image/svg+xml' : (await fileTypeFromBuffer(bytes))?.mime;
  if (!mimeType?.startsWith('image/')) throw new Failure('not_a_picture', { path });
  const { SingleGate } = await import('../../engine/gate/single.js');
  bytes = await new SingleGate(connection, { isPublic: true }).pass(path, read);
  return {
    source: bytesSource(basename(path), bytes, mimeType),
    original,
    isStoredAs({ hash_sum }) {
      const checksum = readSum(hash_sum);
      return (
        checksum !== undefined &&
        createHash(checksum.algorithm).update(bytes).digest('hex') === checksum.digest
      );
    },
  };
}

/** By checksum or by name. A picture without a checksum is never given, because a removal needs one. */
function pictureIn(content: ContentItem[], value: string): ContentItem {
  const [picture, ...others] = content.filter(
    ({ hash_sum, name }) => hash_sum && (hash_sum === value || fold(name ?? hash_sum) === fold(value)),
  );
  if (!picture) throw new Failure('unknown_picture', { value });
  if (others.every(({ hash_sum }) => hash_sum === picture.hash_sum)) return picture;
  const candidates = [picture, ...others].map(({ hash_sum }) => hash_sum).join(', ');
  throw new Failure('ambiguous_picture', { value, candidates });
}
