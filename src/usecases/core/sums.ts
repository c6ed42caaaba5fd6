import { onFailure } from '../../domain/failure.js';
import type { HeldFile, SaberId } from '../../domain/saber.js';
import { type Algorithm, type Digests, readSum, sumMatches } from '../../domain/sums.js';
import { digestStream } from '../../files/digest.js';
import { throughOutage } from '../../sdk/http/retry.js';
import type { DigestCache } from '../../store/digest-cache.js';
import type { Connection } from './connection.js';

/** Compares a mucua's files with ours, and learns whether its sums are digests of the bytes. */
export class RemoteDigests {
  #trustsSums: boolean;

  constructor(
    public connection: Connection,
    private readonly cache: DigestCache | undefined,
  ) {
    this.#trustsSums = Boolean(connection.learned.read()?.sumsMatch);
  }

  /** Whether a mismatch of this sum is enough to say that two files differ. */
  isTelling({ hash_sum }: HeldFile): boolean {
    return this.#trustsSums && readSum(hash_sum) !== undefined;
  }

  contradicts(file: HeldFile, digests: Digests): boolean {
    const sum = readSum(file.hash_sum);
    return this.#trustsSums && sum !== undefined && (digests[sum.algorithm] ?? sum.digest) !== sum.digest;
  }

  proves({ hash_sum }: HeldFile, digests: Digests): boolean {
    const matches = sumMatches(hash_sum, digests);
    if (matches) this.#learn(true);
    return matches;
  }

  /** Downloads the file, unless it did so before or the size differs. `undefined` when there is none to be had. */
  async isSame(
    item: SaberId,
    file: HeldFile,
    ours: { size: number; digests: Digests },
  ): Promise<boolean | undefined> {
    const algorithms = Object.keys(ours.digests) as Algorithm[];
    const name = [item.smid, file.hash_sum, file.name ?? '', String(ours.size), algorithms.join()];
    const digests = this.cache?.get(...name) ?? (await this.#fetch(item, file, ours.size, algorithms));
    if (!digests) return undefined;
    if (file.hash_sum) this.cache?.set(digests, ...name);
    const algorithm = readSum(file.hash_sum)?.algorithm;
    const isSame = algorithms.every((each) => digests[each] === ours.digests[each]);
    if (!this.proves(file, digests) && isSame && algorithm && digests[algorithm]) this.#learn(false);
    return isSame;
  }

  #fetch(item: SaberId, file: HeldFile, size: number, algorithms: Algorithm[]): Promise<Digests | undefined> {
    const { scope } = this.connection.client.api;
    const { files } = this.connection.client.using({ waitSeconds: 0 });
    const attempt = async (): Promise<Digests> => {
      const incoming = await files.open(item, file);
      if ((incoming.size ?? size) === size) return digestStream(incoming.body, algorithms, scope.signal);
      await incoming.discard();
      return {};
    };
    return throughOutage(attempt, scope).catch(onFailure(['not_found'], undefined));
  }

  #learn(sumsMatch: boolean): void {
    if (sumsMatch !== this.#trustsSums) this.connection.learned.merge({ sumsMatch });
    this.#trustsSums = sumsMatch;
  }
}
