import { Failure, isFailure, stopsBatch, toFailure } from '../../../domain/failure.js';
import { type ItemLabel, labelOf, type SentFile } from '../../../domain/import.js';
import type { HeldFile, Saber, SaberId } from '../../../domain/saber.js';
import type { Intent, SendIntent } from '../../../store/journal-state.js';
import type { Journal } from '../../../store/journal.js';
import { lookAtAll } from '../../catalog/index.js';
import type { Connection } from '../../core/connection.js';
import { deleteItem, detachFile, lookUp } from '../../core/items.js';
import { looseName, placeFiles } from '../placement.js';
import { adoptCreated, type Writer } from './recover.js';
import type { ImportRun } from './run.js';

/** No mucua is still working on a write this old. */
const WATCH_MS = 3_600_000;

/** Looks again for the writes that were given up. A late item is claimed, so that it is removed as empty. */
export async function findLateWrites(
  writer: Writer,
  journal: Journal,
  canResend: CanResend,
): Promise<Loss[]> {
  const losses: Loss[] = [];
  for (const intent of journal.state.abandoned) {
    const isOld = Math.abs(Date.now() - intent.at) > WATCH_MS;
    if (intent.is === 'send') losses.push(...(await removeLateDuplicate(writer, journal, intent, canResend)));
    const isFound = intent.is === 'create' && (await adoptCreated(writer, journal, intent));
    if (isFound || isOld) journal.write({ is: 'cleared', at: intent.at });
  }
  return losses;
}

async function removeLateDuplicate(
  { connection, holdings }: Writer,
  journal: Journal,
  intent: Intent & SendIntent,
  canResend: CanResend,
): Promise<Loss[]> {
  const { smid, file } = intent;
  const imported = journal.state.items.get(smid);
  const saber = imported && (await holdings.refresh(imported.label));
  if (!saber) return [];
  const first = placeFiles(saber.content, [file]).get(file);
  if (!first) return [];
  if (!imported.files.some(({ name }) => name === file.name)) {
    journal.write(intent, { is: 'sent' });
    holdings.take(saber, true);
  }
  const second = saber.content
    .slice(saber.content.indexOf(first) + 1)
    .find(({ name }) => name === first.name);
  if (!second?.hash_sum || !canResend(file)) return [];
  if (!file.url && second.hash_sum !== first.hash_sum && !(await holdings.sums.isSame(saber, second, file))) {
    return [];
  }

  // Where both copies have one sum, both go, and the file is sent once more.
  await detachFile(connection, saber, second);
  const mended = await holdings.refresh(saber);
  if (mended?.content.some(({ name }) => name === first.name)) {
    journal.write({ is: 'bound', smid, name: file.name, hash_sum: first.hash_sum });
    return [];
  }
  journal.write({ is: 'dropped', smid, name: file.name });
  return [{ smid, file, failure: new Failure('upload_not_kept', { path: file.path }) }];
}

/** Deletes the items that this import created and that hold nothing. Gives those that the mucua would not let go. */
export async function removeEmpties(writer: Writer, journal: Journal): Promise<ItemLabel[]> {
  const leftovers: ItemLabel[] = [];
  for (const { label, signature, files } of [...journal.state.items.values()]) {
    if (!signature || files.length > 0) continue;
    const saber = await lookUp(writer.connection, label);
    // If someone else has put a file in it, it is theirs now.
    if (saber?.content.length !== 0) {
      journal.write({ is: 'gone', smid: label.smid });
      continue;
    }
    try {
      await deleteOwn(writer.connection, journal, label);
      writer.holdings.forget(label.smid);
    } catch (error) {
      const failure = toFailure(error);
      if (stopsBatch(failure) && failure.kind !== 'not_allowed') throw failure;
      leftovers.push(label);
    }
  }
  return leftovers;
}

