/** Which other items have the bytes of a file that is about to be deleted, by all that this computer knows. */
import { recoverable } from '../../domain/failure.js';
import type { Change, FormerFile } from '../../domain/history.js';
import { identityKeys, type ItemLabel, labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { type Algorithm, type Digests, sumMatches } from '../../domain/sums.js';
import { catalogRecords, catalogStatus, SABER_KINDS } from '../../engine/catalog/catalog.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import { type Connection, signalOf } from '../../engine/connection.js';
import { keptPath } from '../../engine/keep.js';
import { readUnlisted } from '../../engine/unlisted.js';
import { digestFile } from '../../files/digest.js';
import { HistoryEntry } from '../../store/history.js';
import { filesOfImports } from '../../store/journal.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import { detailsOf } from '../history/list.js';

/** An item, and the checksum under which it lists the file. */
export interface Holder {
  item: ItemLabel;
  hash_sum: string;
}

export class Holders {
  readonly #items = new Map<string, Map<string, ItemLabel>>();
  /** Of the files that this computer sent, where the checksum is not made from the bytes. */
  readonly #digests = new Map<string, Digests>();
  readonly #checksums = new Map<string, string[]>();
  readonly #algorithms = new Set<Algorithm>();

  add(item: ItemLabel, hash_sum: string | undefined, digests?: Digests): void {
    if (!hash_sum) return;
    const items = this.#items.get(hash_sum) ?? new Map<string, ItemLabel>();
    this.#items.set(hash_sum, items.set(item.smid, labelOf(item)));
    if (!digests || sumMatches(hash_sum, digests)) return;
    this.#digests.set(hash_sum, digests);
    for (const algorithm of Object.keys(digests)) this.#algorithms.add(algorithm as Algorithm);
    for (const key of identityKeys({ digests }))
      if (!this.#checksums.get(key)?.push(hash_sum)) this.#checksums.set(key, [hash_sum]);
  }

  /** Those with the same checksum come first. */
  async of(connection: Connection, { hash_sum, kept }: FormerFile, keptFolder: string): Promise<Holder[]> {
    const digests =
      kept && this.#algorithms.size > 0
        ? await digestFile(keptPath(keptFolder, kept), [...this.#algorithms], signalOf(connection))
        : this.#digests.get(hash_sum);
    const sums = new Set([
      hash_sum,
      ...identityKeys({ digests }).flatMap((key) => this.#checksums.get(key) ?? []),
    ]);
    return [...sums].flatMap((sum) =>
      Array.from(this.#items.get(sum)?.values() ?? [], (item) => ({ item, hash_sum: sum })),
    );
  }
}

/** Listed once for each action. */
const holdersIn = new WeakMap<object, Holders>();

export async function holdersOfFiles(connection: Connection, item: Saber): Promise<Holders> {
  if (item.content.length === 0) return new Holders();
  const action = connection.action ?? connection;
  const holders = holdersIn.get(action) ?? (await listHolders(connection));
  holdersIn.set(action, holders);
  return holders;
}

async function listHolders(connection: Connection): Promise<Holders> {
  await updateCatalog(connection).catch(recoverable);
  const holders = new Holders();
  const listed = new Set<string>();
  const add = (item: Saber): void => {
    listed.add(item.smid);
    for (const { hash_sum } of item.content) holders.add(item, hash_sum);
  };
  const status = catalogStatus(connection);
  for (const kind of SABER_KINDS.filter((each) => status[each]?.isOwn))
    for await (const item of catalogRecords(connection, kind)) add(item);

  for (const { item, file } of filesOfImports(connection.folders))
    holders.add(item, file.hash_sum, file.digests);
  const changes = pastChanges(connection);
  for (const change of changes)
    if (change.is === 'attached') holders.add(change.item, change.hash_sum, change.bytes?.digests);

  // Some mucuas list no private item. The history knows of a hiding even when its reply was never seen.
  const expected = connection.client.api.link.listsPrivate
    ? []
    : changes.flatMap((change) =>
        change.is === 'fields' && change.after.is_public === false ? change.item : [],
      );
  await readUnlisted(connection, { isListed: (smid) => listed.has(smid), expected }).then(
    ({ items }) => items.forEach(add),
    recoverable,
  );
  return holders;
}

/** None where the history cannot be read, since `--no-keep` must work there. */
function pastChanges({ folders }: Connection): Change[] {
  let entries: HistoryEntry[] = [];
  ignoreDiskErrors(() => (entries = HistoryEntry.all(folders)));
  return entries
    .flatMap((entry) => (entry.group === 'writes' && detailsOf(entry)?.writes) || [])
    .map(({ change }) => change);
}
