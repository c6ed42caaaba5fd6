import { onFailure } from '../domain/failure.js';
import { identityKeys } from '../domain/import.js';
import type { SaberId, StoredFile } from '../domain/saber.js';
import { type Algorithm, type Digests, readSum, sumMatches } from '../domain/sums.js';
import { digestStream } from '../files/digest.js';
import { throughOutage } from '../sdk/http/retry.js';
import { readOpenJournals } from '../store/journal.js';
import type { DigestCache } from '../store/stamp-cache.js';
import type { Connection } from './connection.js';

/**
 * The one judge of a mucua's sums, whose algorithm nobody documents. A match is proof. A mismatch means other bytes
 * only once a sum has matched, and never again after one has failed to match bytes that are known to be intact.
 */
export class Checksums {
  #trustsSums: boolean | undefined;

  constructor(
    public connection: Connection,
    private readonly cache?: DigestCache,
  ) {
    this.#trustsSums = connection.learned.read()?.sumsMatch;
  }

  /** Whether a mismatch of this sum is enough to say that two files differ. */
  isReliable({ hash_sum }: StoredFile): boolean {
    return this.#trustsSums === true && readSum(hash_sum) !== undefined;
  }

  contradicts(file: StoredFile, digests: Digests): boolean {
    const sum = readSum(file.hash_sum);
    return (
      this.#trustsSums === true && sum !== undefined && (digests[sum.algorithm] ?? sum.digest) !== sum.digest
    );
  }

  proves({ hash_sum }: StoredFile, digests: Digests): boolean {
    const matches = sumMatches(hash_sum, digests);
    if (matches) this.#learn(true);
    return matches;
  }

  /** For bytes that came from the mucua. They are intact, whatever their sum, if this computer sent just these. */
  showsDamage({ smid }: SaberId, file: StoredFile, digests: Digests): boolean {
    if (!this.contradicts(file, digests)) return false;
    const { journals, unproven } = readOpenJournals(this.connection.folders);
    const keys = identityKeys({ digests });
    const isAsSent = [...unproven, ...journals.flatMap(({ state }) => state.items.get(smid) ?? [])].some(
      ({ label, files }) =>
        label.smid === smid && files.flatMap(identityKeys).some((key) => keys.includes(key)),
    );
    if (isAsSent) this.#learn(false);
    return !isAsSent;
  }

  /** Downloads the file, unless it did so before or the size differs. `undefined` when there is none to be had. */
  async hasSameBytes(
    item: SaberId,
    file: StoredFile,
    ours: { size: number; digests: Digests },
  ): Promise<boolean | undefined> {
    const algorithms = Object.keys(ours.digests) as Algorithm[];
    const name = [item.smid, file.hash_sum, file.name ?? '', String(ours.size), algorithms.join()];
    const digests = this.cache?.get(...name) ?? (await this.#fetch(item, file, ours.size, algorithms));
    if (!digests) return undefined;
    if (file.hash_sum) this.cache?.set(digests, ...name);
    const algorithm = readSum(file.hash_sum)?.algorithm;
    const hasSameBytes = algorithms.every((each) => digests[each] === ours.digests[each]);
    if (!this.proves(file, digests) && hasSameBytes && algorithm && digests[algorithm]) this.#learn(false);
    return hasSameBytes;
  }

  /** Starts the download and drops it. */
  async isServed(item: SaberId, file: StoredFile): Promise<boolean> {
    return (await this.#fetch(item, file, undefined, [])) !== undefined;
  }

  #fetch(
    item: SaberId,
    file: StoredFile,
    size: number | undefined,
    algorithms: Algorithm[],
  ): Promise<Digests | undefined> {
    const { scope } = this.connection.client.api;
    const { files } = this.connection.client.using({ waitSeconds: 0 });
    const attempt = async (): Promise<Digests> => {
      const incoming = await files.open(item, file);
      if (size !== undefined && (incoming.size ?? size) === size)
        return digestStream(incoming.body, algorithms, scope.signal);
      await incoming.discard();
      return {};
    };
    return throughOutage(attempt, scope).catch(
      onFailure(['not_found', 'bytes_missing', 'no_local_copy'], undefined),
    );
  }

  #learn(sumsMatch: boolean): void {
    if (sumsMatch === this.#trustsSums || this.#trustsSums === false) return;
    this.connection.learned.merge({ sumsMatch });
    this.#trustsSums = sumsMatch;
  }
}
