/** Of what others did, the part that `status` must tell: what is grave, recent, and not put right yet. */
import { DAY_MS } from '../../domain/day.js';
import { recoverable } from '../../domain/failure.js';
import type { Saber, SaberId } from '../../domain/saber.js';
import { contentsOf } from '../../domain/versions.js';
import { catalogStatus, SABER_KINDS, unlessDamaged, withCatalog } from '../../engine/catalog/catalog.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import { damageOf, isExposure } from '../../engine/catalog/seen.js';
import { SHORT_LISTING, updateCatalog } from '../../engine/catalog/update.js';
import type { Connection } from '../../engine/connection.js';
import { itemsBroughtBack, readIfExists } from '../../engine/items.js';
import { recreatedItems } from '../../engine/send/recreate.js';
import { changesIn, readings, type SeenChange } from '../../store/seen-changes.js';
import { changesReadFile } from '../../store/small-files.js';
import { RESTORE_JOURNAL } from './recreate.js';

const MANY_ITEMS = 10;
const EXPOSURE_TOLD_MS = 7 * DAY_MS;
const MOST_READ_AFRESH = 50;

/** Many items that others deleted, emptied or overwrote at once. */
export type MassChange = Record<'deleted' | 'emptied' | 'overwritten', number>;

export interface Alarms {
  /** Zeros unless there was one lately. It counts for a day, and then until somebody has seen it in `bbx changes`. */
  massChange: MassChange;
  /** Private items that others made public. */
  exposed: SaberId[];
}

export function countOf({
  deleted,
  emptied,
  overwritten = 0,
}: Omit<MassChange, 'overwritten'> & Partial<MassChange>): number {
  return deleted + emptied + overwritten;
}

/** Only when there is something to tell, and `mayAsk`, does it ask the mucua whether that still holds. */
export async function readAlarms(connection: Connection, mayAsk: boolean): Promise<Alarms> {
  const { folders } = connection;
  const seenUntil = changesReadFile(folders).read()?.at ?? '';
  const ageOf = (at: string): number => Date.now() - Date.parse(at);
  const all = readings(folders);
  const large = all.filter(
    (each) => countOf(each) >= MANY_ITEMS && (each.at > seenUntil || ageOf(each.at) <= DAY_MS),
  );
  const damaged = large.flatMap((reading) => [...changesIn(reading)].filter(damageOf));
  const published = all
    .filter(({ exposed, at }) => exposed && ageOf(at) <= EXPOSURE_TOLD_MS)
    .flatMap((reading) => [...changesIn(reading)].filter(isExposure));

  const massChange = { deleted: 0, emptied: 0, overwritten: 0 };
  for (const part of ['deleted', 'emptied', 'overwritten'] as const)
    for (const reading of large) massChange[part] += reading[part] ?? 0;
  if (damaged.length + published.length === 0) return { massChange, exposed: [] };

  // A sync may have put them right. Only a full pass finds edits, and a long one is left to the night.
  const full = (catalogStatus(connection).midia?.count ?? 0) <= SHORT_LISTING;
  if (mayAsk && damaged.length > 0) await updateCatalog(connection, { full }).catch(recoverable);
  const now = inCatalog(connection, [...damaged, ...published]);
  const remade = massChange.deleted > 0 ? await remadeSmids(connection) : new Set<string>();
  for (const change of damaged) {
    const { smid } = change.item;
    const item = now.get(smid);
    const damage = damageOf(change);
    const isMended =
      damage === 'deleted' ? item || remade.has(smid) : item && !damageOf(restOf(change, item));
    if (damage && isMended) massChange[damage]--;
  }

  const ids = new Map(published.map(({ item }) => [item.smid, item]));
  const exposed = [...ids.values()].filter(({ smid }) => now.get(smid)?.is_public);
  if (!mayAsk || exposed.length > MOST_READ_AFRESH) return { massChange, exposed };
  const fresh = await Promise.all(exposed.map((id) => readIfExists(connection, id).catch(recoverable)));
  return {
    massChange,
    exposed: exposed.filter((_, at) => fresh[at] instanceof Error || fresh[at]?.is_public),
  };
}

/** The part of an edit that the item still shows. */
function restOf(change: SeenChange, item: Saber): SeenChange {
  const values = new Map(contentsOf(item).map(({ name, before }) => [name, before]));
  const fields = change.fields.filter(
    ({ name, after }) => String(values.get(name) ?? '') === String(after ?? ''),
  );
  return { ...change, fields };
}

function inCatalog(connection: Connection, changes: SeenChange[]): Map<string, Saber> {
  const wanted = new Set(changes.map(({ item }) => item.smid));
  const found = new Map<string, Saber>();
  for (const kind of SABER_KINDS)
    unlessDamaged(() =>
      withCatalog(connection, kind, (catalog) => {
        for (const item of catalog.itemsAmong(wanted)) found.set(item.smid, item);
      }),
    );
  return found;
}

/** The old smids of the items that a restore or an undo made again, through any profile. */
async function remadeSmids(connection: Connection): Promise<Set<string>> {
  return new Set(
    (await foldersOfAll(connection)).flatMap((folders) => [
      ...itemsBroughtBack({ ...connection, folders }).keys(),
      ...[...recreatedItems({ ...connection, folders }, RESTORE_JOURNAL)].flatMap(([smid, { isComplete }]) =>
        isComplete ? smid : [],
      ),
    ]),
  );
}
