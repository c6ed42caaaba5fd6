import { Failure } from '../../domain/failure.js';
import { identityKeys, type ItemLabel, labelOf, type SentFile } from '../../domain/import.js';
import type { Saber, SaberId, SaberKind, StoredFile } from '../../domain/saber.js';
import { type Algorithm, type Digests, readSum } from '../../domain/sums.js';
import { isProse } from '../../files/media-type.js';
import { listAll } from '../../sdk/listing.js';
import type { ImportedItem } from '../../store/journal-state.js';
import type { Checksums } from '../checksums.js';
import type { Connection } from '../connection.js';
import { readIfExists } from '../items.js';
import { looseName, placeFiles, sumKey } from './placement.js';

/** Where no checksum has been seen yet: the likeliest two. */
const LIKELY_ALGORITHMS: Algorithm[] = ['md5', 'sha256'];

export interface StoredItem extends ItemLabel, Pick<Saber, 'type' | 'creator' | 'is_public' | 'is_local'> {
  content: StoredFile[];
  /** The mucua said so during this import, as opposed to the catalogue. */
  isFresh: boolean;
}

export interface FileMatch {
  item: StoredItem;
  /** Missing when only a journal says that the item has it. */
  file?: StoredFile;
}

export interface WantedFile {
  path: string;
  name: string;
  size: number;
  digests?: Digests;
  url?: string;
  fetchedFrom?: string;
  /** The title that it would get. */
  title?: string;
}

/** What the mucua holds. The catalogue and the journals only suggest where to look; the mucua decides. */
export class StoredFiles {
  readonly #items = new Map<string, StoredItem>();
  /** By identity key, file name and title. Matches in an item's older record are ignored. */
  readonly #index = new Map<string, FileMatch[]>();
  readonly #imported = new Map<string, ImportedItem[]>();
  readonly #algorithms = new Set<Algorithm>();
  readonly #sizes = new Set<number | null>();
  readonly #searched = new Set<string>();

  constructor(
    private connection: Connection,
    readonly checksums: Checksums,
  ) {}

  /** Goes on under another signal. */
  useConnection(connection: Connection): void {
    this.connection = this.checksums.connection = connection;
  }

  /** The digests that a file needs, to be compared with everything here. */
  get algorithms(): Algorithm[] {
    return this.#algorithms.size > 0 ? [...this.#algorithms] : LIKELY_ALGORITHMS;
  }

  get knowsAlgorithms(): boolean {
    return this.#algorithms.size > 0;
  }

  /** Where a checksum has no known form, any one digest tells our own files apart. */
  learnAlgorithm(hash_sum: string): void {
    if (hash_sum) this.#algorithms.add(readSum(hash_sum)?.algorithm ?? 'md5');
  }

  /** False when a file of this size is surely new. */
  mayHaveSize(size: number): boolean {
    return this.#sizes.has(null) || this.#sizes.has(size);
  }

