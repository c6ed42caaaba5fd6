import { Failure } from '../../domain/failure.js';
import { identityKeys, labelOf } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import type { Digests } from '../../domain/sums.js';
import type { FileMatch, StoredItem, WantedFile } from '../../engine/send/stored-files.js';
import { blocksOf } from '../../files/blocks.js';
import { digestStream } from '../../files/digest.js';
import { describe, nameOf, titleOf } from './describe.js';
import { conclude, type FileOrigin, type Origin, type Sendable, unlessOwnFault } from './entry.js';
import { isHiddenFromOutside } from './hiding.js';
import type { Survey } from './survey.js';

/** Reading this much takes long enough to be worth doing while files are sent. */
export const LONG_READ_BYTES = 64_000_000;

/** Bytes that are sent in place of an entry's own: without its position, with other links, or fetched from its page. */
export interface Copy {
  size: number;
  digests: Digests;
  name: string;
}

/** Decides which entries are on the mucua already, or repeat an earlier one. It reads a file only when it must. */
export class Duplicates {
  readonly #sharedSizes = new Set<number>();
  readonly #digests = new Map<Origin, Digests | undefined>();
  readonly #originals = new Map<string, Sendable>();
  readonly #copies = new Map<Origin, Copy>();
  readonly #heldAsCopy = new Set<Origin>();
  readonly #deletedAt = new Map<Origin, number>();
  readonly #gone = new Set<string>();
  readonly #parts: Map<string, Sendable[]>;

