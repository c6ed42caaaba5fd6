/** `pedidos add`: asking the mucua for copies of files. */
import { wantedFiles } from '../../domain/census.js';
import type { Pedido } from '../../domain/copies.js';
import { Failure } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import { type Many, runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { recordAction } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import { type Missing, type Selection, selectItems, selectMany } from '../search/select.js';
import { countCopiesOfEach } from './copies.js';
import { pedidoPlaces, pendingPedidos } from './pedidos.js';

export interface CopyRequest {
  ref: string;
  title: string | null;
  /** `pending`: it had been asked for already. `local`: the mucua has the files. `planned`: in a dry run. */
  result: 'requested' | 'planned' | 'pending' | 'local' | 'failed';
  failure?: Failure;
}

export interface RequestRules {
  /** Asks even when the record says that the files are here. */
  force?: boolean;
  /** Only for the files that have fewer trusted copies. */
  fewerThan?: number;
  dryRun?: boolean;
}

function lacksCopy(item: Saber): boolean {
  return !item.is_local && item.content.length > 0;
}

/** What to hand to `requestCopies`. Under `fewerThan`, an item's `content` holds only the files to ask for. */
export async function selectItemsToRequest(
  connection: Connection,
  selection: Selection,
  { force, fewerThan }: RequestRules,
): Promise<{ wanted: Many<Saber | Missing>; isComplete: boolean }> {
  const where = (item: Saber): boolean => (force ? item.content.length > 0 : lacksCopy(item));
  if (fewerThan === undefined && selection.refs?.length) {
    const { all, isComplete } = await selectItems(connection, { ...selection, where });
    return { wanted: all, isComplete };
  }
  const { items, missing, isComplete } = await selectMany(connection, { ...selection, where });
  if (fewerThan === undefined) return { wanted: items, isComplete };

  const wanted: (Saber | Missing)[] = [...missing];
  await countCopiesOfEach(connection, items, (item, files, failure) => {
    // An item that could not be counted fails: asking for all such items might fill the disk.
    if (failure) return wanted.push({ ref: item.ref, failure });
    const checksums = wantedFiles(item, files, fewerThan, force).map(({ hash_sum }) => hash_sum);
    const content = item.content.filter(({ hash_sum }) => checksums.includes(hash_sum));
    return content.length > 0 && wanted.push({ ...item, content });
  });
  return { wanted, isComplete };
}

/** Makes a pedido for each file that has none yet. One item that fails does not stop the rest. */
export async function requestCopies(
  connection: Connection,
  items: Many<Saber | Missing>,
  onResult?: (result: CopyRequest) => unknown,
  { force, dryRun }: RequestRules = {},
): Promise<CopyRequest[]> {
  if (items.length === 0) return [];
  const pending = await pendingPedidos(connection, await pedidoPlaces(connection));
  const asked = new Set(pending?.map(keyOfPedido));

  async function request(within: Connection, item: Saber): Promise<CopyRequest['result']> {
    if (item.is_local && !force) return 'local';
    const checksums = [...new Set(item.content.map(({ hash_sum }) => hash_sum).filter(Boolean))];
    if (checksums.length === 0) throw new Failure('nothing_to_copy', { title: item.title });
    const missing = checksums.filter(
      (hash_sum) => !asked.has(keyOfPedido({ saber_smid: item.smid, hash_sum })),
    );
    if (missing.length === 0) return 'pending';
    if (dryRun) return 'planned';
    for (const hash_sum of missing) asked.add(await requestFile(within, item, hash_sum));
    return 'requested';
  }

  return recordAction(
    connection,
    'pedidos add',
    (within) =>
      runBatch<Saber | Missing, CopyRequest>(within, items, {
        step: 'sending',
        async work(item) {
          if ('failure' in item) throw item.failure;
          return { ref: item.ref, title: item.title, result: await request(within, item) };
        },
        failed(item, failure) {
          if (items.length === 1) throw failure;
          return { ref: item.ref, title: 'title' in item ? item.title : null, result: 'failed', failure };
        },
        onResult,
      }),
    {
      outcomesOf: (results) => results.map(({ ref, title, failure }) => ({ subject: title ?? ref, failure })),
    },
  );
}

async function requestFile(connection: Connection, item: Saber, hash_sum: string): Promise<string> {
  const key = keyOfPedido({ saber_smid: item.smid, hash_sum });
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'pedidos add', subject: item.title },
    send: () => connection.client.copies.request(item, hash_sum),
    look: async (looking) =>
      (await pendingPedidos(looking, await pedidoPlaces(looking)))?.map(keyOfPedido).includes(key) ?? false,
  });
  return key;
}

function keyOfPedido({ saber_smid, hash_sum }: Pick<Pedido, 'saber_smid' | 'hash_sum'>): string {
  return JSON.stringify([saber_smid, hash_sum]);
}
