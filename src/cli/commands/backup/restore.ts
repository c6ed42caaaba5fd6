import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { forTransfer, requireLogin } from '../../../engine/connection.js';
import { parseAsOf } from '../../../features/backup/as-of.js';
import { findEarlier } from '../../../features/backup/restore-earlier.js';
import { itemsToSpread, spreadAfter } from '../../../features/backup/restore-spread.js';
import { restoreBackup, type Restored } from '../../../features/backup/restore.js';
import { openSource } from '../../../features/backup/restore-choose.js';
import { planRestore, type RestorePlan } from '../../../features/backup/restore-plan.js';
import { rejoinNeighbours, type RejoinOptions } from '../../../features/backup/restore-rejoin.js';
import type { RestoreResult, Task } from '../../../features/backup/restore-task.js';
import { planSpread } from '../../../features/network/spread.js';
import { explain, someOf, TO_DO } from '../../../present/explain.js';
import { versionLines } from '../../../present/items/edit.js';
import { safeLine } from '../../../present/safe.js';
import { adviseSyncing } from '../../neighbours.js';
import { agrees, canPrompt, confirm } from '../../prompt.js';
import { refsFrom } from '../../selection.js';
import { firstFew } from '../items/many.js';
import { backupFolder } from './folder.js';
import {
  adviseDeleting,
  adviseAttaching,
  adviseOtherBags,
  adviseUploading,
  commandFor,
} from './restore-advice.js';
import { watchInput } from './restore-list.js';
import { type Restoration, type Row, rowOf, writeReport } from './restore-report.js';

export async function restore(invocation: Restoration): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const named = invocation.args.slice(invocation.args[0] === '-' ? 0 : 1);
  const hasList =
    named.length > 0
      ? () => false
      : await watchInput(invocation.host, () => output.warn({ kind: 'backup_no_list' }));
  const args = hasList() ? ['-'] : named;
  const refuseLateList = (): void => {
    if (args.length === 0 && hasList()) throw new Failure('backup_list_late', {});
  };
  const request = {
    folder: backupFolder(invocation),
    asOf: options.asOf === undefined ? undefined : parseAsOf(options.asOf),
    refs: args.length > 0 ? await refsFrom(invocation, args) : undefined,
    includeDeleted: options.includeDeleted,
    keepsVisibility: options.keepVisibility,
  };
  const connection = forTransfer(await invocation.connection(), { asMember: true });
  const source = await openSource(connection, request);
  await requireLogin(connection);
  const survey = await rejoinNeighbours(connection, source, rejoinOptions(invocation));
  const plan = await planRestore(connection, source, survey);
  const spread = await planSpread(connection, itemsToSpread(connection, plan));
  refuseLateList();

  const row = (result: RestoreResult, { listed }: Restored['places']): Row =>
    rowOf(result, { network: source.network, listed, site: connection.site }, words);
  const report = ({ results, places }: Restored): Promise<void> =>
    writeReport(
      invocation,
      results.map((result) => row(result, places)),
    );
  const print = (result: RestoreResult, places: Restored['places']): Promise<void> =>
    printResult(invocation, result, row(result, places));

  let restored: Restored = {
    results: plan.tasks,
    places: survey.places,
    notArrived: [],
    twinsRemoved: 0,
    twinsLeft: [],
  };
  // Written first too, so that a report that cannot be written stops nothing halfway.
  await report(restored);
  for (const task of plan.tasks)
    if (options.dryRun || task.result !== 'planned') await print(task, survey.places);
  const planned = plan.tasks.filter(({ result }) => result === 'planned');
  await showPlanned(invocation, planned);
  explainPlan(invocation, plan, planned);
  if (spread.profiles.length > 0) output.note(t('backup.will_sync', { names: spread.profiles.join(', ') }));
  let behind = spread.unreached;

  const files = planned.flatMap(({ now, files, refill, putBack }) =>
    now ? [...(refill?.files ?? []), ...(putBack?.toSend ?? [])] : (files ?? []),
  );
  const facts = {
    count: planned.length,
    bytes: files.reduce((sum, { size }) => sum + size, 0),
    server: connection.site,
  };
  if (options.dryRun) output.note(t('backup.would_restore', facts));
  else {
    const hasWork =
      planned.length + plan.galaxias.length + plan.elsewhere.length + spread.profiles.length > 0;
    if (hasWork || plan.tasks.some(({ twin }) => twin))
      await confirm(invocation, planned.length > 0 ? t('backup.ask_restore', facts) : t('backup.ask_go_on'));
    [restored, behind] = await spreadAfter(connection, spread, () =>
      restoreBackup(connection, plan, {
        carrierTitle: t('backup.carrier'),
        onCarriersLeft: (left) =>
          output.warn({
            kind: 'backup_carriers_left',
            names: someOf(
              left.map(({ smid }) => smid),
              TO_DO,
            ),
          }),
        onResult: print,
        onEnd: report,
      }),
    );
  }

  const { results, places } = restored;
  const failed = results.filter(({ failure }) => failure).length;
  const earlier = findEarlier(plan);
  const isRefused = earlier && planned.length + failed === 0 && !options.dryRun;
  if (!isRefused) summarise(invocation, restored);
  adviseOtherBags(invocation, restored.results);
  adviseDeleting(invocation, plan.returned);
  adviseUploading(invocation, restored.lostUploads ?? []);
  adviseAttaching(invocation, restored.lostAttachments ?? []);
  adviseSyncing(invocation, behind, spread.unsaved);
  await output.print({
    json: () => ({
      dry_run: Boolean(options.dryRun),
      galaxias: plan.galaxias.map(({ name }) => name),
      public_count: countPublic(planned),
      left_deleted: plan.deleted,
      returned: plan.returned.map(({ ref }) => ref),
      lost_uploads: (restored.lostUploads ?? []).map(({ id, files }) => ({
        id,
        paths: files.map(({ file }) => file.path),
      })),
      not_synced: [...behind, ...spread.unsaved],
      results: results.map((result) => ({
        ...row(result, places),
        is_public: result.isPublic,
        fields: result.changes,
        kind: result.failure?.kind,
        missing_files: result.missingFiles,
        not_stored: result.notStored,
      })),
    }),
  });
  refuseLateList();
  if (earlier) {
    const facts = { total: earlier.items.length, command: commandFor(invocation, source, earlier) };
    if (isRefused) throw new Failure('backup_needs_as_of', facts);
    output.warn({ kind: 'backup_edits_stay', ...facts });
  } else if (options.asOf === undefined && results.some(({ result }) => result === 'kept'))
    output.note(t('backup.try_as_of', { time: source.lastRunAt }));
  if (failed === 0) return EXIT.done;
  return failed === results.length ? EXIT.failed : EXIT.partial;
}

