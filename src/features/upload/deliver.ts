/** One entry's turn: compare, prepare, find its item, send. */
import { isFailure } from '../../domain/failure.js';
import { labelOf } from '../../domain/import.js';
import type { OnBytes } from '../../engine/batch.js';
import { freeName } from '../../engine/send/placement.js';
import { type Payload, sendFile } from '../../engine/send/send.js';
import type { StoredItem } from '../../engine/send/stored-files.js';
import type { Containers } from './containers.js';
import { describe, nameOf } from './describe.js';
import { conclude, type Entry, type ItemPlan, type Sendable } from './entry.js';
import { filePayload, payloadFor, sourceKeyOf } from './payload.js';
import type { LocalFile, MadeFile } from './prepare.js';
import type { ImportRun } from './run.js';

export interface Turn {
  run: ImportRun;
  containers: Containers;
  onBytes: OnBytes;
  /** Called once the entry needs the disk no more than its sending does. */
  onReady(): void;
}

export async function deliver(entry: Sendable, turn: Turn): Promise<Entry> {
  const { run, containers, onBytes } = turn;
  const { duplicates, preparer, plan } = run;
  conclude(entry, 'planned');
  const isComparedWhileSent = duplicates.isProbablyNew(entry);
  const isDuplicate = duplicates.skips(entry);
  // Its failure is met below, after the sending.
  isDuplicate.catch(() => undefined);
  if (!isComparedWhileSent && (await isDuplicate)) return afterSkip(entry, turn);

  const original = await preparer.originalOf(entry, plan.request);
  const file = original && (await fileToSend(run, entry, original));
  if (file?.digests) {
    duplicates.keepCopy(entry, { size: file.size, digests: file.digests, name: file.name });
    if (await duplicates.skips(entry)) return afterSkip(entry, turn);
  }
  const becomes = await describe(entry, plan.request);
  const payload = await payloadFor(run, entry, file, onBytes, isComparedWhileSent ? isDuplicate : undefined);
  const begun = containers.begunByWebCopy(entry, becomes);
  const webCopy = original && !begun ? await webCopyFor(run, entry, original, becomes) : undefined;
  turn.onReady();

  const item = await containers.for(entry, becomes, begun, webCopy);
  if (webCopy) await sendWebCopy(entry, webCopy, item, turn);
  // A lead that comes after its parts still goes before them.
  const isLateLead = entry.part && !entry.part.lead && item.content.length > 0 && !webCopy && !begun;
  try {
    await sendInto(run, item, { ...payload, isCover: isLateLead || undefined });
  } catch (error) {
    if (isComparedWhileSent && (await isDuplicate)) return entry;
    throw error;
  }
  return conclude(entry, 'uploaded', undefined, labelOf(item));
}

async function fileToSend(
  { preparer, plan }: ImportRun,
  entry: Sendable,
  file: LocalFile,
): Promise<LocalFile> {
  if (entry.text) return preparer.withBytes(file, await entry.text());
  if (!plan.request.stripsLocation || !(await preparer.hasPosition(file))) return file;
  entry.becomes = { ...(await describe(entry, plan.request)), hasGps: true };
  return preparer.withoutPosition(file, entry.path);
}

async function sendInto(run: ImportRun, { smid, ...item }: StoredItem, payload: Payload): Promise<void> {
  const current = run.stored.get(smid) ?? { smid, ...item };
  const others = run.journal.state.items.get(smid)?.files ?? [];
  try {
    await sendFile(run, current, {
      ...payload,
      name: freeName(payload.name, [...current.content, ...others]),
    });
  } catch (error) {
    if (isFailure(error, 'not_found')) run.stored.forget(smid);
    throw error;
  }
}

/** The original matters more, so it is sent even when ffmpeg cannot read it. */
async function webCopyFor(
  { preparer, plan, notices }: ImportRun,
  entry: Sendable,
  original: LocalFile,
  { type, isUnshown }: ItemPlan,
): Promise<MadeFile | undefined> {
  if (!plan.request.addsWebCopy || !isUnshown || entry.part?.lead) return undefined;
  return preparer.webCopyOf(original, type, entry.path).catch((error: unknown) => {
    if (!isFailure(error, 'no_web_copy')) throw error;
    return void notices.push({ is: 'no_web_copy', ...error.facts });
  });
}

async function sendWebCopy(entry: Sendable, webCopy: MadeFile, item: StoredItem, turn: Turn): Promise<void> {
  const { run, onBytes } = turn;
  if (await run.stored.findIn(item, webCopy)) return;
  const payload = await filePayload(run, entry.path, webCopy, onBytes);
  const isCover = entry.result === 'skipped' || (entry.part && item.content.length > 0) || undefined;
  await sendInto(run, item, { ...payload, webCopyOf: sourceKeyOf(entry), isCover });
}

/** What is still due for a file that the mucua holds: a warning, or the web copy that this import's item has lost. */
async function afterSkip(entry: Sendable, turn: Turn): Promise<Entry> {
  const { stored, duplicates, preparer, journal, plan, notices } = turn.run;
  const { origin, path } = entry;
  const item = entry.reason?.is === 'held' && stored.get(entry.item?.smid ?? '');
  if (!item || origin.url !== undefined) return entry;
  const original = { ...origin, name: nameOf(entry) };
  if (plan.request.stripsLocation) {
    entry.hasGps = await preparer.hasPosition(original);
    if (entry.hasGps && !duplicates.heldCopyOf(entry))
      notices.push({ is: 'held_with_position', path, smid: item.smid });
  }

  const files = journal.state.items.get(item.smid)?.files ?? [];
  const isOwn = files.some((file) => file.path === path);
  if (!plan.request.addsWebCopy || !isOwn || files.some((file) => file.path === path && file.webCopyOf))
    return entry;
  if (notices.some((notice) => notice.is === 'no_web_copy' && notice.path === path)) return entry;
  const webCopy = await webCopyFor(turn.run, entry, original, await describe(entry, plan.request));
  if (webCopy) await sendWebCopy(entry, webCopy, item, turn);
  return entry;
}
