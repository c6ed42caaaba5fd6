/** What this computer knows of the edits that no backup saw: its own, and those that `changes` found. */
import { type Change, namesIn, type Value, valuesOf, withValues } from '../../domain/history.js';
import { groupBy } from '../../domain/lists.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { compareVersions, withoutChanges } from '../../domain/versions.js';
import { type OwnWrite, withEditsAfter, writesBySmid, writesIn } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import type { MucuaFolders } from '../../store/folders.js';
import type { SeenChange } from '../../store/seen-changes.js';
import { listChanges } from '../history/changes.js';
import type { Version } from './bag-format.js';

export class LaterEdits {
  /** By smid, oldest first. */
  readonly #own: Map<string, OwnWrite[]>;
  /** By smid, newest first. Only those found after the time that the restore goes back to. */
  readonly #byOthers: Map<string, SeenChange[]>;

  /** `folders` are those of all the profiles. */
  constructor(connection: Connection, folders: MucuaFolders[], asOf: string | undefined) {
    this.#own = writesBySmid(writesIn(folders));
    const seen = asOf ? listChanges(connection, asOf).filter(({ kind }) => kind === 'edited') : [];
    this.#byOthers = groupBy(seen, ({ item }) => item.smid);
  }

  /** It was private, and somebody else published it. */
  wasPublished({ smid }: Saber): boolean {
    const changes = (this.#byOthers.get(smid) ?? []).flatMap(({ fields }) => fields);
    return changes.some(({ name, before }) => name === 'is_public' && before === false);
  }

  /** For an item that is newer than the bag: as it was before others edited it. */
  withoutOthers(item: Saber): Saber {
    const changes = (this.#byOthers.get(item.smid) ?? []).flatMap(({ fields }) => fields);
    // Only `Visibility` decides what is public.
    return withoutChanges(
      item,
      changes.filter(({ name }) => name !== 'is_public'),
    );
  }

  /** With this computer's edits that a lost disk took. A field that a neighbour has changed since stays. */
  redone(item: Saber, since = ''): Saber {
    return withEditsAfter(item, this.#own.get(item.smid) ?? [], Date.parse(since) || 0, 'is_public');
  }

  /** `version` with the later edits made again. Not where nobody else edited: going back is then about those edits. */
  keptIn({ item, seenAt }: Version, now: Saber): Saber | undefined {
    const later = (this.#own.get(now.smid) ?? []).filter(({ at, mark }) => at > Date.parse(seenAt) && !mark);
    const lastRestore = later.findLastIndex(({ command }) => command === 'backup restore');
    const stillHolds = (edit: Change): boolean => compareVersions(now, withEdit(now, now, edit)).length === 0;
    const edits = later.filter(
      ({ command, undoes, change }, at) =>
        command !== 'backup restore' && !undoes && (at > lastRestore || stillHolds(change)),
    );
    const edited = edits.reduce((each, { change }) => withEdit(each, now, change), item);
    const hasOthers =
      this.#byOthers.has(now.smid) ||
      lastRestore >= 0 ||
      compareVersions(now, { ...edited, is_public: now.is_public }).length > 0;
    return hasOthers && compareVersions(item, edited).length > 0 ? edited : undefined;
  }
}

/** The files that an edit names are those of `now`. */
function withEdit(item: Saber, now: Saber, edit: Change): Saber {
  const without = (...gone: (string | undefined)[]): ContentItem[] =>
    item.content.filter(({ hash_sum }) => !gone.includes(hash_sum));
  switch (edit.is) {
    case 'fields': {
      const names = namesIn(edit.after).filter((name) => name !== 'is_public');
      const old = valuesOf(item, names);
      const values = Object.fromEntries(
        names.map((name) => [name, replayed(old[name], edit.before[name], edit.after[name])]),
      );
      return withValues(item, values);
    }
    case 'caption': {
      const content = item.content.map((file) =>
        file.hash_sum === edit.file.hash_sum ? { ...file, caption: edit.after } : file,
      );
      return { ...item, content };
    }
    case 'attached': {
      const isAdded = ({ hash_sum }: ContentItem): boolean => hash_sum === edit.hash_sum;
      const added = item.content.some(isAdded) ? undefined : now.content.find(isAdded);
      return added ? { ...item, content: [...without(edit.replaced?.hash_sum), added] } : item;
    }
    case 'detached':
      return { ...item, content: without(...edit.files.map(({ hash_sum }) => hash_sum)) };
    default:
      return item;
  }
}

/** A list gets only what the edit added and removed, since it may have been made on the spoiled list. */
function replayed(old: Value | undefined, before: Value | undefined, after: Value = null): Value {
  if (!Array.isArray(after)) return after;
  const listOf = (value: Value | undefined): string[] => (Array.isArray(value) ? value : []);
  const kept = listOf(old).filter((each) => after.includes(each) || !listOf(before).includes(each));
  return [...new Set([...kept, ...after.filter((each) => !listOf(before).includes(each))])];
}
