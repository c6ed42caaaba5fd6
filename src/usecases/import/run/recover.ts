import { Failure, type FailureKind, isFailure, toFailure } from '../../../domain/failure.js';
import { labelOf } from '../../../domain/import.js';
import type { Saber } from '../../../domain/saber.js';
import { Backoff } from '../../../sdk/http/retry.js';
import { listAll, LISTING_PAGE_SIZE } from '../../../sdk/listing.js';
import type { CreateIntent, Intent, SendIntent } from '../../../store/journal-state.js';
import type { Journal } from '../../../store/journal.js';
import { type Connection, signalOf } from '../../core/connection.js';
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

/** Records the result of a journal's pending write, after watching for it. Gives the item if the write was done. */
export async function resolvePending(writer: Writer, journal: Journal): Promise<Saber | undefined> {
  const intent = journal.state.pending;
  if (!intent) return undefined;
  const done = await watch(writer.connection, intent, () =>
    (intent.is === 'create' ? adoptCreated : confirmSent)(writer, journal, intent),
  );
  if (!done) journal.write({ is: 'missed', mayLand: true });
  return done;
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
  intent: Intent,
): Promise<Saber | undefined> {
  if (intent.is !== 'create') return undefined;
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

async function confirmSent(writer: Writer, journal: Journal, intent: Intent): Promise<Saber | undefined> {
  if (intent.is !== 'send') return undefined;
  const imported = journal.state.items.get(intent.smid);
  const saber = imported && (await writer.holdings.refresh(imported.label));
  if (!saber || !(await hasLanded(writer, saber, intent))) return undefined;
  journal.write({ is: 'sent' });
  writer.holdings.take(saber, true);
  return saber;
}

async function hasLanded({ holdings }: Writer, saber: Saber, { file }: SendIntent): Promise<boolean> {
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

/** After a 500 or nonsense, whatever answered has most likely finished. */
const SHORT_GRACE_SECONDS = 2;
const ATTEMPTS = 3;

/** The link or a proxy got in the way: worth trying for as long as the user waits. */
const LOST: FailureKind[] = ['outcome_unknown', 'not_the_mucua'];
/** The mucua answered, but not with a result: it may be a refusal that never ends. */
const GARBLED: FailureKind[] = ['server_error', 'bad_reply', 'reply_too_big'];

/** Puts the intent on disk. Call it just before the mucua could act. */
export type Announce = (intent: CreateIntent | SendIntent) => void;

/**
 * Makes a write that cannot safely be repeated. `write` records its own success. After any other ending the
 * intent is either resolved here or left pending for the next run. Gives the item if a look found the write done.
 */
export async function writeOnce<T>(
  writer: Writer,
  journal: Journal,
  write: (announce: Announce) => Promise<T>,
): Promise<T | Saber> {
  const waitSeconds = waitSecondsOf(writer.connection);
  let deadline: number | undefined;
  const backoff = new Backoff(signalOf(writer.connection));
  for (let attempt = 1; ; attempt++) {
    const outcome = await attemptOnce(journal, write);
    if ('value' in outcome) return outcome.value;
    const { failure } = outcome;
    const isLost = LOST.includes(failure.kind);
    if (!isLost && !GARBLED.includes(failure.kind)) {
      const isUnknown = isFailure(failure, 'interrupted', 'internal', 'local_fault');
      if (journal.state.pending && !isUnknown) journal.write({ is: 'missed', mayLand: false });
      throw failure;
    }

    const { pending } = journal.state;
    if (pending) {
      const graceSeconds = failure.kind === 'outcome_unknown' ? pending.graceSeconds : SHORT_GRACE_SECONDS;
      journal.write({ is: 'lost', at: Date.now(), graceSeconds });
    }
    const unconfirmed = isFailure(failure, 'outcome_unknown')
      ? new Failure('write_unconfirmed', { code: failure.facts.code })
      : failure;
    deadline ??= performance.now() + waitSeconds * 1000;
    const found = await resolvePending(writer, journal);
    if (found) return found;

    const mayGoOn = isLost && performance.now() < deadline;
    // With no patience there was no grace either, so nothing is sent again.
    if (waitSeconds === 0 || (attempt >= ATTEMPTS && !mayGoOn)) throw unconfirmed;
    if (!pending) await backoff.pause(deadline);
  }
}

async function attemptOnce<T>(
  journal: Journal,
  write: (announce: Announce) => Promise<T>,
): Promise<{ value: T } | { failure: Failure }> {
  let isOver = false;
  const announce: Announce = (intent) => {
    // A reply may come before the body has been read to its end: that body must never be completed.
    if (isOver) throw new Failure('interrupted', {});
    const graceSeconds = graceSecondsFor(intent.is === 'send' ? intent.file.size : 0);
    journal.write({ ...intent, at: Date.now(), graceSeconds });
  };
  try {
    return { value: await write(announce) };
  } catch (error) {
    return { failure: toFailure(error) };
  } finally {
    isOver = true;
  }
}

const GRACE_SECONDS = 30;
/** A mucua hashes and commits a file before it shows, perhaps on an SD card. */
const SLOWEST_STORING_BYTES_PER_SECOND = 2_000_000;

export function graceSecondsFor(bytes: number): number {
  return GRACE_SECONDS + Math.round(bytes / SLOWEST_STORING_BYTES_PER_SECOND);
}

export function waitSecondsOf({ client }: Connection): number {
  return client.api.scope.waitSeconds ?? 0;
}

/** Looks until the write shows or its grace is over, but no longer than the user will wait. */
export async function watch<T>(
  connection: Connection,
  { at, graceSeconds }: { at: number; graceSeconds: number },
  look: () => Promise<T | undefined>,
): Promise<T | undefined> {
  const graceLeft = graceSeconds * 1000 - Math.max(0, Date.now() - at);
  const deadline = performance.now() + Math.min(graceLeft, waitSecondsOf(connection) * 1000);
  const backoff = new Backoff(signalOf(connection));
  for (let isFirst = true; ; isFirst = false) {
    // Only a look that begins after the deadline can say that the grace passed in vain.
    const left = deadline - performance.now();
    const seen = await look();
    if (seen || left <= 0) return seen;
    if (isFirst) connection.onEvent({ is: 'doubt', seconds: Math.ceil(left / 1000), mayResend: true });
    await backoff.pause(deadline);
  }
}
