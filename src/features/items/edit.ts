import { Failure } from '../../domain/failure.js';
import { changedFields, type FieldName, FIELDS, fieldText, unstoredFields } from '../../domain/fields.js';
import { fieldsFromValues, namesIn, type Values, valuesOf } from '../../domain/history.js';
import { type ItemLabel, labelOf } from '../../domain/import.js';
import type { Fields, Saber, SaberId } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { ensureFields, writeToItem } from '../../engine/doubts.js';
import { judgeEdit } from '../../engine/gate/stored.js';
import { requirePublishable, type Secret, STAYS_PRIVATE, type Verdict } from '../../engine/gate/verdict.js';
import { readFresh } from '../../engine/items.js';
import { recordAction, recordWrite } from '../../engine/record.js';

/** What to do about the positions in an item's files. */
export interface LocationOptions {
  /** Publishes the files with them. */
  keepsLocation?: boolean;
  /** Replaces the files by cleaned copies. */
  stripsLocation?: boolean;
  /** Makes the first one the item's location. */
  usesGps?: boolean;
}

export interface EditOptions extends LocationOptions {
  asSeen?: boolean;
}

export interface Edited {
  item: Saber;
  /** Sent and stored. Both lists are empty when there was nothing to change. */
  changed: FieldName[];
  /** Sent, but the mucua ignored them and gave no error. */
  unstored: FieldName[];
  /** What was taken out of its files or its text. */
  cleaned?: readonly Secret[];
  /** Where the text is kept as it was written, when the mucua got less. */
  keptText?: string;
}

/**
 * Changes the given fields and keeps every other as the mucua has it now. With `asSeen` it fails as
 * `changed_meanwhile` if one of them is no longer as `item` has it.
 */
export async function editFields(
  given: Connection,
  item: Saber,
  asked: Fields,
  { asSeen = false, keepsLocation, stripsLocation, usesGps }: EditOptions = {},
): Promise<Edited> {
  if (asked.title?.trim() === '') throw new Failure('title_needed', {});
  const location = usesGps ? await (await import('./clean.js')).positionInFiles(given, item) : undefined;
  const wanted = location ? { ...asked, location } : asked;
  const judge = (): Promise<Verdict> =>
    judgeEdit(given, item, wanted, { keepsLocation: keepsLocation ?? location !== undefined });
  const write = (connection: Connection, verdict: Verdict): Promise<Edited> =>
    writeValues(connection, item, verdict, (current) => {
      const changes = changedFields(current, wanted);
      const differing = namesIn(changes).filter((name) => fieldText(current, name) !== fieldText(item, name));
      if (asSeen && differing.length > 0)
        throw new Failure('changed_meanwhile', { title: item.title, fields: columnsOf(differing) });
      return changes;
    });

  const verdict = stripsLocation ? undefined : await judge();
  // A note loses its comments unasked, as in an upload.
  const onlyNotes =
    verdict?.is === 'held' && verdict.whyPrivate.every((why) => why === 'comments' || why === 'front_matter');
  if (verdict && !onlyNotes) return write(given, verdict);
  const { cleanFiles } = await import('./clean.js');
  return recordAction(given, `${item.kind} edit`, async (connection) => {
    // Hiding does not wait for the files, and publishing does.
    const edited = wanted.is_public ? undefined : await write(connection, STAYS_PRIVATE);
    const cleaned = await cleanFiles(connection, item, { onlyNotes });
    if (edited) return { ...edited, item: await readFresh(connection, item), cleaned };
    return { ...(await write(connection, await judge())), cleaned };
  });
}

/** Writes what `valuesFor` makes of the item as it is just before, and records the values that this replaces. */
export function writeValues(
  given: Connection,
  id: SaberId,
  verdict: Verdict,
  valuesFor: (current: Saber) => Values,
): Promise<Edited> {
  const command = `${id.kind} edit`;
  const work = (within: Connection): Promise<Edited> =>
    recordWrite(within, command, async (connection, record) => {
      let sent: Fields = {};
      let before: Values = {};
      let item: ItemLabel | undefined;
      let wasInDoubt = false;
      const written = await writeToItem(connection, id, {
        // A PUT erases what it omits, so each try reads the item again.
        async send(announce) {
          const current = await readFresh(connection, id);
          const after = valuesFor(current);
          if (after.is_public && !current.is_public) requirePublishable(verdict, current);
          if (namesIn(after).length === 0) return current;
          [sent, before] = [fieldsFromValues(after), valuesOf(current, namesIn(after))];
          item = labelOf(current);
          record.announce({ is: 'fields', item, before, after });
          announce(current, 'update', { fields: sent });
          return put(connection, current, after);
        },
        async look(looking) {
          wasInDoubt = true;
          const now = await readFresh(looking, id);
          return namesIn(changedFields(now, sent)).length < namesIn(sent).length && now;
        },
        mayResend: true,
      });
      // Publishing may be a second call, which a lost reply cut off.
      const stored =
        wasInDoubt && sent.status && sent.status !== written.status
          ? await ensureFields(connection, id, { status: sent.status })
          : written;
      const differing = namesIn(changedFields(stored, fieldsFromValues(before)));
      if (item) record.amend({ is: 'fields', item, before, after: valuesOf(stored, differing) });
      const unstored = unstoredFields(sent, stored);
      return { item: stored, changed: namesIn(sent).filter((name) => !unstored.includes(name)), unstored };
    });
  return recordAction(given, command, work, {
    outcomesOf: ({ item, unstored }) =>
      unstored.length > 0 ? [{ subject: item.title, failure: notStored(unstored) }] : [],
  });
}

export function notStored(names: FieldName[]): Failure {
  return names.join() === 'status'
    ? new Failure('status_not_stored', {})
    : new Failure('fields_not_stored', { fields: columnsOf(names) });
}

function columnsOf(names: FieldName[]): string {
  return FIELDS.flatMap(({ name, column }) => (names.includes(name) ? column : [])).join(', ');
}

/** A field goes back to `null` by being left out. A mucua that keeps what is left out gets an empty value instead. */
async function put({ client }: Connection, current: Saber, values: Values): Promise<Saber> {
  const absent = namesIn(values).filter((name) => values[name] === null);
  // `update` would turn a missing description into an empty one.
  const omitted: string[] =
    current.raw.description === null && !('description' in values) ? [...absent, 'description'] : absent;
  const without = (fields: object): object =>
    Object.fromEntries(Object.entries(fields).filter(([name]) => !omitted.includes(name)));
  const bare = { ...without(current), raw: without(current.raw) } as Saber;
  const stored = await client.saberes.update(bare, without(values));
  const left = absent.filter((name) => name !== 'status' && fieldText(stored, name) !== '');
  if (left.length === 0) return stored;
  return client.saberes.update(
    stored,
    fieldsFromValues(Object.fromEntries(left.map((name) => [name, null]))),
  );
}
