/**
 * Writes to an item that exists. A doubt outlives its command: each try is on disk before it is sent, and stays there
 * until the mucua answers or the write shows. The next write to that item settles it first.
 */
import { recoverable, toFailure } from '../domain/failure.js';
import { changedFields, FIELDS, fieldText } from '../domain/fields.js';
import { fieldsFromValues, isInDoubt, namesIn, valuesOf } from '../domain/history.js';
import { labelOf } from '../domain/import.js';
import type { Fields, Saber, SaberId } from '../domain/saber.js';
import { type Doubt, Doubts } from '../store/doubts.js';
import type { Connection } from './connection.js';
import { comparableValues, differingParts } from './fingerprint.js';
import { asMember, readFresh, readIfExists } from './items.js';
import { withoutHistory } from './record.js';
import {
  graceLeft,
  graceSecondsFor,
  isPastWatching,
  watchFor,
  type Write,
  writeAndConfirm,
} from './write.js';

/** A proxy gives up after a minute, and the mucua may work on for as long again. */
const HIDING_WATCH_SECONDS = 120;

/** Call it just before sending, with the item as it was just read. */
export type AnnounceWrite = (
  current: Saber,
  does: Doubt['does'],
  changes?: { fields?: Fields; files?: boolean; graceSeconds?: number },
) => void;

export type ItemWrite<T> = Omit<Write<T>, 'send' | 'journal'> & { send(announce: AnnounceWrite): Promise<T> };

/** `writeAndConfirm` for a change to an item. What it leaves private is read back. Gives the item as it is now. */
export async function writeToItem(
  connection: Connection,
  id: SaberId,
  write: ItemWrite<Saber>,
): Promise<Saber> {
  await settleDoubts(connection, id);
  let hides = false;
  const item = await writeInDoubt(connection, {
    ...write,
    send: (announce) =>
      write.send((current, does, changes) => {
        hides ||= changes?.fields?.is_public === false;
        announce(current, does, changes);
      }),
  });
  return holdAsItIs(connection, item, hides);
}

/** `writeAndConfirm` that leaves on disk each try which may still land. */
export function writeInDoubt<T>(connection: Connection, write: ItemWrite<T>): Promise<T> {
  const lost: Doubt[] = [];
  return writeAndConfirm(connection, {
    ...write,
    send: () => inDoubt(connection, (announce) => write.send(announce), lost),
    async look(looking) {
      const seen = await write.look(looking);
      // Of several tries, only one need have landed.
      const landed = seen ? lost.pop() : undefined;
      if (landed) new Doubts(connection.folders).close(landed);
      return seen;
    },
  });
}

/** One try. Its doubt is closed unless it ends with no answer, and is then added to `lost`. */
export async function inDoubt<T>(
  { folders }: Connection,
  send: (announce: AnnounceWrite) => Promise<T>,
  lost: Doubt[] = [],
): Promise<T> {
  const doubts = new Doubts(folders);
  let doubt: Doubt | undefined;
  try {
    return await send((current, does, { fields = {}, files, graceSeconds = graceSecondsFor() } = {}) => {
      if (doubt) doubts.close(doubt);
      const parts = differingParts(current, { ...current, ...fields }).concat(files ? 'files' : []);
      const values = comparableValues(current);
      doubt = doubts.open({
        item: labelOf(current),
        at: Date.now(),
        graceSeconds,
        does,
        before: Object.fromEntries(parts.map((part) => [part, values[part] ?? ''])),
        carries: does === 'update' ? { ...fieldsIn(current), ...fields } : undefined,
      });
    });
  } catch (error) {
    if (doubt && isInDoubt(toFailure(error))) {
      doubts.save({ ...doubt, at: Date.now() });
      lost.push(doubt);
      doubt = undefined;
    }
    throw error;
  } finally {
    if (doubt) doubts.close(doubt);
  }
}

/** Writes the fields that differ. Gives the item as it is now, which shows whether the mucua stored them. */
export async function ensureFields(connection: Connection, id: SaberId, fields: Fields): Promise<Saber> {
  const isStored = (item: Saber): boolean => namesIn(changedFields(item, fields)).length === 0;
  const item = await writeInDoubt(connection, {
    async send(announce) {
      const current = await readFresh(connection, id);
      if (isStored(current)) return current;
      announce(current, 'update', { fields });
      return connection.client.saberes.update(current, fields);
    },
    look: (looking) => readFresh(looking, id).then((now) => isStored(now) && now),
    mayResend: true,
  });
  overtakeDoubts(connection, item);
  return item;
}

/** The actions in which every doubt has had its look. */
const swept = new WeakSet<object>();

