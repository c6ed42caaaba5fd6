/** Finding out what became of a write whose reply never came. */
import { Failure } from '../../../domain/failure.js';
import { labelOf } from '../../../domain/import.js';
import type { Saber } from '../../../domain/saber.js';
import { listAll, LISTING_PAGE_SIZE } from '../../../sdk/listing.js';
import type { CreateIntent, Intent, SendIntent } from '../../../store/journal-state.js';
import type { Journal } from '../../../store/journal.js';
import type { Connection } from '../../core/connection.js';
import { graceSecondsFor, waitSecondsOf, watchFor, writeAndConfirm } from '../../core/writes.js';
import type { HeldItem, Holdings } from '../holdings.js';
import { placeFiles } from '../placement.js';

/** `created` names no time zone, so it places an item only within a day. */
const CREATED_SLACK_MS = 24 * 3_600_000;

/** What it takes to ask the mucua and to keep the answer. */
export interface Writer {
  connection: Connection;
  holdings: Holdings;
  journals: Journal[];
}

/** Puts the intent on disk. Call it just before the mucua could act. */
export type Announce = (intent: CreateIntent | SendIntent) => void;

/**
 * `writeAndConfirm` under a journal. `send` records its own success; after any other ending the intent is either
 * resolved here or left pending for the next run. Gives the item if a look found the write done.
 */
export function writeOnce<T>(
  writer: Writer,
  journal: Journal,
  size: number,
  send: (announce: Announce) => Promise<T>,
): Promise<T | Saber> {
  return writeAndConfirm<T | Saber>(writer.connection, {
    send() {
      let isOver = false;
      return send((intent) => {
        // A reply may come before the body has been read to its end: that body must never be completed.
        if (isOver) throw new Failure('interrupted', {});
        journal.write({ ...intent, at: Date.now(), graceSeconds: graceSecondsFor(size) });
      }).finally(() => (isOver = true));
    },
    look: () => lookForPending(writer, journal),
    mayResend: true,
    size,
    journal: {
      isPending: () => journal.state.pending !== undefined,
      lost: (graceSeconds) => journal.write({ is: 'lost', at: Date.now(), graceSeconds }),
      missed: (mayLand) => journal.write({ is: 'missed', mayLand }),
    },
  });
}

/** Records the result of the write that an earlier run left pending, after watching for what is left of its grace. */
export async function resolvePending(writer: Writer, journal: Journal): Promise<void> {
  const { connection } = writer;
  const { pending } = journal.state;
  if (!pending) return;
  const graceLeft = pending.graceSeconds - Math.max(0, Date.now() - pending.at) / 1000;
  const seconds = Math.min(graceLeft, waitSecondsOf(connection));
  const done = await watchFor(connection, () => lookForPending(writer, journal), seconds, true);
  if (!done) journal.write({ is: 'missed', mayLand: true });
}

async function lookForPending(writer: Writer, journal: Journal): Promise<Saber | undefined> {
  const intent = journal.state.pending;
  return (
    intent &&
    (intent.is === 'create' ? adoptCreated(writer, journal, intent) : confirmSent(writer, journal, intent))
  );
}

/** Records a new, empty item as this import's own. */
export function claim({ holdings }: Writer, journal: Journal, saber: Saber, signature: string): HeldItem {
  journal.write({ is: 'item', item: labelOf(saber), signature });
  const imported = journal.state.items.get(saber.smid);
  if (imported) holdings.follow(imported);
  return holdings.take(saber, true);
}

/** Claims the empty item that a create made, if it made one. No other empty item is ever touched. */
export async function adoptCreated(
  writer: Writer,
  journal: Journal,
  intent: Intent & CreateIntent,
): Promise<Saber | undefined> {
  const { client } = writer.connection;
  const at = intent.at + (client.clockOffset ?? 0);
  const isIt = (saber: Saber): boolean =>
    answers(saber, intent) &&
    !(Math.abs(Date.parse(saber.created ?? '') - at) > CREATED_SLACK_MS) &&
    !writer.journals.some(({ state }) => state.items.has(saber.smid));

  const query = { kind: intent.kind, creator: intent.creator };
  const newest = await client.saberes.find({ ...query, perPage: LISTING_PAGE_SIZE });
  let found = newest.items.find(isIt);
  // The mucua may ignore the order that was asked for.
  if (!found && newest.items.length < newest.item_count) {
    for await (const { items } of listAll(client, { ...query, keywords: intent.fields.title })) {
      found ??= items.find(isIt);
    }
  }
  if (found) claim(writer, journal, found, intent.signature);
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

async function confirmSent(writer: Writer, journal: Journal, intent: SendIntent): Promise<Saber | undefined> {
  const imported = journal.state.items.get(intent.smid);
  const saber = imported && (await writer.holdings.refresh(imported.label));
  if (!saber || !(await hasLanded(writer, saber, intent))) return undefined;
  journal.write({ is: 'sent' });
  writer.holdings.take(saber, true);
  return saber;
}

async function hasLanded({ holdings }: Writer, saber: Saber, { file }: SendIntent): Promise<boolean> {
  const placed = placeFiles(saber.content, [file]).get(file);
  // A name that is merely alike may be a sibling's, which landed late; the same name, the file being replaced.
  const isNamed = placed?.name === file.name && !file.isReplacement;
  if (placed && (file.url || isNamed || holdings.sums.proves(placed, file.digests))) return true;
  // The mucua may have renamed it.
  for (const held of saber.content.slice(file.position)) {
    if (!holdings.sums.isTelling(held) && (await holdings.sums.isSame(saber, held, file))) return true;
  }
  return false;
}
