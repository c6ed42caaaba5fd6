/** The marks that lie outside a file's bytes: in its path, and in the sheets and notes around it. Hiding wins. */

import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { addIfNew } from '../../domain/lists.js';
import { isOrderToHide, isOrderToHideFolder } from '../../domain/orders.js';
import { isPersonalName, isPersonalPath } from '../../domain/personal.js';
import { isMarkdown, isSheet } from '../../files/media-type.js';
import { type Facts, keywordsOf } from '../../files/metadata/facts.js';
import { bareName, readableName } from '../../files/names.js';
import { inspect } from '../../files/walk.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import {
  type KnownNote,
  noteCache,
  noticeCache,
  sheetCache,
  type StampCache,
} from '../../store/stamp-cache.js';
import type { Connection } from '../connection.js';
import type { Mark } from './verdict.js';
import { isNotice, marksInWords, mayGiveOrders, ordersIn } from './written.js';

/** A sheet, a note or a notice. */
export interface Marker {
  location: string | Buffer;
  stamp: string;
  /** Set when an order about it, such as its row, says whether it is hidden. */
  isHidden?: boolean;
  /** It only lies beside what was given. */
  isBeside?: boolean;
}

export interface Surroundings {
  /** The absolute paths that were given. The sheets and notes beside them count. */
  given: string[];
  /** The sheets and notes among the files. */
  markers?: Marker[];
  /** Whether a folder holds some of the files, apart from sheets. */
  holdsFiles?(folder: string): boolean;
  /** Sheets that are read in another way. */
  except?: ReadonlySet<string>;
  cwd: string;
}

export function isMarker(name: string): boolean {
  return isSheet(name) || isMarkdown(name) || mayGiveOrders(name);
}

/** An empty file speaks only by its name, such as `NÃO PUBLICAR.txt`. */
export function emptyMarker(location: string): Marker | undefined {
  return isNotice(location) ? { location, stamp: '0' } : undefined;
}

/** The marks in a file's own tags, and in its sidecars. */
export function marksIn(facts: Facts): Mark[] {
  const { isHidden, title, description, remarks = [] } = facts;
  return [
    ...(isHidden ? (['sidecar'] as const) : []),
    ...(keywordsOf(facts).some(isOrderToHide) ? (['tag'] as const) : []),
    ...[title, description, ...remarks].flatMap((text) => (text ? marksInWords(text) : [])),
  ];
}

export function baseNameKey(path: string): string {
  return basename(path).normalize('NFC').toLowerCase();
}

export class Marks {
  /** By name alone, wherever the file lies: a link that bbx cannot follow must not leave its file public. */
  readonly #byName = new Map<string, Mark>();
  /** People leave out a name's ending, as Windows does. */
  readonly #byStem = new Map<string, Mark>();
  readonly #byLocation = new Map<string, Mark>();
  readonly #byFolder = new Map<string, Mark[]>();
  /** Folders that a notice hides, or that a sheet may describe which could not be read. */
  readonly #hiddenFolders = new Map<string, Mark>();
  #notes: StampCache<KnownNote> | undefined;

  private constructor(private readonly connection: Connection) {}

  /** One pass over the sheets and notes. Each is opened only when it is new or has changed. */
  static async read(connection: Connection, surroundings: Surroundings): Promise<Marks> {
    const marks = new Marks(connection);
    const { markers: among = [], holdsFiles = () => true } = surroundings;
    const known = new Set([
      ...(surroundings.except ?? []),
      ...among.map(({ location }) => readableName(location)),
    ]);
    const markers = [...among, ...markersBeside(surroundings, known)];
    const isNamed =
      (test: (name: string) => boolean) =>
      ({ location }: Marker) =>
        test(readableName(location));
    // Sheets go first: a note that one hides, hides its pictures.
    await marks.#readSheets(markers.filter(isNamed(isSheet)), holdsFiles);
    await marks.#readNotices(markers.filter(isNamed(mayGiveOrders)));
    await marks.#readNotes(markers.filter(isNamed(isMarkdown)));
    return marks;
  }

  of(location: string | Buffer): Mark[] {
    const path = readableName(location);
    const marks = [
      ...this.#ofFolder(dirname(path)),
      isOrderToHide(bareName(path)) ? ('name' as const) : undefined,
      isPersonalPath(path) || isPersonalName(bareName(path)) ? ('personal' as const) : undefined,
      this.#byLocation.get(path) ?? this.#byName.get(baseNameKey(path)),
      this.#byStem.get(baseNameKey(bareName(path))),
    ];
    return marks.filter((mark) => mark !== undefined);
  }