  /** In place of a listing: takes what the mucua finds for a title, once. */
  async searchTitle(kind: SaberKind, title: string): Promise<void> {
    const key = `${kind} ${title}`;
    if (this.#searched.has(key)) return;
    for await (const { items } of listAll(this.connection.client, { kind, keywords: title })) {
      for (const saber of items) if (!this.get(saber.smid)) this.remember(saber, true);
    }
    this.#searched.add(key);
  }

  /** What the journal knows about the item counts from the next `remember` of its item. */
  useJournal(imported: ImportedItem): void {
    const known = this.#imported.get(imported.label.smid) ?? [];
    if (!known.includes(imported)) this.#imported.set(imported.label.smid, [...known, imported]);
  }

  remember(saber: Saber, isFresh: boolean): StoredItem {
    const { type, creator, is_public, is_local } = saber;
    const content = saber.content.map(({ hash_sum, name }) => ({ hash_sum, name }));
    const item: StoredItem = { ...labelOf(saber), type, creator, is_public, is_local, content, isFresh };
    this.#items.set(item.smid, item);
    this.#addToIndex(`title:${item.title.trim()}`, { item });
    for (const { size } of saber.content) this.#sizes.add(size);
    if (!isFresh) this.#sizes.add(null);
    // An artigo's pictures are not in the archive.
    const isText = ({ name }: StoredFile): boolean => name === null || isProse(name);
    for (const file of item.kind === 'midia' ? content : content.filter(isText)) {
      const algorithm = readSum(file.hash_sum)?.algorithm;
      if (algorithm) this.#algorithms.add(algorithm);
      if (algorithm) this.#addToIndex(sumKey(file.hash_sum) ?? '', { item, file });
      this.#addToIndex(`name:${looseName(file.name)}`, { item, file });
    }
    this.#indexSentFiles(item);
    return item;
  }

  /** A file that the mucua has just accepted. Its sum is not known yet. */
  addFile(item: StoredItem, sent: SentFile): void {
    const file = { hash_sum: '', name: sent.name };
    item.content.push(file);
    if (!sent.isAttachment) for (const key of identityKeys(sent)) this.#addToIndex(key, { item, file });
  }

  forget(smid: string): void {
    this.#items.delete(smid);
  }

  /** Asks the mucua now. `undefined` only when it says that the item is gone. */
  async refresh(id: SaberId): Promise<Saber | undefined> {
    const saber = await readIfExists(this.connection, id);
    if (saber) this.remember(saber, true);
    else this.forget(id.smid);
    return saber;
  }

  get(smid: string): StoredItem | undefined {
    return this.#items.get(smid);
  }

  /** As last listed, which may be out of date. */
  withTitle(title: string): StoredItem[] {
    return this.#matches([`title:${title.trim()}`]).map(({ item }) => item);
  }

  /** Where the mucua holds this very file. It fails rather than take "could not tell" for "absent". */
  async find(wanted: WantedFile): Promise<FileMatch | undefined> {
    const keys = identityKeys(wanted);
    const found = await this.#freshMatches(keys);
    if (found.length === 0 && wanted.title) {
      // The catalogue may have copied an item before its file arrived.
      await this.#freshMatches([`title:${wanted.title.trim()}`]);
      found.push(...this.#matches(keys));
    }
    const best = found.find(({ item }) => item.is_local) ?? found[0];
    if (best?.file && wanted.digests) this.checksums.proves(best.file, wanted.digests);
    return best ?? (wanted.digests || wanted.url ? this.#findByName(wanted) : undefined);
  }

  /** Whether this very item holds the file, whatever others do. */
  async findIn(id: StoredItem, wanted: Omit<WantedFile, 'path'>): Promise<FileMatch | undefined> {
    if (!this.get(id.smid)?.isFresh) await this.refresh(id);
    const item = this.get(id.smid);
    if (!item) return undefined;
    const { name, size, digests } = wanted;
    const keys = identityKeys(wanted);
    const sent = this.#sentTo(item).filter((each) => identityKeys(each).some((key) => keys.includes(key)));
    const [journaled] = placeFiles(item.content, sent).values();
    const known = journaled ?? item.content.find((file) => digests && this.checksums.proves(file, digests));
    if (known) return { item, file: known };
    for (const file of item.content) {
      // A file with no checksum yet is one that this run has just sent, and the journal knows those.
      if (!file.hash_sum || looseName(file.name) !== looseName(name) || this.checksums.isReliable(file))
        continue;
      if (!digests || (await this.checksums.hasSameBytes(item, file, { size, digests })))
        return { item, file };
    }
    return undefined;
  }

  async #findByName({ path, name, size, digests, url, title }: WantedFile): Promise<FileMatch | undefined> {
    const isUndecided = ({ item, file }: FileMatch): boolean =>
      file !== undefined && (url ? item.title === title : !this.checksums.isReliable(file));
    let unreadable: FileMatch | undefined;
    for (const match of await this.#freshMatches([`name:${looseName(name)}`], isUndecided)) {
      const { item, file } = match;
      // A web address has no bytes to compare: its title and file name must do.
      if (!digests && this.#isFromElsewhere(match, url)) continue;
      if (!digests) return match;
      if (!file || !isUndecided(match) || this.#isKnownToDiffer(item, file)) continue;
      const isSame = item.is_local
        ? await this.checksums.hasSameBytes(item, file, { size, digests })
        : undefined;
      if (isSame === undefined) unreadable = match;
      if (!isSame) continue;
      for (const key of identityKeys({ digests })) this.#addToIndex(key, match);
      return match;
    }
    if (unreadable && isUndecided(unreadable))
      throw new Failure('cannot_compare', { path, smid: unreadable.item.smid });
    return undefined;
  }

  /** A journal says that this file came from another address, or from a disk. */
  #isFromElsewhere({ item, file }: FileMatch, url: string | undefined): boolean {
    const placed = [...placeFiles(item.content, this.#sentTo(item))];
    return placed.some(([sent, onMucua]) => onMucua === file && sent.url !== url);
  }

  /** A journal has its digests, and they did not match. */
  #isKnownToDiffer(item: StoredItem, file: StoredFile): boolean {
    return this.#sentTo(item).some(({ hash_sum, url }) => hash_sum === file.hash_sum && !url);
  }

  async #freshMatches(
    keys: string[],
    isWanted: (match: FileMatch) => boolean = () => true,
  ): Promise<FileMatch[]> {
    const stale = this.#matches(keys).filter((match) => !match.item.isFresh && isWanted(match));
    for (const item of new Set(stale.map((match) => match.item))) await this.refresh(item);
    return this.#matches(keys).filter(isWanted);
  }

  #matches(keys: string[]): FileMatch[] {
    return keys
      .flatMap((key) => this.#index.get(key) ?? [])
      .filter(({ item }) => this.get(item.smid) === item);
  }

  #sentTo({ smid }: StoredItem): SentFile[] {
    return this.#imported.get(smid)?.flatMap(({ files }) => files) ?? [];
  }

  #indexSentFiles(item: StoredItem): void {
    const sent = this.#sentTo(item);
    const placed = placeFiles(item.content, sent);
    for (const each of sent) {
      const file = placed.get(each);
      const keys = identityKeys(each);
      const isIndexed = file && keys.includes(sumKey(file.hash_sum) ?? '') && !each.fetchedFrom;
      if (isIndexed || each.isAttachment || (!file && item.isFresh)) continue;
      for (const key of keys) this.#addToIndex(key, { item, file });
      const [algorithm] = Object.keys(each.digests) as Algorithm[];
      if (algorithm) this.#algorithms.add(algorithm);
    }
  }

  #addToIndex(key: string, match: FileMatch): void {
    const others = this.#index.get(key);
    if (others) others.push(match);
    else this.#index.set(key, [match]);
  }
}
