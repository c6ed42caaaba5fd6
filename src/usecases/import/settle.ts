/** Finding out what became of a write whose reply never came. */
import { labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { pause } from '../../sdk/http/retry.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Journal } from '../../store/journal.js';
import type { CreateIntent, Intent, SendIntent } from '../../store/journal-state.js';
import type { Connection } from '../connection.js';
import type { ImportOptions } from './entry.js';
import type { HeldItem, Holdings } from './holdings.js';
import { placeFiles } from './placement.js';

const FIRST_PAUSE_MS = 200;
const LONGEST_PAUSE_MS = 4000;
/** `created` names no time zone, so it places an item only within a day. */
const CREATED_SLACK_MS = 24 * 3_600_000;

/** What it takes to ask the mucua and to keep the answer. */
export interface Inquiry extends Pick<ImportOptions, 'onEvent'> {
  connection: Connection;
  holdings: Holdings;
  journals: Journal[];
}

export function waitSecondsOf({ client }: Connection): number {
  return client.api.scope.waitSeconds ?? 0;
}

/**
 * Records the result of a journal's pending write. It watches until the write shows or its grace is over,
 * but no longer than the user will wait. Gives the item if the write was done.
 */
export async function settle(inquiry: Inquiry, journal: Journal): Promise<Saber | undefined> {
  const intent = journal.state.pending;
  if (!intent) return undefined;
  const { connection, onEvent } = inquiry;
  const graceLeft = intent.graceSeconds * 1000 - Math.max(0, Date.now() - intent.at);
  const deadline = performance.now() + Math.min(graceLeft, waitSecondsOf(connection) * 1000);

  for (let delay = FIRST_PAUSE_MS; ; delay = Math.min(delay * 2, LONGEST_PAUSE_MS)) {
    // Only a look that begins after the deadline can say that the grace passed in vain.
    const left = deadline - performance.now();
    const done = await (intent.is === 'create' ? adoptCreated : confirmSent)(inquiry, journal, intent);
    if (done) return done;
    if (left <= 0) break;
    if (delay === FIRST_PAUSE_MS) onEvent?.({ is: 'doubt', seconds: Math.ceil(left / 1000) });
    await pause(
      Math.min(delay, Math.max(0, deadline - performance.now())),
      connection.client.api.scope.signal,
    );
  }
  journal.write({ is: 'missed', mayLand: true });
  return undefined;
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
  if (placeFiles(saber.content, [file]).size > 0) return true;
  // The mucua may have renamed it.
  for (const held of saber.content.slice(file.position)) {
    if (!holdings.remote.isTelling(held) && (await holdings.remote.isSame(saber, held, file))) return true;
  }
  return false;
}