  constructor(
    private readonly survey: Survey,
    private readonly request: ImportRequest,
    entries: Sendable[],
    private readonly signal: AbortSignal | undefined,
  ) {
    const sizes = new Set<number>();
    for (const { origin } of entries) (sizes.has(origin.size) ? this.#sharedSizes : sizes).add(origin.size);
    this.#parts = groupBy(entries, ({ part }) => part?.key);
  }

  /** The entries of its item, itself among them, the lead first. */
  partsWith(entry: Sendable): Sendable[] {
    return this.#parts.get(entry.part?.key ?? '') ?? [entry];
  }

  /** With this run's result, unlike `part.lead`. */
  leadOf(entry: Sendable): Sendable | undefined {
    const lead = entry.part?.lead;
    return lead && (this.partsWith(entry).find(({ origin }) => origin === lead.origin) ?? lead);
  }

  /** True when the file could be a duplicate and only reading it can tell. */
  mustRead({ origin, part }: Sendable): boolean {
    if (origin.url !== undefined || this.knownDigests(origin)) return false;
    const { stored, sentBefore } = this.survey;
    // An original that goes as a copy is not read on its way, and a rerun should find its digests cached.
    if (this.request.isQuick || this.request.stripsLocation || part || this.#sharedSizes.has(origin.size))
      return true;
    return stored.mayHold(origin.size) || sentBefore.hasSize(origin.size);
  }

  /** A large file that could be a duplicate only under another name: it may set off while it is compared. */
  isProbablyNew(entry: Sendable): boolean {
    const { size } = entry.origin;
    const { group, stripsLocation, addsWebCopy, isQuick } = this.request;
    if (stripsLocation || addsWebCopy || isQuick || entry.part) return false;
    const isAlone = group !== 'folder' && !this.#sharedSizes.has(size);
    return (
      size > LONG_READ_BYTES &&
      isAlone &&
      this.mustRead(entry) &&
      !this.survey.stored.hasNamesake(nameOf(entry))
    );
  }

  /** The digests of the user's own file, as far as it has been read. */
  digestsOf(origin: Origin): Digests | undefined {
    if (origin.url === undefined && !this.#digests.has(origin))
      this.#digests.set(origin, this.survey.cache.get(origin.location, origin.stamp));
    return this.#digests.get(origin);
  }

  /** Two entries that share one of these are the same file. */
  keysOf(entry: Sendable): string[] {
    const own = identityKeys({ ...this.#addressOf(entry), digests: this.digestsOf(entry.origin) });
    return [...own, ...identityKeys(this.#copyOf(entry) ?? {})];
  }

  #addressOf({ origin: { url } }: Sendable): { url?: string; fetchedFrom?: string } {
    return this.request.usesYtDlp ? { fetchedFrom: url } : { url };
  }

  /** It counts also without --strip-location, so that forgetting the flag does not send the position after all. */
  #copyOf({ origin }: Sendable): Copy | undefined {
    if (origin.url !== undefined) return this.#copies.get(origin);
    return this.survey.cache.getFact<Copy>('copy', origin.location, origin.stamp);
  }

  keepCopy({ origin }: Sendable, copy: Copy): void {
    if (origin.url !== undefined) this.#copies.set(origin, copy);
    else this.survey.cache.setFact(copy, 'copy', origin.location, origin.stamp);
  }

  /** For a skipped entry, when what the mucua holds is its copy. */
  heldCopyOf(entry: Sendable): Copy | undefined {
    return this.#heldAsCopy.has(entry.origin) ? this.#copyOf(entry) : undefined;
  }

  /** `undefined` unless they are enough to compare it with everything on the mucua. */
  knownDigests(origin: FileOrigin): Digests | undefined {
    const digests = this.digestsOf(origin);
    return this.survey.stored.algorithms.every((algorithm) => digests?.[algorithm]) ? digests : undefined;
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
    this.keep(origin, await digestStream(blocks, this.survey.stored.algorithms, this.signal));
  }

  /** Only one of several copies is sent, so a mark on any hides them all. Even a hurried plan reads these files. */
  async hideCopies(entries: Sendable[]): Promise<void> {
    if (this.request.fields.is_public === false) return;
    const alike = entries.filter(
      ({ origin }) => origin.url === undefined && this.#sharedSizes.has(origin.size),
    );
    const hidden = new Set<Sendable>();
    for (const entry of alike) if (await this.#hidesCopies(entry)) hidden.add(entry);
    const sizes = new Set([...hidden].map(({ origin }) => origin.size));
    const suspects = alike.filter(({ origin }) => sizes.has(origin.size));
    for (const entry of suspects) await this.read(entry).catch(unlessOwnFault);
    const keys = new Set([...hidden].flatMap((entry) => this.keysOf(entry)));
    const copies = suspects.filter(
      (entry) => !hidden.has(entry) && this.keysOf(entry).some((key) => keys.has(key)),
    );
    for (const entry of copies) entry.isHiddenByCopy = true;
    // A copy hides its whole item, whose other files may have copies too.
    if (copies.some(({ part }) => part)) await this.hideCopies(entries);
  }

  async #hidesCopies(entry: Sendable): Promise<boolean> {
    if (entry.isHiddenByCopy || (await isHiddenFromOutside(entry, this.survey.cache))) return true;
    // Described apart from the entry, which must not keep a visibility that may yet change.
    const item = entry.part && (await describe({ ...entry }, this.request).catch(unlessOwnFault));
    return item?.fields.is_public === false;
  }

  /** `within` is the only item that counts. */
  async holdingOf(entry: Sendable, within?: StoredItem): Promise<FileMatch | undefined> {
    const { stored } = this.survey;
    if (this.request.isQuick) {
      const { type, fields } = await describe(entry, this.request);
      await stored.search(type === 'artigo' ? 'artigo' : 'midia', fields.title);
    }
    await this.read(entry);
    const { path, origin } = entry;
    const title = entry.becomes?.fields.title ?? titleOf(entry, this.request);
    const find = (sought: WantedFile): Promise<FileMatch | undefined> =>
      within ? stored.findIn(within, sought) : stored.find(sought);

    const own = { ...this.#addressOf(entry), size: origin.size, digests: this.digestsOf(origin) };
    const copy = this.#copyOf(entry);
    const held = copy && (await find({ ...copy, path, title }));
    if (held) this.#heldAsCopy.add(origin);
    return (
      held ?? (identityKeys(own).length > 0 ? find({ ...own, path, name: nameOf(entry), title }) : undefined)
    );
  }

  /** Concludes the entry as skipped or ignored if it is not to be sent. */
  async skips(entry: Sendable): Promise<boolean> {
    const lead = this.leadOf(entry);
    if (lead?.result === 'ignored') return Boolean(conclude(entry, 'ignored', lead.reason));
    // One picture may serve two artigos, and one file two items of a sheet.
    if (lead && entry.part?.by !== 'name') return this.#skipsWithin(entry, lead);
    const holding = (await this.holdingOf(entry)) ?? (await this.#sentBefore(entry));
    const original = this.keysOf(entry)
      .map((key) => this.#originals.get(key))
      .find((other) => other && other !== entry && other.result !== 'failed');
    if (!original) for (const key of this.keysOf(entry)) this.#originals.set(key, entry);
    const isCopy = original && (holding ? holding.item.is_local : original.result === 'planned');
    return this.#conclude(entry, holding, isCopy ? original : undefined);
  }

  async #skipsWithin(entry: Sendable, lead: Sendable): Promise<boolean> {
    const item = this.survey.stored.get(lead.item?.smid ?? '');
    if (!item && lead.result === 'failed' && lead.becomes?.type === 'artigo')
      throw new Failure('no_artigo_for_picture', { path: entry.path, artigo: lead.path });
    if (!item) return false;
    const holding = (await this.holdingOf(entry, item)) ?? (await this.#sentBefore(entry, item));
    return this.#conclude(entry, holding);
  }

  /** Asks about the items that this computer once sent it to. If none has it any more, somebody deleted it. */
  async #sentBefore(entry: Sendable, within?: StoredItem): Promise<FileMatch | undefined> {
    const { stored, sentBefore } = this.survey;
    const records = sentBefore
      .find(this.keysOf(entry))
      .filter(({ item, isAttachment }) => (within ? item.smid === within.smid : !isAttachment));
    this.#deletedAt.delete(entry.origin);
    for (const { item: id, hash_sum } of records) {
      const isListed = stored.get(id.smid)?.isFresh || this.#gone.has(id.smid);
      if (!isListed && !(await stored.refresh(id))) this.#gone.add(id.smid);
      const item = stored.get(id.smid);
      const file = item?.content.find((each) => each.hash_sum === hash_sum);
      if (item && file) return (await this.holdingOf(entry, within)) ?? { item, file };
    }
    if (records[0]) this.#deletedAt.set(entry.origin, records[0].at);
    return undefined;
  }

  async #conclude(entry: Sendable, holding: FileMatch | undefined, original?: Sendable): Promise<boolean> {
    const { item: held, file } = holding ?? {};
    const isPrivate = [this.request, entry.row, entry.becomes].some(
      (each) => each?.fields.is_public === false,
    );
    const shown = {
      isExposed:
        held?.is_public === true && (isPrivate || (await isHiddenFromOutside(entry, this.survey.cache))),
      ...(held && { isPublic: held.is_public }),
    };
    const deletedAt = held ? undefined : this.#deletedAt.get(entry.origin);
    if (original)
      conclude(entry, 'skipped', { is: 'copy', original: original.path, ...shown }, held && labelOf(held));
    else if (held) {
      const reason = { is: 'held', isLocal: held.is_local, hash_sum: file?.hash_sum, ...shown } as const;
      conclude(entry, 'skipped', reason, labelOf(held));
    } else if (deletedAt !== undefined) {
      entry.wasDeleted = true;
      if (this.request.neverResends)
        conclude(entry, 'ignored', { is: 'deleted', at: new Date(deletedAt).toISOString() });
    }
    return entry.result !== 'planned';
  }
}