/** Watches each doubt about the item for what is left of its grace. Once in an action, it also looks at all others. */
export async function settleDoubts(connection: Connection, id: SaberId): Promise<void> {
  const doubts = new Doubts(connection.folders);
  const { action } = connection;
  if (action && !swept.has(action)) {
    swept.add(action);
    await lookAtDoubts(connection, id);
  }
  const open = doubts.about(id);
  if (open.length === 0) return;
  const isWatched = ({ later }: Doubt): boolean => !later;
  const seconds = Math.max(0, ...open.filter(isWatched).map((doubt) => graceLeft(connection, doubt)));
  const look = async (): Promise<boolean> => !(await lookAt(connection, id)).some(isWatched);
  await watchFor(connection, look, seconds, true);
}

/** One look at each item that is in doubt. It waits for nothing. */
export async function lookAtDoubts(connection: Connection, except?: SaberId): Promise<void> {
  const items = new Map(new Doubts(connection.folders).all().map(({ item }) => [item.smid, item]));
  for (const item of items.values())
    if (item.smid !== except?.smid) await lookAt(connection, item).catch(recoverable);
}

/** For items that an edit may find to be as wanted already, and so not write to. Gives them as they are now. */
export async function settleAndHold(connection: Connection, items: Saber[]): Promise<Saber[]> {
  const doubted = new Set(new Doubts(connection.folders).all().map(({ item }) => item.smid));
  const settled: Saber[] = [];
  for (const item of items) {
    if (doubted.has(item.smid)) await settleDoubts(connection, item);
    const now = doubted.has(item.smid) && (await readIfExists(asMember(connection), item));
    settled.push(now ? await holdAsItIs(connection, now, false) : item);
  }
  return settled;
}

/** Closes the doubts that have landed or are too old, and mends what a late update took back. Gives those still open. */
async function lookAt(given: Connection, id: SaberId): Promise<Doubt[]> {
  const connection = withoutHistory(asMember(given));
  const doubts = new Doubts(connection.folders);
  const open = doubts.about(id);
  let item = await readIfExists(connection, id);
  let hasLanded = false;
  for (const doubt of open) {
    const takenBack = item ? takenBackBy(doubt, item) : {};
    const isLate = namesIn(takenBack).length > 0;
    if (item && isLate) {
      item = await ensureFields(connection, id, takenBack);
      connection.events.emit('aftermath', 'late_write_mended', item);
    }
    const shows = !doubt.later && item !== undefined && hasChanged(doubt, item);
    if (!item || isLate || (shows && !hasLanded) || isPastWatching(doubt)) doubts.close(doubt);
    // Another try of the same write explains the change.
    else if (shows) doubts.save({ ...doubt, later: fieldsIn(item) });
    hasLanded ||= shows;
  }
  return doubts.about(id);
}

function hasChanged({ before }: Doubt, item: Saber): boolean {
  const now = comparableValues(item);
  return Object.entries(before).some(([part, text]) => now[part] !== text);
}

/** The values of a later write that this update has replaced with its own. Mending never publishes. */
function takenBackBy({ carries, later }: Doubt, item: Saber): Fields {
  if (!carries || !later) return {};
  const names = namesIn(changedFields(item, later)).filter(
    (name) => fieldText(item, name) === fieldText(carries, name) && (name !== 'is_public' || item.is_public),
  );
  return Object.fromEntries(names.map((name) => [name, later[name]]));
}

/** From now on, an earlier write that lands must not change these fields. */
export function overtakeDoubts({ folders }: Connection, item: Saber): void {
  const doubts = new Doubts(folders);
  for (const doubt of doubts.about(item)) doubts.save({ ...doubt, later: fieldsIn(item) });
}

/** After a write. A private item is read back if it was just hidden, and watched while an earlier write could show it. */
async function holdAsItIs(given: Connection, item: Saber, wasHidden: boolean): Promise<Saber> {
  overtakeDoubts(given, item);
  if (item.is_public) return item;
  const connection = withoutHistory(given);
  const couldShow = ({ carries }: Doubt): boolean => carries?.is_public === true;
  const risks = new Doubts(connection.folders).about(item).filter(couldShow);
  if (risks.length > 0) {
    const left = Math.max(...risks.map(({ at }) => HIDING_WATCH_SECONDS - (Date.now() - at) / 1000));
    const seconds = Math.min(left, connection.choices.waitSeconds ?? left);
    const look = async (): Promise<boolean> => !(await lookAt(connection, item)).some(couldShow);
    if (!(await watchFor(connection, look, seconds, true)))
      connection.events.emit('aftermath', 'late_write_possible', item);
  }
  return wasHidden ? ensureFields(connection, item, { is_public: false }) : item;
}

function fieldsIn(item: Saber): Fields {
  return fieldsFromValues(
    valuesOf(
      item,
      FIELDS.map(({ name }) => name),
    ),
  );
}
