/** What this computer did through its other profiles. A sync brings it here under the same smids. */
import { DAY_MS } from '../../domain/day.js';
import { isFailure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/field-list.js';
import { type Change, isRefusal, namesIn, revived, valuesOf, withValueIf } from '../../domain/history.js';
import { groupBy } from '../../domain/lists.js';
import type { Saber, StoredFile } from '../../domain/saber.js';
import type { FieldChange } from '../../domain/versions.js';
import { type MucuaFolders, mucuaFolders } from '../../store/folders.js';
import { type ActionHeader, HistoryEntry, type StoredWrite } from '../../store/history.js';
import { readJournals } from '../../store/journal.js';
import type { Connection } from '../connection.js';

const LOOKED_BACK_MS = 90 * DAY_MS;

/** The folders of the saved mucuas, apart from the one in use. */
export async function foldersOfOthers({ store, target }: Connection): Promise<MucuaFolders[]> {
  const servers = new Set(Object.values((await store.settings.read()).profiles).map(({ server }) => server));
  servers.delete(target.profile.server);
  return target.isPractice ? [] : [...servers].map((server) => mucuaFolders(store.folders, server));
}

/** With those of the mucua in use, first. */
export async function foldersOfAll(connection: Connection): Promise<MucuaFolders[]> {
  return [connection.folders, ...(await foldersOfOthers(connection))];
}

export type OwnWrite = StoredWrite & ActionHeader & { at: number };

/** Oldest first, without those that the mucua refused. */
export function writesIn(all: MucuaFolders[]): OwnWrite[] {
  return all
    .flatMap((folders) => HistoryEntry.all(folders))
    .filter(({ group, at }) => group === 'writes' && Date.now() - at < LOOKED_BACK_MS)
    .sort((one, other) => one.at - other.at)
    .flatMap(writesOf)
    .filter(({ failure }) => !failure || !isRefusal(revived(failure)));
}

export function writesBySmid(writes: OwnWrite[]): Map<string, OwnWrite[]> {
  return groupBy(writes, ({ change }) => ('item' in change ? change.item.smid : ''));
}

/** Makes the edits of fields after `since` again, apart from those of `except` and of a field that has changed since. */
export function withEditsAfter(item: Saber, writes: OwnWrite[], since: number, except?: FieldName): Saber {
  let record = item;
  for (const { change, at } of writes)
    if (change.is === 'fields' && at > since)
      for (const name of namesIn(change.after).filter((each) => each !== except))
        record = withValueIf(record, name, change.before[name], change.after[name]);
  return record;
}

export class OwnWork {
  /** The last value that this computer gave to each part of an item, by smid and part. */
  readonly #last = new Map<string, string>();
  /** By smid, oldest first. */
  #elsewhere = new Map<string, OwnWrite[]>();

  static async read(connection: Connection): Promise<OwnWork> {
    const work = new OwnWork();
    const others = await foldersOfOthers(connection);
    for (const folders of others) work.#addImports(folders);
    const elsewhere = writesIn(others);
    // This mucua's writes count too: they may have replaced a value that was written elsewhere.
    const here = others.length > 0 ? writesIn([connection.folders]) : [];
    for (const { change } of [...here, ...elsewhere].sort((one, other) => one.at - other.at))
      work.#addWrite(change);
    work.#elsewhere = writesBySmid(elsewhere);
    return work;
  }

  /** With the edits that went through the other profiles after `since`, so that an edit on top of them shows too. */
  withEdits(item: Saber, since: string): Saber {
    return withEditsAfter(item, this.#elsewhere.get(item.smid) ?? [], Date.parse(since));
  }

  made({ smid }: Saber): boolean {
    return this.#has(smid, 'made');
  }

  deleted({ smid }: Saber): boolean {
    return this.#has(smid, 'deleted');
  }

  explains({ name }: FieldChange, before: Saber, after: Saber): boolean {
    const { smid, content } = after;
    const sameIn = (item: Saber, file: StoredFile): Saber['content'][number] | undefined =>
      item.content.find(({ hash_sum }) => hash_sum === file.hash_sum);
    if (name === 'captions')
      return [...content, ...before.content].every((file) => {
        const [was, now] = [sameIn(before, file), sameIn(after, file)];
        if (!now) return this.#has(smid, `removed ${file.hash_sum}`);
        if (!was) return this.#has(smid, `sent ${file.hash_sum}`);
        return (was.caption ?? '') === (now.caption ?? '') || this.#has(smid, file.hash_sum, now.caption);
      });
    if (name !== 'files') return this.#has(smid, name, valuesOf(after, [name])[name]);
    const parts = [
      ...content.flatMap((file) => (sameIn(before, file) ? [] : `sent ${file.hash_sum}`)),
      ...before.content.flatMap((file) => (sameIn(after, file) ? [] : `removed ${file.hash_sum}`)),
    ];
    return parts.length > 0
      ? parts.every((part) => this.#has(smid, part))
      : this.#has(smid, 'order', sumsOf(content));
  }

  #addImports(folders: MucuaFolders): void {
    for (const journal of readJournals(folders)) {
      if (!('state' in journal)) continue;
      for (const { label, signature, files } of journal.state.items.values()) {
        if (signature) this.#set(label.smid, 'made');
        for (const { hash_sum } of files) this.#set(label.smid, `sent ${hash_sum}`);
      }
      for (const { label, signature, files } of journal.state.undoneItems) {
        if (signature) this.#set(label.smid, 'deleted');
        for (const { hash_sum } of files) this.#set(label.smid, `removed ${hash_sum}`);
      }
    }
  }

  #addWrite(change: Change): void {
    if (!('item' in change)) return;
    const { smid } = change.item;
    if (change.is === 'fields')
      for (const name of namesIn(change.after)) this.#set(smid, name, change.after[name]);
    else if (change.is === 'caption') this.#set(smid, change.file.hash_sum, change.after);
    else if (change.is === 'order') this.#set(smid, 'order', sumsOf(change.after));
    else if (change.is === 'detached')
      for (const { hash_sum } of change.files) this.#set(smid, `removed ${hash_sum}`);
    else if (change.is === 'attached') {
      this.#set(smid, `sent ${change.hash_sum}`);
      if (change.replaced) this.#set(smid, `removed ${change.replaced.hash_sum}`);
    } else this.#set(smid, change.is === 'created' ? 'made' : 'deleted');
  }

  #set(smid: string, part: string, value?: unknown): void {
    this.#last.set(`${smid} ${part}`, String(value ?? ''));
  }

  #has(smid: string, part: string, value?: unknown): boolean {
    return this.#last.get(`${smid} ${part}`) === String(value ?? '');
  }
}

function sumsOf(files: StoredFile[]): string[] {
  return files.map(({ hash_sum }) => hash_sum);
}

function writesOf(entry: HistoryEntry): OwnWrite[] {
  try {
    const action = entry.read();
    return (
      action?.writes.map((write) => ({
        ...write,
        at: entry.at,
        command: action.command,
        undoes: action.undoes,
      })) ?? []
    );
  } catch (error) {
    if (isFailure(error, 'store_damaged', 'store_too_new')) return [];
    throw error;
  }
}
