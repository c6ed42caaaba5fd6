/** Going back over somebody's bad edit must not take along what this computer did to the same item since. */
import { type Change, fieldsFromValues, namesIn, type Value, valuesOf } from '../../domain/history.js';
import { groupBy } from '../../domain/lists.js';
import type { ContentItem, Saber } from '../../domain/saber.js';
import { compareVersions } from '../../domain/versions.js';
import { foldersOfOthers, type OwnWrite, writesIn } from '../../engine/catalog/own-work.js';
import type { Connection } from '../../engine/connection.js';
import { listChanges } from '../history/changes.js';
import type { Version } from './bag-format.js';

export class OwnEdits {
  private constructor(
    /** By smid, oldest first. */
    private readonly writes: Map<string, OwnWrite[]>,
    private readonly editedByOthers: Set<string>,
  ) {}

  static async read(connection: Connection, asOf: string): Promise<OwnEdits> {
    const writes = writesIn([connection.folders, ...(await foldersOfOthers(connection))]);
    const changes = listChanges(connection, asOf).filter(({ kind }) => kind === 'edited');
    return new OwnEdits(
      groupBy(writes, ({ change }) => ('item' in change ? change.item.smid : '')),
      new Set(changes.map(({ item }) => item.smid)),
    );
  }

  /** `version` with the later edits made again. Not where nobody else edited: going back is then about those edits. */
  keptIn({ item, seenAt }: Version, now: Saber): Saber | undefined {
    const later = (this.writes.get(now.smid) ?? []).filter(
      ({ at, mark }) => at > Date.parse(seenAt) && !mark,
    );
    const lastRestore = later.findLastIndex(({ command }) => command === 'backup restore');
    const stillHolds = (edit: Change): boolean => compareVersions(now, withEdit(now, now, edit)).length === 0;
    const edits = later.filter(
      ({ command, undoes, change }, at) =>
        command !== 'backup restore' && !undoes && (at > lastRestore || stillHolds(change)),
    );
    const edited = edits.reduce((each, { change }) => withEdit(each, now, change), item);
    const hasOthers =
      this.editedByOthers.has(now.smid) ||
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
      return { ...item, ...fieldsFromValues(values), raw: { ...item.raw, ...values } };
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