function rejoinOptions(invocation: Restoration): RejoinOptions {
  const { options, output, words, t } = invocation;
  return {
    force: options.force,
    dryRun: options.dryRun,
    onSurvey({ isDiskLost, isWiped, missing }) {
      if (isDiskLost || isWiped)
        output.note(t(isDiskLost ? 'backup.disk_lost' : 'backup.wiped', { missing }));
    },
    async offer({ rotas, keys }) {
      for (const { galaxia, name, uri } of rotas)
        output.note(t('backup.old_rota', { galaxia: galaxia.name, name, uri }));
      for (const { fingerprint, comment } of keys) output.note(t('backup.old_key', { fingerprint, comment }));
      return (
        Boolean(options.yes) ||
        (canPrompt(invocation) && (await agrees(invocation, t('backup.ask_links'), '--yes')))
      );
    },
    onWaiting: (key) => output.text(safeLine(key), { key }),
    onSyncFailed: (failure) =>
      output.warn({ kind: 'backup_not_synced', reason: explain(failure, words).message }),
  };
}

/** Each difference, before the question. A pipe's rows have no room for them, so there they go to standard error. */
async function showPlanned(invocation: Restoration, planned: Task[]): Promise<void> {
  const { output, words, t } = invocation;
  const titleOf = ({ old }: Task): string => safeLine(old?.title ?? '');
  for (const task of planned.filter(({ changes }) => changes.length > 0)) {
    const lines = versionLines(`~ ${titleOf(task)}`, task.changes, output.width, output.style, words);
    if (output.format === 'terminal') await output.lines(lines);
    else output.note(lines.join('\n'));
  }
  const line = (task: Task): string[] => [
    `+ ${titleOf(task)}: ${t(task.now ? 'backup.files_only' : task.isPublic ? 'saber.public' : 'saber.private')}`,
  ];
  const others = planned.filter(({ changes }) => changes.length === 0);
  await output.print({ terminal: () => firstFew(invocation, others, line) });
}

