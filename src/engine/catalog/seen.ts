/** Puts on record how a new catalogue differs from the old one, apart from what this computer did. */
import { type Saber, type SaberKind } from '../../domain/saber.js';
import { shortDigest } from '../../domain/sums.js';
import { compareVersions, contentsOf, type FieldChange, isEmpty, isOlder } from '../../domain/versions.js';
import { yieldToEventLoop } from '../../files/yield.js';
import { ignoreDiskErrors } from '../../store/json-file.js';
import { MOST_READING_BYTES, saveReading, type SeenChange } from '../../store/seen-changes.js';
import type { Connection } from '../connection.js';
import { Catalog, type CatalogEntry, memberOf } from './catalog.js';
import { knownElsewhere } from './elsewhere.js';
import { OwnWork } from './own-work.js';

/** New items have no old values, so they get a small share of the room. */
const MOST_ADDED = 5000;

type Row = Pick<CatalogEntry, 'position' | 'length'> & { sum: number };

export async function recordSeenChanges(
  connection: Connection,
  kind: SaberKind,
  old: Catalog,
): Promise<void> {
  const member = memberOf(connection);
  const now = Catalog.open(connection.folders, kind, member);
  if (!now) return;
  const reading = { member, deleted: 0, emptied: 0, overwritten: 0, exposed: 0, omitted: 0 };
  const lines: string[] = [];
  let [bytes, added] = [0, 0];
  let own: OwnWork | undefined;
  try {
    for await (const [known, after, isNewHere] of differingItems(connection, old, now)) {
      own ??= await OwnWork.read(connection);
      const before = known && own.withEdits(known, old.header.fullPassAt);
      const change =
        changeBetween(before, after, own) ?? (isNewHere ? changeBetween(undefined, after, own) : undefined);
      if (!change) continue;
      const damage = damageOf(change);
      if (damage) reading[damage]++;
      if (isExposure(change)) reading.exposed++;
      const line = JSON.stringify(change);
      const fits =
        change.kind === 'added'
          ? ++added <= MOST_ADDED
          : (bytes += line.length) <= MOST_READING_BYTES || isExposure(change);
      if (fits) lines.push(line);
      else reading.omitted++;
    }
  } finally {
    now.close();
  }
  const at = new Date().toISOString();
  if (lines.length > 0) ignoreDiskErrors(() => saveReading(connection.folders, { at, ...reading }, lines));
}

/** What the change took away. Filling a field in, or adding to it, takes nothing. */
export function damageOf({ kind, fields }: SeenChange): 'deleted' | 'emptied' | 'overwritten' | undefined {
  if (kind === 'deleted') return kind;
  if (fields.some(({ after }) => isEmpty(after))) return 'emptied';
  const isOverwritten = ({ name, before, after }: FieldChange): boolean =>
    name !== 'status' &&
    (typeof after === 'string' || Array.isArray(after)) &&
    [before ?? ''].flat().some((part) => part !== '' && !after.includes(String(part)));
  return fields.some(isOverwritten) ? 'overwritten' : undefined;
}

export function isExposure({ fields }: SeenChange): boolean {
  return fields.some(({ name, after }) => name === 'is_public' && after === true);
}

async function* differingItems(
  connection: Connection,
  old: Catalog,
  now: Catalog,
): AsyncGenerator<[before: Saber | undefined, after: Saber | undefined, isNewHere?: true]> {
  const [rows, arrived] = [new Map<string, Row>(), new Map<string, Row>()];
  for (const { summary, position, length } of old.entries())
    rows.set(summary.smid, { sum: summary.sum, position, length });
  // bbx wrote to it and did not see the result, or wrote to it during this reading.
  const isOurs = (smid: string): boolean =>
    Boolean(old.changes.get(smid)?.isStale) ||
    (now.changes.has(smid) &&
      JSON.stringify(now.changes.get(smid)) !== JSON.stringify(old.changes.get(smid)));
  const withoutThumbnail = (item: Saber): Promise<Saber> =>
    connection.client.saberes.withoutThumbnail(item).catch(() => item);

  for (const entry of now.entries()) {
    const { smid, sum, is_public } = entry.summary;
    const row = rows.get(smid);
    rows.delete(smid);
    if (row?.sum === sum || isOurs(smid)) continue;
    // The old catalogue may simply have missed it.
    if (!row && (!old.header.isComplete || (!is_public && !old.isOwn))) continue;
    await yieldToEventLoop();
    if (row) yield [await withoutThumbnail(old.itemAt(row)), await withoutThumbnail(now.itemAt(entry))];
    else arrived.set(smid, { sum, position: entry.position, length: entry.length });
  }
  // An item may have been spoiled before this catalogue ever saw it.
  const elsewhere = arrived.size > 0 ? await knownElsewhere(connection, now.kind, arrived) : undefined;
  for (const [smid, row] of arrived) {
    const [known, item] = [elsewhere?.get(smid), now.itemAt(row)];
    await yieldToEventLoop();
    yield known && !isOlder(item, known)
      ? [await withoutThumbnail(known), await withoutThumbnail(item), true]
      : [undefined, item];
  }
  for (const [smid, row] of rows) if (!isOurs(smid)) yield [old.itemAt(row), undefined];
}

function changeBetween(
  before: Saber | undefined,
  after: Saber | undefined,
  own: OwnWork,
): SeenChange | undefined {
  const item = after ?? before;
  let fields: FieldChange[] = [];
  if (before && after)
    fields = compareVersions(before, after).filter((field) => !own.explains(field, before, after));
  else if (before && !own.deleted(before)) fields = contentsOf(before);
  else if (after && own.made(after)) return undefined;
  if (!item || (before && fields.length === 0)) return undefined;
  const kind = !before ? 'added' : after ? 'edited' : 'deleted';
  const { galaxia_smid, mucua_smid, smid, title } = item;
  return {
    // The same if two runs find it at once.
    id: shortDigest(JSON.stringify([smid, kind, item.last_update, fields]), 10),
    kind,
    item: { kind: item.kind, galaxia_smid, mucua_smid, smid },
    title,
    isPrivate: before?.is_public === false || after?.is_public === false,
    fields,
  };
}
