/** Writes under a journal, and what happens after a lost reply: look for the write before sending it again. */
import { Failure } from '../../domain/failure.js';
import { FIELDS, fieldText, unstoredFields } from '../../domain/fields.js';
import { labelOf } from '../../domain/import.js';
import type { Fields, Saber } from '../../domain/saber.js';
import { listAll, LISTING_PAGE_SIZE } from '../../sdk/listing.js';
import type { Journal } from '../../store/journal.js';
import type { CreateIntent, ImportedItem, Intent, SendIntent } from '../../store/journal-state.js';
import type { Connection } from '../connection.js';
import { fieldsFingerprint } from '../fingerprint.js';
import type { Verdict } from '../gate/verdict.js';
import { graceLeft, graceSecondsFor, watchFor, writeAndConfirm } from '../write.js';
import { provenCopies } from './placement.js';
import type { StoredFiles, StoredItem } from './stored-files.js';

/** `created` names no time zone, so it places an item only within a day. */
const CREATED_SLACK_MS = 24 * 3_600_000;

/** What a journalled write needs: the mucua, what it is known to store, and the open journals. */
export interface Writer {
  connection: Connection;
  stored: StoredFiles;
  journals: Journal[];
}

/** A writer with the journal that its own writes go to. */
export type JournalWriter = Writer & { journal: Journal };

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
      replyLost: (graceSeconds) => journal.write({ is: 'lost', at: Date.now(), graceSeconds }),
      notSeen: (mayLand) => journal.write({ is: 'missed', mayLand }),
    },
  });
}

/** Records the result of the write that an earlier run left pending, after watching for what is left of its grace. */
export async function resolvePending(writer: Writer, journal: Journal): Promise<void> {
  const { connection } = writer;
  const { pending } = journal.state;
  if (!pending) return;
  const seconds = graceLeft(connection, pending);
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

/** Creates an empty item, and claims it. If a lost create lands late, `findLateWrites` removes the spare. */
export function createOnce(
  writer: Writer,
  journal: Journal,
  wanted: Omit<CreateIntent, 'is' | 'hasAllFields'>,
  verdict: Verdict,
  extra: object = {},
): Promise<Saber> {
  const intent =
    verdict.is === 'held' ? { ...wanted, fields: { ...wanted.fields, is_public: false } } : wanted;
  const { kind, place, fields, signature } = intent;
  return writeOnce(writer, journal, 0, async (announce) => {
    announce({ is: 'create', ...intent, hasAllFields: true });
    const saber = await writer.connection.client.saberes.create(kind, place, { ...extra, ...fields });
    claimItem(writer, journal, saber, { signature });
    return saber;
  });
}

/** Records an empty item as the place for this import's files. */
export function claimItem(
  { stored }: Writer,
  journal: Journal,
  saber: Saber,
  { signature, isAdopted, fingerprint = fieldsFingerprint(saber) }: Omit<ImportedItem, 'label' | 'files'>,
): StoredItem {
  journal.write({ is: 'item', item: labelOf(saber), signature, isAdopted, fingerprint });
  const imported = journal.state.items.get(saber.smid);
  if (imported) stored.useJournal(imported);
  return stored.remember(saber, true);
}

/** Adopts the empty item that a create seems to have made. Another computer on this account may have made it instead. */
export async function adoptCreated(
  writer: Writer,
  journal: Journal,
  intent: Intent & CreateIntent,
): Promise<Saber | undefined> {
  const { client } = writer.connection;
  const at = intent.at + (client.clockOffset ?? 0);
  const isOurs = (saber: Saber): boolean =>
    matchesIntent(saber, intent) &&
    isCreatedAround(saber, at) &&
    !writer.journals.some(({ state }) => state.items.has(saber.smid));

  const query = { kind: intent.kind, creator: intent.creator };
  const newest = await client.saberes.find({ ...query, perPage: LISTING_PAGE_SIZE });
  let found = newest.items.find(isOurs);
  // The mucua may ignore the order that was asked for.
  if (!found && newest.items.length < newest.item_count) {
    for await (const { items } of listAll(client, { ...query, keywords: intent.fields.title })) {
      found ??= items.find(isOurs);
    }
  }
  if (found) claimItem(writer, journal, found, { signature: intent.signature, isAdopted: true });
  return found;
}

/** `at` is by the mucua's clock. */
export function isCreatedAround({ created }: Saber, at: number): boolean {
  return !(Math.abs(Date.parse(created ?? '') - at) > CREATED_SLACK_MS);
}

function matchesIntent(
  saber: Saber,
  { place, creator, fields, hasAllFields, lookalikes }: CreateIntent,
): boolean {
  return (
    saber.content.length === 0 &&
    saber.galaxia_smid === place.galaxia_smid &&
    saber.mucua_smid === place.mucua_smid &&
    (!creator || (saber.creator ?? creator).toLowerCase() === creator.toLowerCase()) &&
    (hasAllFields
      ? hasOnlyFields(saber, fields)
      : unstoredFields({ description: '', ...fields }, saber).length === 0) &&
    !lookalikes.includes(saber.smid)
  );
}

/** Whether a create with these fields would give this record. A mucua leaves out the fields that it does not know. */
export function hasOnlyFields(saber: Saber, fields: Fields): boolean {
  const sent: Fields = { is_public: true, status: 'draft', ...fields };
  return (
    unstoredFields(sent, saber).every((name) => name !== 'title' && !(name in saber.raw)) &&
    FIELDS.every(({ name }) => name === 'type' || sent[name] !== undefined || fieldText(saber, name) === '')
  );
}

async function confirmSent(writer: Writer, journal: Journal, intent: SendIntent): Promise<Saber | undefined> {
  const imported = journal.state.items.get(intent.smid);
  const saber = imported && (await writer.stored.refresh(imported.label));
  if (
    !saber ||
    (await provenCopies(writer.stored.checksums, saber, intent.file, imported.files)).length === 0
  )
    return undefined;
  journal.write({ is: 'sent' });
  writer.stored.remember(saber, true);
  return saber;
}