  /** `undefined` for a note that cannot be opened, which fails later, in its own turn. */
  async noteAt(file: Marker): Promise<KnownNote | undefined> {
    const cache = (this.#notes ??= noteCache(this.connection.folders));
    return cache.get(file.location, file.stamp) ?? (await import('./note.js')).readNote(file, cache);
  }

  #ofFolder(folder: string): Mark[] {
    let marks = this.#byFolder.get(folder);
    if (!marks) {
      const above = dirname(folder) === folder ? [] : this.#ofFolder(dirname(folder));
      // A Mac keeps /tmp and /var in /private.
      const isNamed = folder !== '/private' && isOrderToHideFolder(basename(folder));
      marks = [...above, ...(isNamed ? (['folder'] as const) : [])];
      if (isPersonalName(basename(folder))) marks.push('personal');
      const hidden = this.#hiddenFolders.get(folder);
      if (hidden) marks.push(hidden);
      this.#byFolder.set(folder, marks);
    }
    return marks;
  }

  async #readSheets(sheets: Marker[], holdsFiles: (folder: string) => boolean): Promise<void> {
    if (sheets.length === 0) return;
    const cache = sheetCache(this.connection.folders);
    for (const { location, stamp, isBeside } of sheets) {
      let sheet = cache.get(location, stamp);
      if (!sheet) {
        sheet = await (await import('../../files/sheet/loose.js')).readLooseSheet(location);
        cache.set(sheet, location, stamp);
      }
      const { hidden, listsFiles, isPersonal, unread } = sheet;
      this.#hideListed(hidden, 'sheet');
      if (isPersonal) this.#byLocation.set(readableName(location), 'personal');
      if (listsFiles) this.#byLocation.set(readableName(location), 'describes');
      // Any old table may lie beside what was given. It counts only if it is seen to list files.
      if (!unread || (isBeside && (unread === 'damaged' || unread === 'too_large'))) continue;
      let folder = dirname(readableName(location));
      while (!isBeside && !holdsFiles(folder) && folder !== dirname(folder)) folder = dirname(folder);
      this.#hiddenFolders.set(folder, 'unreadable');
    }
    cache.save();
  }

  async #readNotices(notices: Marker[]): Promise<void> {
    if (notices.length === 0) return;
    const cache = noticeCache(this.connection.folders);
    for (const { location, stamp } of notices) {
      const path = readableName(location);
      let notice = cache.get(location, stamp);
      if (!notice) {
        // One that cannot be opened fails in its own turn, and may say anything.
        notice = await ordersIn({ location, size: parseInt(stamp) }, path).catch(() => undefined);
        if (notice) cache.set(notice, location, stamp);
        else if (isNotice(path)) this.#hiddenFolders.set(dirname(path), 'unreadable');
      }
      this.#hideListed(notice?.named ?? [], 'note');
      if (notice?.named.length) this.#byLocation.set(path, 'note');
      if (notice?.hides) this.#hiddenFolders.set(dirname(path), 'notice');
    }
    cache.save();
  }

  async #readNotes(notes: Marker[]): Promise<void> {
    const hidden: string[][] = [];
    for (const marker of notes) {
      const note = await this.noteAt(marker);
      const isPrivate = marker.isHidden ?? (note?.isPrivate || this.of(marker.location).length > 0);
      if (note) hidden.push(note.commented, isPrivate ? note.mentions : []);
    }
    this.#hideNamed(hidden.flat(), 'note');
    this.#notes?.save();
  }

  #hideListed(names: string[], mark: Mark): void {
    this.#hideNamed(names, mark);
    for (const name of names) this.#byStem.set(baseNameKey(name.replaceAll('\\', '/')), mark);
  }

  /** A file's name is any ending of a mention, from the start of a word. */
  #hideNamed(mentions: string[], mark: Mark): void {
    for (const mention of mentions.map((each) => baseNameKey(each.replaceAll('\\', '/')))) {
      for (const { index } of mention.matchAll(/(?<![\p{L}\p{N}])./gu))
        if (!this.#byName.has(mention.slice(index))) this.#byName.set(mention.slice(index), mark);
    }
  }
}

/** In the folder that holds each path that was given, and in those above it, up to the current one. */
function markersBeside({ given, cwd }: Surroundings, known: Set<string>): Marker[] {
  const folders = new Set<string>();
  for (const path of given) {
    let folder = dirname(path);
    while (addIfNew(folders, folder) && folder.startsWith(join(cwd, '/'))) folder = dirname(folder);
  }
  const markers: Marker[] = [];
  for (const folder of folders) {
    let names: string[] = [];
    ignoreDiskErrors(() => (names = readdirSync(folder)));
    for (const location of names.filter(isMarker).map((name) => join(folder, name))) {
      const found = known.has(location) ? undefined : inspect({ path: location, location });
      if (found?.is === 'file') markers.push({ location, stamp: found.stamp, isBeside: true });
      const empty = found?.is === 'odd' && found.oddity === 'empty' && emptyMarker(location);
      if (empty) markers.push(empty);
    }
  }
  return markers;
}
