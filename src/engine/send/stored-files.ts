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

/** Where no sum has been seen yet: the likeliest two. */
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

/** What the mucua holds. The catalogue and the journals only suggest where to look; the mucua has the last word. */
export class StoredFiles {
  readonly #items = new Map<string, StoredItem>();
  /** By identity key, file name and title. Entries of an item that has been replaced are passed over. */
  readonly #index = new Map<string, FileMatch[]>();
  readonly #imported = new Map<string, ImportedItem[]>();
  readonly #algorithms = new Set<Algorithm>();
  readonly #sizes = new Set<number | null>();
  readonly #searched = new Set<string>();

  constructor(
    private connection: Connection,
    readonly sums: Checksums,
  ) {}

  /** Goes on under another signal. */
  handOver(connection: Connection): void {
    this.connection = this.sums.connection = connection;
  }

  /** The digests that a file needs, to be compared with everything here. */
  get algorithms(): Algorithm[] {
    return this.#algorithms.size > 0 ? [...this.#algorithms] : LIKELY_ALGORITHMS;
  }

  /** False when a file of this size is surely new. */
  mayHold(size: number): boolean {
    return this.#sizes.has(null) || this.#sizes.has(size);
  }

  /** In place of a listing: takes what the mucua finds for a title, once. */
  async search(kind: SaberKind, title: string): Promise<void> {
    const key = `${kind} ${title}`;
    if (this.#searched.has(key)) return;
    for await (const { items } of listAll(this.connection.client, { kind, keywords: title })) {
      for (const saber of items) if (!this.get(saber.smid)) this.take(saber, true);
    }
    this.#searched.add(key);
  }

  /** Makes a journal's knowledge count from the next `take` of its item. */
  follow(imported: ImportedItem): void {
    const known = this.#imported.get(imported.label.smid) ?? [];
    if (!known.includes(imported)) this.#imported.set(imported.label.smid, [...known, imported]);
  }

  take(saber: Saber, isFresh: boolean): StoredItem {
    const { type, creator, is_public, is_local } = saber;
    const content = saber.content.map(({ hash_sum, name }) => ({ hash_sum, name }));
    const item: StoredItem = { ...labelOf(saber), type, creator, is_public, is_local, content, isFresh };
    this.#items.set(item.smid, item);
    this.#file(`title:${item.title.trim()}`, { item });
    for (const { size } of saber.content) this.#sizes.add(size);
    if (!isFresh) this.#sizes.add(null);
    // An artigo's pictures are not in the archive.
    const isText = ({ name }: StoredFile): boolean => name === null || isProse(name);
    for (const file of item.kind === 'midia' ? content : content.filter(isText)) {
      const algorithm = readSum(file.hash_sum)?.algorithm;
      if (algorithm) this.#algorithms.add(algorithm);
      if (algorithm) this.#file(sumKey(file.hash_sum) ?? '', { item, file });
      this.#file(`name:${looseName(file.name)}`, { item, file });
    }
    this.#fileJournaled(item);
    return item;
  }

  /** A file that the mucua has just accepted. Its sum is not known yet. */
  add(item: StoredItem, sent: SentFile): void {
    const file = { hash_sum: '', name: sent.name };
    item.content.push(file);
    if (!sent.isAttachment) for (const key of identityKeys(sent)) this.#file(key, { item, file });
  }

  forget(smid: string): void {
    this.#items.delete(smid);
  }

  /** Asks the mucua now. `undefined` only when it says that the item is gone. */
  async refresh(id: SaberId): Promise<Saber | undefined> {
    const saber = await readIfExists(this.connection, id);
    if (saber) this.take(saber, true);
    else this.forget(id.smid);
    return saber;
  }

  get(smid: string): StoredItem | undefined {
    return this.#items.get(smid);
  }

  /** As last listed, which may be out of date. */
  titled(title: string): StoredItem[] {
    return this.#current([`title:${title.trim()}`]).map(({ item }) => item);
  }

  hasNamesake(name: string): boolean {
    return this.#current([`name:${looseName(name)}`]).length > 0;
  }

  /** Where the mucua holds this very file. It fails rather than take "could not tell" for "absent". */
  async find(sought: WantedFile): Promise<FileMatch | undefined> {
    const keys = identityKeys(sought);
    const found = await this.#confirmed(keys);
    if (found.length === 0 && sought.title) {
      // The catalogue may have copied an item before its file arrived.
      await this.#confirmed([`title:${sought.title.trim()}`]);
      found.push(...this.#current(keys));
    }
    const best = found.find(({ item }) => item.is_local) ?? found[0];
    if (best?.file && sought.digests) this.sums.proves(best.file, sought.digests);
    return best ?? (sought.digests || sought.url ? this.#findByName(sought) : undefined);
  }

  /** Whether this very item holds the file, whatever others do. */
  async findIn(id: StoredItem, sought: Omit<WantedFile, 'path'>): Promise<FileMatch | undefined> {
    if (!this.get(id.smid)?.isFresh) await this.refresh(id);
    const item = this.get(id.smid);
    if (!item) return undefined;
    const { name, size, digests } = sought;
    const keys = identityKeys(sought);
    const sent = this.#sentTo(item).filter((each) => identityKeys(each).some((key) => keys.includes(key)));
    const [journaled] = placeFiles(item.content, sent).values();
    const known = journaled ?? item.content.find((file) => digests && this.sums.proves(file, digests));
    if (known) return { item, file: known };
    for (const file of item.content) {
      // A file with no sum yet is one that this run has just sent, and the journal knows those.
      if (!file.hash_sum || looseName(file.name) !== looseName(name) || this.sums.isReliable(file)) continue;
      if (!digests || (await this.sums.hasSameBytes(item, file, { size, digests }))) return { item, file };
    }
    return undefined;
  }

  async #findByName({ path, name, size, digests, url, title }: WantedFile): Promise<FileMatch | undefined> {
    const isOpen = ({ item, file }: FileMatch): boolean =>
      file !== undefined && (url ? item.title === title : !this.sums.isReliable(file));
    let doubt: FileMatch | undefined;
    for (const holding of await this.#confirmed([`name:${looseName(name)}`], isOpen)) {
      const { item, file } = holding;
      // A web address has no bytes to compare: its title and file name must do.
      if (!digests && this.#isFromElsewhere(holding, url)) continue;
      if (!digests) return holding;
      if (!file || !isOpen(holding) || this.#isKnown(item, file)) continue;
      const isSame = item.is_local ? await this.sums.hasSameBytes(item, file, { size, digests }) : undefined;
      if (isSame === undefined) doubt = holding;
      if (!isSame) continue;
      for (const key of identityKeys({ digests })) this.#file(key, holding);
      return holding;
    }
    if (doubt && isOpen(doubt)) throw new Failure('cannot_compare', { path, smid: doubt.item.smid });
    return undefined;
  }

  /** A journal says that this file came from another address, or from a disk. */
  #isFromElsewhere({ item, file }: FileMatch, url: string | undefined): boolean {
    const placed = [...placeFiles(item.content, this.#sentTo(item))];
    return placed.some(([sent, held]) => held === file && sent.url !== url);
  }

  /** A journal has its digests, and they did not match. */
  #isKnown(item: StoredItem, file: StoredFile): boolean {
    return this.#sentTo(item).some(({ hash_sum, url }) => hash_sum === file.hash_sum && !url);
  }

  async #confirmed(
    keys: string[],
    isWanted: (holding: FileMatch) => boolean = () => true,
  ): Promise<FileMatch[]> {
    const stale = this.#current(keys).filter((holding) => !holding.item.isFresh && isWanted(holding));
    for (const item of new Set(stale.map((holding) => holding.item))) await this.refresh(item);
    return this.#current(keys).filter(isWanted);
  }

  #current(keys: string[]): FileMatch[] {
    return keys
      .flatMap((key) => this.#index.get(key) ?? [])
      .filter(({ item }) => this.get(item.smid) === item);
  }

  #sentTo({ smid }: StoredItem): SentFile[] {
    return this.#imported.get(smid)?.flatMap(({ files }) => files) ?? [];
  }

  #fileJournaled(item: StoredItem): void {
    const sent = this.#sentTo(item);
    const placed = placeFiles(item.content, sent);
    for (const each of sent) {
      const file = placed.get(each);
      const keys = identityKeys(each);
      const isFiled = file && keys.includes(sumKey(file.hash_sum) ?? '') && !each.fetchedFrom;
      if (isFiled || each.isAttachment || (!file && item.isFresh)) continue;
      for (const key of keys) this.#file(key, { item, file });
      const [algorithm] = Object.keys(each.digests) as Algorithm[];
      if (algorithm) this.#algorithms.add(algorithm);
    }
  }

  #file(key: string, holding: FileMatch): void {
    const others = this.#index.get(key);
    if (others) others.push(holding);
    else this.#index.set(key, [holding]);
  }
}