/** Deletes an item that this journal's import created. */
export async function deleteOwn(connection: Connection, journal: Journal, id: SaberId): Promise<void> {
  const { smid } = id;
  const wasDiscarded = journal.state.items.get(smid)?.isDiscarded;
  journal.write({ is: 'discard', smid });
  try {
    await deleteItem(connection, id);
  } catch (error) {
    if (!wasDiscarded && isFailure(error, 'not_allowed', 'not_offered', 'rejected')) {
      journal.write({ is: 'spared', smid });
    }
    throw error;
  }
  journal.write({ is: 'gone', smid });
}

/** A file that a journal called sent, and that is not on the mucua after all. */
export interface Loss {
  smid: string;
  file: SentFile;
  failure: Failure;
}

/** Whether this run still has the file and can send it again. Nothing is ever taken off the mucua otherwise. */
export type CanResend = (file: SentFile) => boolean;

/** Finds each file not yet seen on the mucua, and notes the sum that it has there. */
export async function checkStored(run: ImportRun, journal: Journal, canResend: CanResend): Promise<Loss[]> {
  const { items } = journal.state;
  const { sums } = run.holdings;
  const unchecked = (smid: string): SentFile[] =>
    items.get(smid)?.files.filter(({ hash_sum }) => hash_sum === undefined) ?? [];
  const losses: Loss[] = [];
  const unproven: { id: SaberId; file: SentFile; held: HeldFile }[] = [];
  const lose = (smid: string, file: SentFile, kind: 'upload_not_kept' | 'upload_damaged'): void => {
    journal.write({ is: 'dropped', smid, name: file.name });
    losses.push({ smid, file, failure: new Failure(kind, { path: file.path }) });
  };
  const bind = (smid: string, { name }: SentFile, { hash_sum }: HeldFile, isPresumed?: true): void =>
    journal.write({ is: 'bound', smid, name, hash_sum, isPresumed });

  await lookAtAll(run.connection, {
    ids: [...items.values()].map(({ label }) => label).filter(({ smid }) => unchecked(smid).length > 0),
    isCurrent: ({ smid, content }) => placeFiles(content, unchecked(smid)).size === unchecked(smid).length,
    onItem({ smid }, saber) {
      const placed = placeAll(saber, items.get(smid)?.files ?? []);
      for (const file of unchecked(smid)) {
        const held = placed.get(file);
        if (!saber || !held) lose(smid, file, 'upload_not_kept');
        else if (sums.proves(held, file.digests)) bind(smid, file, held);
        else unproven.push({ id: labelOf(saber), file, held });
      }
      if (saber) run.holdings.take(saber, true);
      else run.holdings.forget(smid);
    },
  });

  const sentNow = new Set(
    run.entries.flatMap(({ result, item, path }) => (result === 'uploaded' ? `${item?.smid} ${path}` : [])),
  );
  // Any one match above has made a mismatch suspect. Still, only the bytes themselves may condemn a file.
  for (const { id, file, held } of unproven) {
    const isSuspect = sums.contradicts(held, file.digests);
    if (isSuspect && !canResend(file)) continue;
    const isFresh = sentNow.has(`${id.smid} ${file.path}`);
    const isRenamed = !file.url && held.name !== null && looseName(held.name) !== looseName(file.name);
    if ((isSuspect || isRenamed) && (await sums.isSame(id, held, file)) === false) {
      // Other bytes may be someone's work rather than damage: under another name, days later, or in an artigo.
      const isDamage = isFresh && !isRenamed && id.kind === 'midia';
      if (isDamage) await detachFile(run.connection, id, held);
      lose(id.smid, file, isDamage ? 'upload_damaged' : 'upload_not_kept');
      await run.holdings.refresh(id);
    } else bind(id.smid, file, held, !isFresh || undefined);
  }
  return losses;
}

/** A file that the mucua accepted may also be known by its place alone, should the mucua rename files. */
export function placeAll(saber: Saber | undefined, files: SentFile[]): Map<SentFile, HeldFile> {
  const placed = placeFiles<HeldFile>(saber?.content ?? [], files);
  const taken = new Set(placed.values());
  for (const file of files) {
    const held = saber?.content[file.position];
    if (held && !placed.has(file) && !taken.has(held)) placed.set(file, held);
  }
  return placed;
}
