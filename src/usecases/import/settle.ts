/** Finding out what became of a write whose reply never came. */
import { labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Journal } from '../../store/journal.js';
import type { CreateIntent, Intent, SendIntent } from '../../store/journal-state.js';
import type { Connection } from '../connection.js';
import type { ImportOptions } from './entry.js';
import { watch } from './grace.js';
import type { HeldItem, Holdings } from './holdings.js';
import { placeFiles } from './placement.js';

/** `created` names no time zone, so it places an item only within a day. */
const CREATED_SLACK_MS = 24 * 3_600_000;

/** What it takes to ask the mucua and to keep the answer. */
export interface Inquiry extends Pick<ImportOptions, 'onEvent'> {
  connection: Connection;
  holdings: Holdings;
  journals: Journal[];
}

/** Records the result of a journal's pending write, after watching for it. Gives the item if the write was done. */
export async function settle(inquiry: Inquiry, journal: Journal): Promise<Saber | undefined> {
  const intent = journal.state.pending;
  if (!intent) return undefined;
  const done = await watch(
    inquiry.connection,
    intent,
    () => (intent.is === 'create' ? adoptCreated : confirmSent)(inquiry, journal, intent),
    (seconds) => inquiry.onEvent?.({ is: 'doubt', seconds }),
  );
  if (!done) journal.write({ is: 'missed', mayLand: true });
  return done;
}

/** Records a new, empty item as this import's own. */
export function claim({ holdings }: Inquiry, journal: Journal, saber: Saber, signature: string): HeldItem {
  journal.write({ is: 'item', item: labelOf(saber), signature });
  const imported = journal.state.items.get(saber.smid);
  if (imported) holdings.follow(imported);
  return holdings.take(saber, true);
}

/** Claims the empty item that a create made, if it made one. No other empty item is ever touched. */
export async function adoptCreated(
  inquiry: Inquiry,
  journal: Journal,
  intent: Intent,
): Promise<Saber | undefined> {
  if (intent.is !== 'create') return undefined;
  const { client } = inquiry.connection;
  const at = intent.at + (client.clockOffset ?? 0);
  const isIt = (saber: Saber): boolean =>
    answers(saber, intent) &&
    !(Math.abs(Date.parse(saber.created ?? '') - at) > CREATED_SLACK_MS) &&
    !inquiry.journals.some(({ state }) => state.items.has(saber.smid));

  const query = { kind: intent.kind, creator: intent.creator };
  const newest = await client.saberes.find({ ...query, perPage: LISTING_PAGE_SIZE });
  let found = newest.items.find(isIt);
  // The mucua may ignore the order that was asked for.
  if (!found && newest.items.length < newest.item_count) {
    for await (const { items } of listAll(client, { ...query, keywords: intent.fields.title })) {
      found ??= items.find(isIt);
    }
  }
  if (found) claim(inquiry, journal, found, intent.signature);
  return found;
}

function answers(saber: Saber, { place, creator, fields, lookalikes }: CreateIntent): boolean {
  return (
    saber.content.length === 0 &&
    saber.galaxia_smid === place.galaxia_smid &&
    saber.mucua_smid === place.mucua_smid &&
    (!creator || (saber.creator ?? creator).toLowerCase() === creator.toLowerCase()) &&
    saber.title.trim() === fields.title.trim() &&
    saber.description.trim() === (fields.description ?? '').trim() &&
    (saber.kind === 'artigo' || saber.type === fields.type) &&
    !lookalikes.includes(saber.smid)
  );
}

async function confirmSent(inquiry: Inquiry, journal: Journal, intent: Intent): Promise<Saber | undefined> {
  if (intent.is !== 'send') return undefined;
  const imported = journal.state.items.get(intent.smid);
  const saber = imported && (await inquiry.holdings.refresh(imported.label));
  if (!saber || !(await hasLanded(inquiry, saber, intent))) return undefined;
  journal.write({ is: 'sent' });
  inquiry.holdings.take(saber, true);
  return saber;
}

async function hasLanded({ holdings }: Inquiry, saber: Saber, { file }: SendIntent): Promise<boolean> {
  const placed = placeFiles(saber.content, [file]).get(file);
  // A name that is merely alike may be a sibling's, which landed late.
  if (placed && (file.url || placed.name === file.name || holdings.remote.proves(placed, file.digests)))
    return true;
  // The mucua may have renamed it.
  for (const held of saber.content.slice(file.position)) {
    if (!holdings.remote.isTelling(held) && (await holdings.remote.isSame(saber, held, file))) return true;
  }
  return false;
}
