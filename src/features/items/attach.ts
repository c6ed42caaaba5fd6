import { statSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { type ByteSource, bytesSource } from '../../domain/bytes.js';
import { Failure, isFailure } from '../../domain/failure.js';
import type { Change } from '../../domain/history.js';
import { identityKeys, labelOf } from '../../domain/import.js';
import { type ContentItem, fileLabel, type Saber } from '../../domain/saber.js';
import { type Digests, readSum } from '../../domain/sums.js';
import { percentDecoded } from '../../domain/text.js';
import { type OnBytes, runBatch } from '../../engine/batch.js';
import { Checksums } from '../../engine/checksums.js';
import { type Connection, forTransfer, signalOf } from '../../engine/connection.js';
import type { MadeFile } from '../../engine/copy-maker.js';
import { SingleGate } from '../../engine/gate/single.js';
import { announceHeld, judgeReturn } from '../../engine/gate/stored.js';
import { decide, type Verdict } from '../../engine/gate/verdict.js';
import { keepFiles } from '../../engine/keep.js';
import { recordAction, recordWrite, withoutHistory } from '../../engine/record.js';
import { arrange, unarranged } from '../../engine/send/arrange.js';
import { sendToItem } from '../../engine/send/send.js';
import type { Host } from '../../engine/target.js';
import { digestFile } from '../../files/digest.js';
import { namesLike } from '../../files/safe-name.js';
import { fileSource } from '../../files/source.js';
import { wireFileName } from '../../sdk/http/multipart.js';
import type { Part } from '../upload/entry.js';
import { editFields } from './edit.js';
import { isSameFile } from './files.js';

export interface AttachOptions {
  /** On an artigo, a file of the same name is replaced if this resolves. Without it, that fails as `file_name_taken`. */
  confirmReplace?(name: string): Promise<void>;
  /** The position stays in the files, on purpose. */
  keepsLocation?: boolean;
  /** By path: the name and the caption that a note gives a picture. */
  parts?: Map<string, Pick<Part, 'name' | 'caption'>>;
  onResult?(result: AttachResult): unknown;
}

export type AttachResult = { path: string } & (Attached | { result: 'failed'; failure: Failure });

export interface Attached {
  item: Saber;
  /** `skipped` when the item already has these bytes. */
  result: 'attached' | 'skipped';
  /** Its name on the mucua. */
  name: string;
  /** What the copy that went lacks. */
  cleaned?: Verdict['cleaned'];
}

/** Refuses a mistyped name before anything is sent. */
export async function checkAttachments({ cwd }: Host, paths: string[]): Promise<void> {
  for (const path of paths) if (!isWebAddress(path)) await fileSource(resolve(cwd, path));
}

/** Adds local files, or to a midia web addresses, each at most once however often it is called. */
export function attachFiles(
  given: Connection,
  item: Saber,
  paths: string[],
  { confirmReplace, keepsLocation, parts, onResult }: AttachOptions = {},
): Promise<AttachResult[]> {
  const gate = new SingleGate(forTransfer(given), {
    isPublic: item.is_public,
    into: item.smid,
    isOfArtigo: item.kind === 'artigo',
    keepsLocation,
  });
  return recordAction(
    forTransfer(given),
    `${item.kind} attach`,
    (connection) =>
      runBatch<string, AttachResult>(connection, paths, {
        step: 'sending',
        nameOf: (path) => basename(path),
        work: async (path, onBytes) => ({
          path,
          ...(await attachFile(connection, gate, item, path, onBytes, { confirmReplace, parts })),
        }),
        failed: paths.length > 1 ? (path, failure) => ({ path, result: 'failed', failure }) : undefined,
        onResult,
      }),
    {
      outcomesOf: (results) =>
        results.flatMap((each) =>
          each.result === 'failed' ? { subject: item.title, failure: each.failure } : [],
        ),
    },
  );
}

/** Puts back a kept file. On an artigo it replaces only `replaces`; another file of that name gives `taken`. */
export async function attachKept(
  connection: Connection,
  item: Saber,
  { path, name: own }: { path: string; name: string },
  replaces?: ContentItem,
): Promise<{ result: Attached['result'] | 'taken'; name: string }> {
  const source = statSync(path).size === 0 ? bytesSource(own, Buffer.alloc(0)) : await fileSource(path);
  const digests = await digestFile(path, ['sha256', 'sha1', 'md5'], signalOf(connection));
  let unsent: { result: 'skipped' | 'taken'; name: string } | undefined;
  const verdict = await judgeReturn(connection, { ...item, content: [] }, [{ path, name: own }]);
  if (verdict.is === 'held' && item.is_public)
    announceHeld(connection, (await editFields(connection, item, { is_public: false })).item, verdict);
  const attached = await attachBytes(connection, item, { source, digests, verdict }, async (current) => {
    const { name, sameNamed } = chooseName(current, own);
    const duplicate = await findDuplicate(connection, { ...current, content: sameNamed }, sameNamed, {
      size: source.size,
      digests,
    });
    if (duplicate) unsent = { result: 'skipped', name: fileLabel(duplicate) };
    else if (item.kind === 'artigo' && !isSameFile(sameNamed[0], replaces))
      unsent = { result: 'taken', name };
    return unsent ? undefined : name;
  });
  return unsent ?? attached;
}

/** Adds a cleaned copy. On an artigo it replaces the file of its name. */
export async function attachCopy(
  connection: Connection,
  item: Saber,
  { location: path, name }: MadeFile,
  verdict: Verdict,
): Promise<Attached> {
  const source = { ...(await fileSource(path)), name };
  return attachSource(connection, item, { path, source, verdict }, () => Promise.resolve());
}

async function attachFile(
  connection: Connection,
  gate: SingleGate,
  item: Saber,
  location: string,
  onBytes: OnBytes,
  { confirmReplace, parts }: AttachOptions,
): Promise<Attached> {
  if (isWebAddress(location)) {
    if (connection.target.profile.stripLocation) throw new Failure('address_not_cleaned', { url: location });
    return attachAddress(connection, item, location);
  }
  const { name, mimeType } = await fileSource(resolve(connection.host.cwd, location));
  return gate.pass(location, async (path, verdict) => {
    const bytes: ByteSource = await fileSource(path, { onProgress: (sent) => onBytes(sent, bytes.size) });
    const part = parts?.get(location);
    const file = {
      path,
      source: { ...bytes, name: part?.name ?? name, mimeType },
      verdict,
      caption: part?.caption,
    };
    return { ...(await attachSource(connection, item, file, confirmReplace)), cleaned: verdict.cleaned };
  });
}

async function attachSource(
  connection: Connection,
  item: Saber,
  {
    path,
    source,
    verdict,
    caption,
  }: { path: string; source: ByteSource; verdict: Verdict; caption?: string },
  confirmReplace: AttachOptions['confirmReplace'],
): Promise<Attached> {
  const algorithms = item.content.flatMap(({ hash_sum }) => readSum(hash_sum)?.algorithm ?? []);
  const digests = await digestFile(path, ['sha256', 'md5', ...algorithms], signalOf(connection));

  let duplicate: ContentItem | undefined;
  const attached = await attachBytes(connection, item, { source, digests, verdict }, async (current) => {
    const { name, sameNamed } = chooseName(current, wireFileName(source.name));
    duplicate = await findDuplicate(connection, current, sameNamed, { size: source.size, digests });
    if (duplicate) return undefined;
    if (item.kind === 'artigo' && sameNamed.length > 0) {
      if (!confirmReplace) throw new Failure('file_name_taken', { name });
      await confirmReplace(name);
    }
    return name;
  });
  const name = duplicate ? fileLabel(duplicate) : attached.name;
  // Also for a file that was there, since an earlier run may have stopped before its caption.
  const position = attached.item.content.findIndex((file) => fileLabel(file) === name);
  const sent = [{ path, name, caption, size: source.size, digests, position }];
  if (unarranged(attached.item, sent, []).length === 0) return { ...attached, name };
  // The caption is no change of its own: `undo` takes it away with its file.
  return { ...attached, name, item: await arrange(withoutHistory(connection), item, sent, []) };
}

/** Sends `source` under the name that `nameFor` gives, if it gives one, and checks that it is what the mucua stored. */
export function attachBytes(
  given: Connection,
  id: Saber,
  { source, digests, verdict }: { source: ByteSource; digests: Digests; verdict: Verdict },
  nameFor: (current: Saber) => Promise<string | undefined>,
): Promise<Attached> {
  return recordWrite(given, `${id.kind} edit`, async (connection, record) => {
    const bytes = { size: source.size, digests };
    let change: (Change & { is: 'attached' }) | undefined;
    const { item, file } = await sendToItem(connection, id, {
      keys: identityKeys({ digests }),
      async payloadFor(current) {
        const name = await nameFor(current);
        if (name === undefined) return undefined;
        const sameNamed = id.kind === 'artigo' ? chooseName(current, name).sameNamed.slice(0, 1) : [];
        const replaces = await keepFiles(connection, record.keptFolder, current, sameNamed, {
          keep: 'files',
        }).catch((cause: unknown) => {
          if (!isFailure(cause, 'no_room_to_keep', 'nothing_to_keep')) throw cause;
          throw new Failure('replaced_not_kept', { name, ref: current.ref }, { cause });
        });
        const replaced = replaces?.files[0];
        const wasPublic = replaced && current.is_public;
        change = { is: 'attached', item: labelOf(current), name, bytes, replaced, wasPublic };
        record.announce(change);
        return {
          path: source.name,
          name,
          source,
          verdict,
          algorithms: [],
          digestsFrom: () => digests,
          replaces,
        };
      },
    });
    if (!file) return { item, result: 'skipped', name: source.name };
    if (change) record.amend({ ...change, name: fileLabel(file), hash_sum: file.hash_sum });
    const checksums = new Checksums(connection);
    const mayBeDamaged = !checksums.proves(file, digests) && checksums.contradicts(file, digests);
    if (mayBeDamaged && (await checksums.hasSameBytes(item, file, bytes)) === false)
      throw new Failure('attachment_damaged', { name: fileLabel(file), kind: item.kind, ref: item.ref });
    return { item, result: 'attached', name: fileLabel(file) };
  });
}

/** Only the mucua sees a remote file's bytes, so only its name can show a repeat. */
async function attachAddress(given: Connection, id: Saber, url: string): Promise<Attached> {
  if (id.kind === 'artigo' || !URL.canParse(url))
    throw new Failure('address_not_attachable', { address: url });
  const last = new URL(url).pathname.split('/').at(-1) ?? '';
  const name = percentDecoded(last);
  return recordWrite(given, 'midia attach', async (connection, record) => {
    // The address stays out of the history, since it may contain a password.
    const change = { is: 'attached', item: labelOf(id), name } as const;
    const { item, file } = await sendToItem(connection, id, {
      keys: identityKeys({ url }),
      payloadFor({ content }) {
        if (content.some((each) => each.name === name || each.name === last))
          return Promise.reject(new Failure('file_name_taken', { name }));
        record.announce(change);
        // It is on the web already, and only the mucua sees its bytes.
        return Promise.resolve({ path: url, name, url, verdict: decide({}) });
      },
    });
    if (file) record.amend({ ...change, name: fileLabel(file), hash_sum: file.hash_sum });
    return { item, result: 'attached', name: file ? fileLabel(file) : name };
  });
}

/** On a midia a taken name is numbered, so that the mucua overwrites nothing. An artigo's text may refer to the name. */
function chooseName(item: Saber, own: string): { name: string; sameNamed: ContentItem[] } {
  const sameNamed: ContentItem[] = [];
  const names = namesLike(own);
  for (;;) {
    const name = names.next().value;
    const matches = item.content.filter((file) => file.name?.normalize('NFC') === name);
    sameNamed.push(...matches);
    if (matches.length === 0 || item.kind === 'artigo') return { name, sameNamed };
  }
}

/** The stored file with these bytes. Without a matching checksum, a file of the same name is fetched and compared. */
async function findDuplicate(
  connection: Connection,
  item: Saber,
  sameNamed: ContentItem[],
  ours: { size: number; digests: Digests },
): Promise<ContentItem | undefined> {
  const checksums = new Checksums(connection);
  const proven = (item.kind === 'artigo' ? sameNamed : item.content).find((file) =>
    checksums.proves(file, ours.digests),
  );
  if (proven) return proven;
  const nameless = item.content.filter(({ name }) => name === null);
  // A checksum that says "other bytes" is checked too, since being wrong would leave the file there twice.
  for (const file of [...sameNamed, ...nameless.filter((each) => !checksums.isReliable(each))]) {
    const isSame = await checksums.hasSameBytes(item, file, ours);
    if (isSame) return file;
    if (isSame === undefined && !checksums.isReliable(file))
      throw new Failure('no_local_copy', { title: item.title, ref: item.ref });
  }
  return undefined;
}
