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
 * Compares digests with a mucua's checksums, whose algorithm is not documented. A match proves the same bytes.
 * A mismatch proves other bytes only after some checksum has matched, and never after one has failed on intact bytes.
 */
export class Checksums {
  #areReliable: boolean | undefined;

  constructor(
    public connection: Connection,
    private readonly cache?: DigestCache,
  ) {
    this.#areReliable = connection.learned.read()?.sumsMatch;
  }

  /** Whether a mismatch of this checksum is enough to say that two files differ. */
  isReliable({ hash_sum }: StoredFile): boolean {
    return this.#areReliable === true && readSum(hash_sum) !== undefined;
  }

  contradicts(file: StoredFile, digests: Digests): boolean {
    const checksum = readSum(file.hash_sum);
    return (
      this.#areReliable === true &&
      checksum !== undefined &&
      (digests[checksum.algorithm] ?? checksum.digest) !== checksum.digest
    );
  }

  proves({ hash_sum }: StoredFile, digests: Digests): boolean {
    const matches = sumMatches(hash_sum, digests);
    if (matches) this.#learn(true);
    return matches;
  }

  /** For bytes that came from the mucua. They are intact, whatever their checksum, if this computer sent just these. */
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

  /** Downloads the file, unless it did so before or the size differs. `undefined` when it is not available. */
  async hasSameBytes(
    item: SaberId,
    file: StoredFile,
    ours: { size: number; digests: Digests },
    onBytes?: (bytes: number) => void,
  ): Promise<boolean | undefined> {
    const algorithms = Object.keys(ours.digests) as Algorithm[];
    const name = [item.smid, file.hash_sum, file.name ?? '', String(ours.size), algorithms.join()];
    const digests =
      this.cache?.get(...name) ?? (await this.#digestStoredFile(item, file, ours.size, algorithms, onBytes));
    if (!digests) return undefined;
    if (file.hash_sum) this.cache?.set(digests, ...name);
    const algorithm = readSum(file.hash_sum)?.algorithm;
    const hasSameBytes = algorithms.every((each) => digests[each] === ours.digests[each]);
    if (!this.proves(file, digests) && hasSameBytes && algorithm && digests[algorithm]) this.#learn(false);
    return hasSameBytes;
  }

  /** Whether the mucua can send the file. It starts the download and stops it. */
  async isServed(item: SaberId, file: StoredFile): Promise<boolean> {
    return (await this.#digestStoredFile(item, file, undefined, [])) !== undefined;
  }

  /** Reads the file as a stream and saves nothing. Gives no digests when its size is not `size`. */
  #digestStoredFile(
    item: SaberId,
    file: StoredFile,
    size: number | undefined,
    algorithms: Algorithm[],
    onBytes?: (bytes: number) => void,
  ): Promise<Digests | undefined> {
    const { scope } = this.connection.client.api;
    const { files } = this.connection.client.using({ waitSeconds: 0 });
    const attempt = async (): Promise<Digests> => {
      const incoming = await files.open(item, file);
      if (size !== undefined && (incoming.size ?? size) === size)
        return digestStream(counted(incoming.body, onBytes), algorithms, scope.signal);
      await incoming.discard();
      return {};
    };
    return throughOutage(attempt, scope).catch(
      onFailure(['not_found', 'bytes_missing', 'no_local_copy'], undefined),
    );
  }

  #learn(sumsMatch: boolean): void {
    if (sumsMatch === this.#areReliable || this.#areReliable === false) return;
    this.connection.learned.merge({ sumsMatch });
    this.#areReliable = sumsMatch;
  }
}

async function* counted(
  body: AsyncIterable<Uint8Array>,
  onBytes?: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  let bytes = 0;
  for await (const chunk of body) {
    onBytes?.((bytes += chunk.length));
    yield chunk;
  }
}
