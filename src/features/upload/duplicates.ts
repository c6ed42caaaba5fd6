/** Is this entry already there? `adviceFor` decides for every upload. `StoredFiles` compares the bytes. */
import { Failure } from '../../domain/failure.js';
import { identityKeys, labelOf } from '../../domain/import.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { refOf } from '../../domain/saber.js';
import type { FileMatch, StoredItem, WantedFile } from '../../engine/send/stored-files.js';
import { describe, holdBack, nameOf, titleOf } from './describe.js';
import {
  awaitsResending,
  ignoreFileFault,
  type Origin,
  type Parts,
  type Reason,
  reasonOf,
  type Sendable,
  setResult,
} from './entry.js';
import { HiddenFolders } from './hidden-folders.js';
import { isHiddenFromOutside, onceHiddenMarks } from './hiding.js';
import type { Copy, Identities } from './identities.js';
import type { LostFile } from './lost.js';
import type { Survey } from './survey.js';

export type Advice =
  | { is: 'send' }
  /** The mucua has these bytes. */
  | { is: 'stored'; match: FileMatch }
  /** An item lists these bytes, and the mucua has lost them. */
  | { is: 'lost'; lost: LostFile; isPublic: boolean }
  /** An earlier entry of this upload has the same bytes. */
  | { is: 'same_as_earlier'; original: Sendable; match?: FileMatch }
  /** This computer sent it at that time, and somebody has deleted it since. */
  | { is: 'deleted'; sentAt: number; wasUndone: boolean }
  /** `withdraw` deleted it, and left only its sums. */
  | { is: 'erased' }
  /** The file that leads its item is not sent. */
  | { is: 'ignored'; reason?: Reason };

export class Duplicates {
  /** The first entry with each identity key. */
  readonly #originals = new Map<string, Sendable>();
  readonly #storedAsCopy = new Set<Origin>();
  readonly #goneItems = new Set<string>();
  readonly #hiddenFolders: HiddenFolders;