function countPublic(planned: Task[]): number {
  return planned.filter(({ now, isPublic }) => isPublic && !now?.is_public).length;
}

function explainPlan({ options, output, t }: Restoration, plan: RestorePlan, planned: Task[]): void {
  const { deleted, superseded, galaxias, elsewhere, tasks, survey } = plan;
  const counts = {
    'backup.puts_back': planned.filter(({ putBack }) => putBack).length,
    'backup.keeps_own': tasks.filter(({ keepsOwnEdits }) => keepsOwnEdits).length,
    'backup.refills': planned.filter(({ refill }) => refill).length,
    'backup.asks_neighbours': elsewhere.length,
    'backup.twins': tasks.filter(({ twin }) => twin).length,
    'backup.will_be_public': countPublic(planned),
    'backup.will_be_private': planned.filter(({ hidden }) => hidden === 'deleted').length,
  } as const;
  const hiddenSince = tasks.filter(({ hidden }) => hidden === 'since').length;
  if (deleted > 0) output.warn({ kind: 'backup_left_deleted', count: deleted });
  if (superseded > 0) output.warn({ kind: 'backup_superseded', count: superseded });
  if (hiddenSince > 0) output.warn({ kind: 'backup_hidden_since', count: hiddenSince });
  if (options.dryRun && survey.isUnsynced) output.warn({ kind: 'backup_would_sync' });
  if (galaxias.length > 0)
    output.note(t('backup.new_galaxias', { names: someOf(galaxias.map(({ name }) => name)) }));
  for (const [key, count] of Object.entries(counts))
    if (count > 0) output.note(t(key as keyof typeof counts, { count }));
}

/** Also with `--quiet`: only these rows say which link became which. */
async function printResult(
  { options, output, t }: Restoration,
  { result, failure }: RestoreResult,
  row: Row,
): Promise<void> {
  const title = safeLine(row.title ?? '');
  if (failure) output.failResult(failure, title);
  await output.print({
    pipe: () => [[result, row.old_ref, row.new_ref, row.old_link, row.new_link]],
    terminal() {
      if (result === 'restored')
        return [`${output.style.good('✓')} ${title}  ${safeLine(row.new_link ?? '')}`];
      return result === 'kept' && options.dryRun ? [`= ${title}: ${t('backup.kept')}`] : [];
    },
  });
}

function summarise(
  { options, output, t }: Restoration,
  { results, notArrived, twinsRemoved, twinsLeft }: Restored,
): void {
  const count = (wanted: RestoreResult['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  const missing = results.flatMap(({ missingFiles }) => missingFiles);
  const notStored = new Set(results.flatMap((result) => result.notStored));
  if (missing.length > 0)
    output.warn({ kind: 'backup_missing_files', count: missing.length, names: someOf(missing) });
  if (notStored.size > 0) output.warn({ kind: 'backup_not_stored', names: [...notStored].join(', ') });
  if (notArrived.length > 0)
    output.warn({
      kind: 'backup_not_arrived',
      count: notArrived.length,
      names: someOf(notArrived.map(({ title }) => title)),
    });
  if (twinsLeft.length > 0)
    output.warn({
      kind: 'backup_twins_left',
      names: someOf(
        twinsLeft.map(({ smid }) => smid),
        TO_DO,
      ),
    });
  const changed = results.flatMap(({ result, old }) => (result === 'kept' ? (old?.title ?? '') : []));
  if (changed.length > 0 && !options.dryRun) output.note(t('backup.kept_names', { names: someOf(changed) }));
  if (twinsRemoved > 0) output.note(t('backup.twins_removed', { count: twinsRemoved }));
  const [restored, present, kept, failed] = (['restored', 'present', 'kept', 'failed'] as const).map(count);
  if (!options.dryRun) output.note(t('backup.restored', { restored, present, kept, failed }));
  const hasNewLinks = results.some(
    ({ result, old, now }) => result === 'restored' && old?.smid !== now?.smid,
  );
  if (hasNewLinks && !options.report) output.note(t('backup.new_links'));
}
