/** After the sending: one look at what the mucua really kept. */
import { Failure } from '../../../domain/failure.js';
import { labelOf, type SentFile } from '../../../domain/import.js';
import type { HeldFile, Saber, SaberId } from '../../../domain/saber.js';
import type { Journal } from '../../../store/journal.js';
import { lookAtAll } from '../../catalog/index.js';
import { detachFile } from '../../core/items.js';
import { looseName, placeFiles } from '../placement.js';
import type { ImportRun } from './run.js';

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