  constructor(
    private readonly survey: Survey,
    private readonly request: ImportRequest,
    private readonly identities: Identities,
    private readonly parts: Parts,
  ) {
    this.#hiddenFolders = new HiddenFolders(survey, request, parts.entries, (entry) =>
      this.findOnMucua(entry),
    );
  }

  /** Ask about the entries in their order: of two with the same bytes, the first is the original. */
  async adviceFor(entry: Sendable): Promise<Advice> {
    const lead = this.parts.leadOf(entry);
    if (lead?.result === 'ignored') return { is: 'ignored', reason: lead.reason };
    if (lead && awaitsResending(lead)) return { is: 'deleted', sentAt: Date.now(), wasUndone: false };

    // One picture may serve two artigos, and one file two items of a sheet. For these, only their own item counts.
    const needsOwnItem = lead && entry.part?.by !== 'name';
    const within = needsOwnItem ? this.survey.stored.get(lead.item?.smid ?? '') : undefined;
    if (needsOwnItem && !within) {
      if (lead.result === 'failed' && lead.becomes?.type === 'artigo')
        throw new Failure('no_artigo_for_picture', { path: entry.path, artigo: lead.path });
      return this.#unlessErased(entry);
    }

    const match = (await this.findOnMucua(entry, within)) ?? (await this.#findWhereSent(entry, within));
    const lost = this.survey.lost.find(this.identities.keysOf(entry));
    const owner = lost && (await this.survey.stored.refresh(lost.item));
    if (lost && owner) return { is: 'lost', lost, isPublic: owner.is_public };
    const original = within ? undefined : this.#originalOf(entry);
    if (original && (match ? match.item.is_local : original.result === 'planned'))
      return { is: 'same_as_earlier', original, match };
    if (match) return { is: 'stored', match };

    const sends = this.#earlierSends(entry, within);
    const [sent] = sends;
    const cleaned =
      sent && this.identities.adoptCleanedCopy(entry) && (await this.findOnMucua(entry, within));
    if (cleaned) return { is: 'stored', match: cleaned };
    if (!sent || this.survey.wentWithDisk(sends)) return this.#unlessErased(entry);
    return { is: 'deleted', sentAt: sent.at, wasUndone: sent.wasUndone };
  }

  async #unlessErased(entry: Sendable): Promise<Advice> {
    const { privateBytes } = this.survey;
    if (!privateBytes.hasWithdrawn) return { is: 'send' };
    await this.identities.readIfNeeded(entry);
    return { is: privateBytes.wasErased(this.identities.keysOf(entry)) ? 'erased' : 'send' };
  }

  /** Asks for advice, and gives the entry its result if it is not to be sent. */
  async skipIfThere(entry: Sendable): Promise<boolean> {
    const { request } = this;
    const advice = await this.adviceFor(entry);
    entry.lost = advice.is === 'lost' ? advice.lost : undefined;
    if (advice.is === 'lost') {
      // A private item gets back the very bytes that it had.
      if (!advice.isPublic && !advice.lost.isCopy) await holdBack([entry], ['was_private'], request);
      return false;
    }
    if (advice.is === 'ignored') setResult(entry, 'ignored', advice.reason);
    else if (advice.is === 'deleted') {
      entry.wasDeleted = true;
      const kind = advice.wasUndone ? 'undone_before' : 'deleted_before';
      if (request.neverResends)
        setResult(entry, 'ignored', { is: 'deleted', at: new Date(advice.sentAt).toISOString() });
      else if (!request.resends)
        setResult(entry, 'failed', reasonOf(new Failure(kind, { path: entry.path })));
    } else if (advice.is === 'erased') {
      entry.wasDeleted = true;
      if (request.neverResends) setResult(entry, 'ignored', { is: 'erased' });
      else if (!request.resends)
        setResult(entry, 'failed', reasonOf(new Failure('erased_before', { path: entry.path })));
    } else if (advice.is !== 'send') {
      const { item, file } = advice.match ?? {};
      if (item?.is_public && request.fields.is_public === false)
        throw new Failure('already_public', { path: entry.path, noun: item.kind, ref: refOf(item) });
      const visibility = {
        isExposed: item?.is_public === true && (await this.#shouldBePrivate(entry)),
        ...(item && { isPublic: item.is_public }),
      };
      const reason: Reason =
        advice.is === 'same_as_earlier'
          ? { is: 'same_as_earlier', original: advice.original.path, ...visibility }
          : { is: 'stored', isLocal: advice.match.item.is_local, hash_sum: file?.hash_sum, ...visibility };
      setResult(entry, 'skipped', reason, item && labelOf(item));
    }
    if (entry.result === 'planned' || awaitsResending(entry)) await this.#holdIfOnceHidden(entry);
    return entry.result !== 'planned';
  }

  /** The lead answers for all the parts, since it makes their item. */
  async #holdIfOnceHidden(entry: Sendable): Promise<void> {
    const { survey, identities, request } = this;
    if (request.fields.is_public === false) return;
    const parts = this.parts.of(entry);
    // Whether somebody agrees to send it again is still open, and is asked by itself.
    const asked = entry.wasDeleted ? { ...request, resends: true } : request;
    for (const part of entry.part?.lead ? [entry] : parts) {
      const becomes = await describe(part, request).catch(ignoreFileFault);
      const marks = await onceHiddenMarks(part, survey, identities, asked).catch(ignoreFileFault);
      if (!marks?.length) continue;
      if (becomes?.verdict.is === 'cleaned') part.wasToBeCleaned = true;
      return holdBack(parts, marks, request);
    }
    if (await this.#hiddenFolders.has(entry)) await holdBack(parts, ['was_private'], request);
  }

  /** By the bytes of its copy, or else by its own. With `within`, only that item counts. */
  async findOnMucua(entry: Sendable, within?: StoredItem): Promise<FileMatch | undefined> {
    const { identities, request } = this;
    const { stored } = this.survey;
    if (request.isQuick) {
      const { type, fields } = await describe(entry, request);
      await stored.searchTitle(type === 'artigo' ? 'artigo' : 'midia', fields.title);
    }
    await identities.readIfNeeded(entry);
    const { path, origin } = entry;
    const title = entry.becomes?.fields.title ?? titleOf(entry, request);
    const find = (wanted: WantedFile): Promise<FileMatch | undefined> =>
      within ? stored.findIn(within, wanted) : stored.find(wanted);

    const copy = identities.copyOf(entry);
    const matchOfCopy = copy && (await find({ ...copy, path, title }));
    if (matchOfCopy) {
      this.#storedAsCopy.add(origin);
      return matchOfCopy;
    }
    const own = { ...identities.addressOf(entry), size: origin.size, digests: identities.digestsOf(origin) };
    return identityKeys(own).length > 0 ? find({ ...own, path, name: nameOf(entry), title }) : undefined;
  }

  /** For a skipped entry, when what the mucua has is its copy. */
  storedCopyOf(entry: Sendable): Copy | undefined {
    return this.#storedAsCopy.has(entry.origin) ? this.identities.copyOf(entry) : undefined;
  }

  /** Reads the items that this computer once sent it to, which a listing may leave out. */
  async #findWhereSent(entry: Sendable, within?: StoredItem): Promise<FileMatch | undefined> {
    const { stored } = this.survey;
    for (const { item: id, hash_sum } of this.#earlierSends(entry, within)) {
      const isKnown = stored.get(id.smid)?.isFresh || this.#goneItems.has(id.smid);
      if (!isKnown && !(await stored.refresh(id))) this.#goneItems.add(id.smid);
      const item = stored.get(id.smid);
      const file = item?.content.find((each) => each.hash_sum === hash_sum);
      if (item && file) return (await this.findOnMucua(entry, within)) ?? { item, file };
    }
    return undefined;
  }

  #earlierSends(entry: Sendable, within?: StoredItem): ReturnType<Survey['sentBefore']['find']> {
    return this.survey.sentBefore
      .find(this.identities.keysOf(entry))
      .filter(({ item, isAttachment }) => (within ? item.smid === within.smid : !isAttachment));
  }

  /** An earlier entry with the same bytes. If there is none, this one becomes the original. */
  #originalOf(entry: Sendable): Sendable | undefined {
    const keys = this.identities.keysOf(entry);
    const original = keys
      .map((key) => this.#originals.get(key))
      .find((other) => other && other !== entry && other.result !== 'failed');
    if (!original) for (const key of keys) this.#originals.set(key, entry);
    return original;
  }

  async #shouldBePrivate(entry: Sendable): Promise<boolean> {
    return entry.becomes?.fields.is_public === false || isHiddenFromOutside(entry, this.survey.cache);
  }
}
