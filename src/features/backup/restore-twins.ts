/** An item that two computers restore must end as one. Each removes only what it made, and the first to be made stays. */
import { addIfNew, groupBy } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import { Checksums } from '../../engine/checksums.js';
import type { Connection } from '../../engine/connection.js';
import { readIfExists } from '../../engine/items.js';
import { waitSecondsOf, watchFor } from '../../engine/write.js';
import { bagIdOf } from './bag-format.js';
import { EVERYTHING, Listing } from './listing.js';
import { fieldsDigest } from './loss.js';
import type { SendableFile } from './restore-files.js';

/** How long the other computer may take to send the files of an item that it has just made. */
const MOST_WAIT_SECONDS = 120;

/** Finds what another computer has restored: an item with a new smid, but the same fields and the same bytes. */
export class DuplicateFinder {
  readonly #candidates = new Map<string, Saber[]>();
  readonly #taken = new Set<Saber>();

  constructor(private readonly connection: Connection) {}

  add(item: Saber): void {
    const key = fieldsDigest(item, item.galaxia_smid);
    this.#candidates.set(key, [...(this.#candidates.get(key) ?? []), item]);
  }

  withFieldsOf(record: Saber, galaxia: string): Saber[] {
    return this.#candidates.get(fieldsDigest(record, galaxia)) ?? [];
  }

  /** Each item on the mucua can match only one in the bag. */
  async take(record: Saber, files: SendableFile[], galaxia: string): Promise<Saber | undefined> {
    const candidates = this.withFieldsOf(record, galaxia);
    // Another backup may have had files that this one lacks.
    const sumsOf = ({ content }: Saber): string => content.map(({ hash_sum }) => hash_sum).join();
    for (const candidate of candidates) {
      const isFuller = files.length < record.content.length && sumsOf(candidate) === sumsOf(record);
      if (
        (isFuller || (await hasSameFiles(this.connection, candidate, files))) &&
        addIfNew(this.#taken, candidate)
      )
        return candidate;
    }
    return undefined;
  }
}

async function hasSameFiles(connection: Connection, item: Saber, files: SendableFile[]): Promise<boolean> {
  if (item.content.length !== files.length) return false;
  for (const [index, sent] of files.entries()) {
    const file = item.content[index];
    if (sent.hash_sum && file?.hash_sum === sent.hash_sum) continue;
    if (!file || !(await new Checksums(connection).hasSameBytes(item, file, sent))) return false;
  }
  return true;
}

/** An item of the bag that is on the mucua under a new smid. */
export interface Copy {
  item: Saber;
  files: SendableFile[];
  /** When this computer made it. Without it, another computer did. */
  made?: 'now' | 'before';
}

/** For each copy of ours that is one too many, by its smid: the item that stays. `known` are the ids of the bag. */
export async function findTwins(
  connection: Connection,
  copies: Copy[],
  known: Set<string>,
): Promise<Map<string, Saber>> {
  const twins = new Map<string, Saber>();
  const ours = new Set(copies.flatMap(({ item, made }) => (made ? item.smid : [])));
  if (ours.size === 0) return twins;
  const others = new DuplicateFinder(connection);
  for (const item of (await new Listing().read(connection, EVERYTHING)).items)
    if (!known.has(bagIdOf(item)) && !ours.has(item.smid)) others.add(item);

  const rankOf = ({ created, smid }: Saber): string => `${created} ${smid}`;
  const keyOf = ({ item, files }: Copy): string =>
    [fieldsDigest(item, item.galaxia_smid), ...files.map(({ digests }) => digests.sha256)].join();
  const deadline = performance.now() + Math.min(MOST_WAIT_SECONDS, waitSecondsOf(connection)) * 1000;
  // The bag may hold the same item several times, and then as many stay.
  for (const group of groupBy(copies, keyOf).values()) {
    const own = group.filter(({ made }) => made);
    const [first] = own;
    if (!first) continue;
    const all = own.map(({ item }) => item);
    for (const other of others.withFieldsOf(first.item, first.item.galaxia_smid)) {
      if (own.every(({ item }) => rankOf(item) < rankOf(other))) continue;
      const isFilling = other.content.length < first.files.length && own.some(({ made }) => made === 'now');
      const seconds = Math.max(0, deadline - performance.now()) / 1000;
      const filled = isFilling ? await whenFilled(connection, other, first.files.length, seconds) : other;
      if (filled && (await hasSameFiles(connection, filled, first.files))) all.push(filled);
    }
    all.sort((one, other) => (rankOf(one) < rankOf(other) ? -1 : 1));
    const taken = new Set(group.map(({ item }) => item.smid));
    const staying = all.slice(0, group.length).filter(({ smid }) => !taken.has(smid));
    for (const { smid } of all.slice(group.length)) {
      const survivor = ours.has(smid) && (staying.shift() ?? all[0]);
      if (survivor) twins.set(smid, survivor);
    }
  }
  return twins;
}

async function whenFilled(
  connection: Connection,
  item: Saber,
  count: number,
  seconds: number,
): Promise<Saber | undefined> {
  const look = async (looking: Connection): Promise<{ now?: Saber } | false> => {
    const now = await readIfExists(looking, item);
    return (!now || now.content.length >= count) && { now };
  };
  return (await watchFor({ ...connection, onEvent() {} }, look, seconds, false))?.now;
}
