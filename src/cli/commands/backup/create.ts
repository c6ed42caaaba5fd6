import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { limitReads } from '../../../engine/batch.js';
import { forTransfer } from '../../../engine/connection.js';
import { type BackupOutcome, createBackup, isPartial } from '../../../features/backup/create.js';
import type { MissingFile } from '../../../features/backup/create-plan.js';
import { safeName } from '../../../files/safe-name.js';
import { errorOf, explain, someOf } from '../../../present/explain.js';
import { shellWord } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { profilesLackingBackup, wordsForProfile } from '../../other-profiles.js';
import { agrees, canPrompt, confirm } from '../../prompt.js';
import { hasFilters, selectionFrom } from '../../selection.js';
import type { CREATE_OPTIONS } from './definitions.js';

type Creation = Invocation<typeof CREATE_OPTIONS>;

export async function create(invocation: Creation): Promise<ExitCode> {
  const { options, args, output, words, t } = invocation;
  if (args[0] !== undefined && options.allProfiles)
    throw new Failure('conflicting_options', { first: args[0], second: '--all-profiles' });
  const connection = await invocation.connection();
  limitReads(connection, options.limitRate);
  const selection = hasFilters(invocation)
    ? await selectionFrom(invocation, forTransfer(connection), { args: [], bothKinds: true })
    : undefined;
  const outcome = await createBackup(connection, {
    folder: args[0],
    queries: selection?.queries,
    prune: options.prune,
    dryRun: options.dryRun,
    readme: `${t('backup.readme')}\n`,
    confirmPrune: (lost, held) => {
      output.warn({ kind: 'backup_mass_prune', lost, held });
      return confirm(invocation, t('backup.ask_prune'));
    },
    // `--yes` does not answer this: a timer must never take a lost disk for deletions.
    async confirmLoss(danger) {
      if (options.yes || !canPrompt(invocation)) throw danger;
      output.say(explain(danger, words).message);
      if (!(await agrees(invocation, t('backup.ask_meant'), '--prune'))) throw danger;
    },
  });

  const { elsewhere, failed, limits, isWhole, isSaved = false, prunedVersions, ...counts } = outcome;
  warn(invocation, outcome);
  if (output.format === 'json') {
    await output.json({
      ...counts,
      dry_run: Boolean(options.dryRun),
      is_whole: isWhole,
      is_saved: isSaved,
      pruned_versions: prunedVersions,
      limits,
      not_held: elsewhere,
      failed: failed.map(({ kind, facts, ...gap }) => {
        const error = errorOf(new Failure(kind, facts), words);
        return {
          ...gap,
          kind,
          reason: error.message,
          error: { ...error, message: `${nameOf(gap)}: ${error.message}` },
        };
      }),
    });
  } else summarise(invocation, outcome);
  if (!options.allProfiles && !output.isQuiet)
    for (const name of profilesLackingBackup(invocation))
      if (invocation.settings.profiles[name]?.server !== connection.site) {
        const folder = shellWord(`${outcome.folder}-${safeName(name, '2')}`);
        const command = `${wordsForProfile(invocation, name).bbx} backup create ${folder}`;
        output.warn({ kind: 'backup_other_lacks', name, command });
      }
  return isPartial(outcome) ? EXIT.partial : EXIT.done;
}

function warn({ options, output }: Creation, { limits, elsewhere }: BackupOutcome): void {
  if (limits.includes('visitor')) output.warn({ kind: 'backup_visitor' });
  if (limits.includes('incomplete')) output.warn({ kind: 'backup_incomplete' });
  if (limits.includes('private_unlisted') && !output.isQuiet)
    output.warn({ kind: 'backup_private_unlisted' });
  else if (options.prune && limits.some((limit) => limit !== 'private_unlisted'))
    output.warn({ kind: 'backup_not_pruned' });
  // It is so every night, and cron mails whatever a quiet run prints.
  if (elsewhere.length > 0 && !output.isQuiet)
    output.warn({ kind: 'backup_not_held', count: elsewhere.length, names: someOf(elsewhere.map(nameOf)) });
}

function summarise({ options, output, t }: Creation, outcome: BackupOutcome): void {
  const { folder, items, added, updated, fetched, bytes, mended, lost, failed } = outcome;
  const pruned = { ...outcome.pruned, versions: outcome.prunedVersions };
  for (const gap of failed)
    output.failResult(new Failure(gap.kind, gap.facts), `${nameOf(gap)} (${gap.ref})`);
  const prunes = pruned.items + pruned.files + pruned.versions > 0;
  output.note(t('backup.items', { items, added, updated }));
  if (lost > 0) output.note(t('backup.lost', { count: lost }));
  if (options.dryRun) {
    if (prunes) output.note(t('backup.would_prune', pruned));
    return output.note(t('backup.would_fetch', { count: fetched }));
  }
  output.note(t('backup.fetched', { count: fetched, bytes }));
  if (mended > 0) output.warn({ kind: 'backup_mended', count: mended });
  if (prunes) output.note(t('backup.pruned', pruned));
  output.note(t(failed.length > 0 ? 'backup.partly' : 'backup.where', { folder }));
  if (outcome.isSaved) output.note(t('backup.saved'));
}

function nameOf({ file, title }: MissingFile): string {
  return file ?? title;
}
