/** What identifies each entry: its digests, its address, and the copy that goes in its place. */
import { identityKeys } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { addIfNew } from '../../domain/lists.js';
import type { Picture } from '../../domain/picture.js';
import type { Algorithm, Digests } from '../../domain/sums.js';
import type { LocalFile } from '../../engine/copy-maker.js';
import { blocksOf } from '../../files/blocks.js';
import { digestStream } from '../../files/digest.js';
import { pictureIn } from '../../files/metadata/jpeg.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import type { Origin, Sendable } from './entry.js';
import type { Survey } from './survey.js';

/** Bytes that are sent in place of an entry's own: without its position, with other links, or fetched from its page. */
export interface Copy {
  size: number;
  digests: Digests;
  name: string;
}

/** It reads a file only when it must, and remembers what it read for later runs. */
export class Identities {
  readonly #sharedSizes = new Set<number>();
  readonly #digests = new Map<Origin, Digests | undefined>();
  readonly #pictures = new Map<Origin, Picture | undefined>();
  readonly #fetchedVideos = new Map<Origin, Copy>();

  constructor(
    private readonly survey: Survey,
    private readonly request: ImportRequest,
    entries: Sendable[],
    private readonly signal: AbortSignal | undefined,
  ) {
    const sizes = new Set<number>();
    for (const { origin } of entries) if (!addIfNew(sizes, origin.size)) this.#sharedSizes.add(origin.size);
  }

  get algorithms(): Algorithm[] {
    return this.survey.stored.algorithms;
  }

  /** Whether another file of this upload has the same size. */
  sharesSize({ origin }: Sendable): boolean {
    return origin.url === undefined && this.#sharedSizes.has(origin.size);
  }

  /** True when the file could be a duplicate and only reading it can tell. */
  mustRead(entry: Sendable): boolean {
    const { origin, part } = entry;
    if (origin.url !== undefined || this.completeDigests(origin)) return false;

    if (this.request.isQuick || part || this.sharesSize(entry) || this.survey.privateBytes.hasWithdrawn)
      return true;
    return this.survey.stored.mayHaveSize(origin.size) || this.survey.sentBefore.hasSize(origin.size);
  }

  async readIfNeeded(entry: Sendable): Promise<void> {
    if (this.mustRead(entry)) await this.read(entry);
  }

  async read({ origin }: Sendable): Promise<void> {
    if (origin.url !== undefined || this.completeDigests(origin)) return;
    this.rememberDigests(origin, await this.digestFile(origin, this.algorithms));
  }

  digestFile(
    { location, stamp }: Pick<LocalFile, 'location' | 'stamp'>,
    algorithms: Algorithm[],
  ): Promise<Digests> {
    return digestStream(blocksOf(location, stamp), algorithms, this.signal);
  }

  /** The digests of the user's own file that are known so far. */
  digestsOf(origin: Origin): Digests | undefined {
    if (origin.url === undefined && !this.#digests.has(origin))
      this.#digests.set(origin, this.survey.cache.get(origin.location, origin.stamp));
    return this.#digests.get(origin);
  }

  /** `undefined` unless they are enough to compare the file with everything on the mucua. */
  completeDigests(origin: Origin): Digests | undefined {
    const digests = this.digestsOf(origin);
    return this.algorithms.every((algorithm) => digests?.[algorithm]) ? digests : undefined;
  }

  /** Gives all that are now known. */
  rememberDigests(origin: Origin, digests: Digests): Digests {
    const all = { ...this.digestsOf(origin), ...digests };
    this.#digests.set(origin, all);
    if (origin.url === undefined) this.survey.cache.set(all, origin.location, origin.stamp);
    return all;
  }

  /** Two entries that share one of these are the same file. */
  keysOf(entry: Sendable): string[] {
    const own = identityKeys({ ...this.addressOf(entry), digests: this.digestsOf(entry.origin) });
    return [...own, ...identityKeys(this.copyOf(entry) ?? {})];
  }

  /** A file that is not to be sent is remembered, so that no later run opens it. A fault is met again in its turn. */
  pictureOf({ origin, result }: Sendable): Picture | undefined {
    if (origin.url !== undefined) return undefined;
    if (this.#pictures.has(origin)) return this.#pictures.get(origin);
    const cache = result === 'planned' ? undefined : this.survey.cache;
    const key = ['picture', origin.location, origin.stamp];
    let known = cache?.getFact<{ picture?: Picture }>(...key);
    if (!known) {
      ignoreDiskErrors(() => {
        known = { picture: pictureIn(origin.location) };
        cache?.setFact(known, ...key);
      });
    }
    this.#pictures.set(origin, known?.picture);
    return known?.picture;
  }

  addressOf({ origin: { url } }: Sendable): { url?: string; fetchedFrom?: string } {
    return this.request.usesYtDlp ? { fetchedFrom: url } : { url };
  }

  /** It counts whatever the flags, so that no file is sent both as a copy and as it is. */
  copyOf({ origin }: Sendable): Copy | undefined {
    if (origin.url !== undefined) return this.#fetchedVideos.get(origin);
    return this.survey.cache.getFact<Copy>('copy', origin.location, origin.stamp);
  }

  /** Takes as its copy the one that `edit --strip-location` put in its place. False when there is none. */
  adoptCleanedCopy(entry: Sendable): boolean {
    const [digest] = Object.values(this.digestsOf(entry.origin) ?? {});
    const copy = digest && this.survey.cache.getFact<Copy>('cleaned', digest);
    if (copy) this.rememberCopy(entry, copy);
    return Boolean(copy);
  }

  rememberCopy({ origin }: Sendable, copy: Copy): void {
    if (origin.url !== undefined) this.#fetchedVideos.set(origin, copy);
    else this.survey.cache.setFact(copy, 'copy', origin.location, origin.stamp);
  }
}
