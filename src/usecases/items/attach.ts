import { basename, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import type { ByteSource } from '../../domain/bytes.js';
import { Failure, onFailure } from '../../domain/failure.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { type Algorithm, type Digests, readSum } from '../../domain/sums.js';
import { percentDecoded } from '../../domain/text.js';
import { digestFile, digestStream } from '../../files/digest.js';
import { namesLike } from '../../files/safe-name.js';
import { fileSource } from '../../files/source.js';
import { type OnBytes, runBatch } from '../core/batch.js';
import { type Connection, forTransfer, signalOf } from '../core/connection.js';
import type { Host } from '../core/host.js';
import { confirmDespite, readFresh } from '../core/lookup.js';
import { fileLabel, isSameFile } from './files.js';
import { isProvable, provesSum } from './proof.js';
import { onRecord, readSettled } from './unconfirmed.js';

export interface AttachOptions {
  /** On an artigo, a file of the same name is replaced if this resolves. Without it, that fails as `file_name_taken`. */
  confirmReplace?(name: string): Promise<void>;
  onResult?(result: AttachResult): unknown;
}

export type AttachResult = { path: string } & (Attached | { result: 'failed'; failure: Failure });

export interface Attached {
  item: Saber;
  /** `skipped` when the item already holds these bytes. */
  result: 'attached' | 'skipped';
  /** Its name on the mucua. */
  name: string;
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
  { confirmReplace, onResult }: AttachOptions = {},
): Promise<AttachResult[]> {
  const connection = forTransfer(given);
  return runBatch<string, AttachResult>(connection, paths, {
    step: 'sending',
    nameOf: (path) => basename(path),
    work: async (path, onBytes) => ({
      path,
      ...(await attachFile(connection, item, path, onBytes, confirmReplace)),
    }),
    failed: paths.length > 1 ? (path, failure) => ({ path, result: 'failed', failure }) : undefined,
    onResult,
  });
}

async function attachFile(
  connection: Connection,
  item: Saber,
  location: string,
  onBytes: OnBytes,
  confirmReplace: AttachOptions['confirmReplace'],
): Promise<Attached> {
  const current = await readSettled(connection, item);
  if (isWebAddress(location)) return attachAddress(connection, current, location);

  const path = resolve(connection.host.cwd, location);
  const source: ByteSource = await fileSource(path, {
    onProgress: (bytes) => onBytes(bytes, source.size),
  });
  const algorithms = current.content.flatMap(
    ({ hash_sum }): Algorithm | [] => readSum(hash_sum)?.algorithm ?? [],
  );
  const digests = await digestFile(path, ['sha256', 'md5', ...algorithms], signalOf(connection));
  const { name, namesakes } = nameIn(current, source.name);
  const twin = await twinOf(connection, current, namesakes, digests);
  if (twin) return { item: current, result: 'skipped', name: fileLabel(twin) };
  if (item.kind === 'artigo' && namesakes.length > 0) {
    if (!confirmReplace) throw new Failure('file_name_taken', { name });
    await confirmReplace(name);
  }
  return onRecord(connection, current, source.size, (announce) => {
    // The mucua stores nothing before the body's end.
    async function* open(): AsyncGenerator<Uint8Array> {
      yield* source.open();
      announce();
    }
    return sendFile(connection, current, { ...source, name, open }, digests);
  });
}

/** Sends `source` once, and checks that it is what the mucua stored. */
export async function sendFile(
  connection: Connection,
  current: Saber,
  source: ByteSource,
  digests: Digests,
): Promise<Attached> {
  const isOurs = (file: ContentItem): boolean =>
    provesSum(connection, file, digests) || file.name === source.name;
  const { item, file } = await added(
    connection,
    current,
    connection.client.saberes.attach(current, source),
    isOurs,
  );
  const algorithm = readSum(file.hash_sum)?.algorithm;
  if (
    algorithm &&
    digests[algorithm] &&
    !provesSum(connection, file, digests) &&
    isProvable(connection, file)
  )
    throw new Failure('attachment_damaged', { name: fileLabel(file), kind: item.kind, ref: item.ref });
  return { item, result: 'attached', name: fileLabel(file) };
}

/** Only the mucua sees a remote file's bytes, so its name is all that tells a repeat. */
async function attachAddress(connection: Connection, current: Saber, address: string): Promise<Attached> {
  if (current.kind === 'artigo' || !URL.canParse(address))
    throw new Failure('address_not_attachable', { address });
  const last = new URL(address).pathname.split('/').at(-1) ?? '';
  const name = percentDecoded(last);
  if (current.content.some((file) => file.name === name || file.name === last))
    throw new Failure('file_name_taken', { name });
  const { item, file } = await onRecord(connection, current, 0, (announce) => {
    announce();
    return added(connection, current, connection.client.saberes.attachUrl(current, address), () => true);
  });
  return { item, result: 'attached', name: fileLabel(file) };
}

async function added(
  connection: Connection,
  before: Saber,
  sending: Promise<void>,
  isOurs: (file: ContentItem) => boolean,
): Promise<{ item: Saber; file: ContentItem }> {
  const newIn = (now?: Saber): ContentItem[] =>
    now?.content.filter((file) => !before.content.some((old) => file.hash_sum && isSameFile(old, file))) ??
    [];
  await sending.catch((error: unknown) =>
    confirmDespite(error, connection, before, (now) => newIn(now).some(isOurs)),
  );
  const item = await readFresh(connection, before);
  // A mucua may tidy the name, so after a clear reply any new file will do.
  const file = newIn(item).findLast(isOurs) ?? newIn(item).at(-1);
  if (!file) throw new Failure('change_not_stored', { ref: item.ref });
  return { item, file };
}

/** On a midia a taken name is numbered, lest the mucua overwrite. An artigo's text may refer to the name. */
function nameIn(item: Saber, own: string): { name: string; namesakes: ContentItem[] } {
  const namesakes: ContentItem[] = [];
  const names = namesLike(own);
  for (;;) {
    const name = names.next().value;
    const holders = item.content.filter((file) => file.name?.normalize('NFC') === name);
    namesakes.push(...holders);
    if (holders.length === 0 || item.kind === 'artigo') return { name, namesakes };
  }
}

/** The file that already holds these bytes. Where sums prove nothing, a namesake is fetched and compared. */
async function twinOf(
  connection: Connection,
  item: Saber,
  namesakes: ContentItem[],
  digests: Digests,
): Promise<ContentItem | undefined> {
  const proven = (item.kind === 'artigo' ? namesakes : item.content).find((file) =>
    provesSum(connection, file, digests),
  );
  if (proven) return proven;
  const nameless = item.content.filter(({ name }) => name === null);
  for (const file of [...namesakes, ...nameless].filter((each) => !isProvable(connection, each))) {
    const incoming = await connection.client.files
      .open(item, file)
      .catch(onFailure(['not_found'], undefined));
    if (!incoming) throw new Failure('no_local_copy', { title: item.title, ref: item.ref });
    if ((await digestStream(incoming.body, ['sha256'])).sha256 === digests.sha256) return file;
  }
  return undefined;
}
