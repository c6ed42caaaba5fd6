import type { ImportRequest } from '../../../domain/import-request.js';
import { identityKeys, labelOf } from '../../../domain/import.js';
import type { Digests } from '../../../domain/sums.js';
import { blocksOf } from '../../../files/blocks.js';
import { digestStream } from '../../../files/digest.js';
import { conclude, type FileOrigin, type Origin, type Sendable } from '../entry.js';
import type { Holding } from '../holdings.js';
import { nameOf, titleOf } from './describe.js';
import type { Survey } from './survey.js';

/** Reading this much takes long enough to be worth doing while files are sent. */
export const LONG_READ_BYTES = 64_000_000;

/** Decides which entries are on the mucua already, or repeat an earlier one. It reads a file only when it must. */
export class Duplicates {
  readonly #sharedSizes = new Set<number>();
  readonly #digests = new Map<Origin, Digests | undefined>();
  readonly #originals = new Map<string, Sendable>();

  constructor(
    private readonly survey: Survey,
    private readonly request: ImportRequest,
    entries: Sendable[],
    private readonly signal: AbortSignal | undefined,
  ) {
    const sizes = new Set<number>();
    for (const { origin } of entries) (sizes.has(origin.size) ? this.#sharedSizes : sizes).add(origin.size);
  }

  /** True when the file could be a duplicate and only reading it can tell. */
  mustRead({ origin }: Sendable): boolean {
    if (origin.url !== undefined || this.knownDigests(origin)) return false;
    return this.#sharedSizes.has(origin.size) || this.survey.holdings.mayHold(origin.size);
  }

  /** A large file that could be a duplicate only under another name: it may set off while it is compared. */
  isProbablyNew(entry: Sendable): boolean {
    const { size } = entry.origin;
    const isAlone = this.request.group !== 'folder' && !this.#sharedSizes.has(size);
    return (
      size > LONG_READ_BYTES &&
      isAlone &&
      this.mustRead(entry) &&
      !this.survey.holdings.hasNamesake(nameOf(entry))
    );
  }

  /** The digests of the user's own file, as far as it has been read. */
  digestsOf(origin: Origin): Digests | undefined {
    if (origin.url === undefined && !this.#digests.has(origin))
      this.#digests.set(origin, this.survey.cache.get(origin.location, origin.stamp));
    return this.#digests.get(origin);
  }

  /** Two entries that share one of these are the same file. */
  keysOf({ origin }: Sendable): string[] {
    return identityKeys({ url: origin.url, digests: this.digestsOf(origin) });
  }

  /** `undefined` unless they are enough to compare it with everything on the mucua. */
  knownDigests(origin: FileOrigin): Digests | undefined {
    const digests = this.digestsOf(origin);
    return this.survey.holdings.algorithms.every((algorithm) => digests?.[algorithm]) ? digests : undefined;
  }

  keep(origin: FileOrigin, digests: Digests): Digests {
    const all = { ...this.digestsOf(origin), ...digests };
    this.#digests.set(origin, all);
    this.survey.cache.set(all, origin.location, origin.stamp);
    return all;
  }

  async read(entry: Sendable): Promise<void> {
    const { origin } = entry;
    if (origin.url !== undefined || !this.mustRead(entry)) return;
    const blocks = blocksOf(origin.location, origin.stamp);
    this.keep(origin, await digestStream(blocks, this.survey.holdings.algorithms, this.signal));
  }

  async holdingOf(entry: Sendable): Promise<Holding | undefined> {
    await this.read(entry);
    const { path, origin } = entry;
    if (this.keysOf(entry).length === 0) return undefined;
    const title = entry.becomes?.fields.title ?? titleOf(entry, this.request);
    return this.survey.holdings.find({
      ...origin,
      digests: this.digestsOf(origin),
      path,
      name: nameOf(entry),
      title,
    });
  }

  /** Concludes the entry as skipped if it need not be sent. */
  async skips(entry: Sendable): Promise<boolean> {
    const { item: held, file } = (await this.holdingOf(entry)) ?? {};
    const original = this.keysOf(entry)
      .map((key) => this.#originals.get(key))
      .find((other) => other && other !== entry && other.result !== 'failed');
    const isCopy = original && (held ? held.is_local : original.result === 'planned');
    const isPrivate = this.request.fields.is_public === false || entry.row?.fields.is_public === false;
    const isExposed = isPrivate && held?.is_public === true;
    if (isCopy)
      conclude(entry, 'skipped', { is: 'copy', original: original.path, isExposed }, held && labelOf(held));
    else if (held)
      conclude(
        entry,
        'skipped',
        { is: 'held', isLocal: held.is_local, isExposed, hash_sum: file?.hash_sum },
        labelOf(held),
      );
    if (!original) for (const key of this.keysOf(entry)) this.#originals.set(key, entry);
    return Boolean(isCopy || held);
  }
}
