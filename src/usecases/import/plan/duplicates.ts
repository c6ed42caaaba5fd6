import { identityKeys, type ImportRequest, labelOf } from '../../../domain/import.js';
import type { Digests } from '../../../domain/sums.js';
import { blocksOf } from '../../../files/blocks.js';
import { digestStream } from '../../../files/digest.js';
import { conclude, type FileOrigin, type Sendable } from '../entry.js';
import type { Holding } from '../holdings.js';
import { nameOf, titleOf } from './describe.js';
import type { Survey } from './survey.js';

/** Reading this much takes long enough to be worth doing while files are sent. */
export const LONG_READ_BYTES = 64_000_000;

/** Decides which entries are on the mucua already, or repeat an earlier one. It reads a file only when it must. */
export class Duplicates {
  readonly #sharedSizes = new Set<number>();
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

  knownDigests(origin: FileOrigin): Digests | undefined {
    const digests = (origin.digests ??= this.survey.cache.get(origin.location, origin.stamp));
    return this.survey.holdings.algorithms.every((algorithm) => digests?.[algorithm]) ? digests : undefined;
  }

  keep(origin: FileOrigin, digests: Digests): Digests {
    origin.digests = { ...origin.digests, ...digests };
    this.survey.cache.set(origin.digests, origin.location, origin.stamp);
    return origin.digests;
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
    if (identityKeys(origin).length === 0) return undefined;
    const title = entry.becomes?.fields.title ?? titleOf(entry, this.request);
    return this.survey.holdings.find({ ...origin, path, name: nameOf(entry), title });
  }

  /** Concludes the entry as skipped if it need not be sent. */
  async skips(entry: Sendable): Promise<boolean> {
    const { item: held, file } = (await this.holdingOf(entry)) ?? {};
    const original = identityKeys(entry.origin)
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
    if (!original) for (const key of identityKeys(entry.origin)) this.#originals.set(key, entry);
    return Boolean(isCopy || held);
  }
}
