import { resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Directory } from '../../../domain/directory.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { webPageOf } from '../../../engine/web-page.js';
import { restoreBackup, type Restored } from '../../../features/backup/restore.js';
import { planRestore, type RestorePlan, type RestoreResult } from '../../../features/backup/restore-plan.js';
import { guardCell } from '../../../files/sheet/guard.js';
import { replaceFile } from '../../../files/whole-file.js';
import { explain, someOf } from '../../../present/explain.js';
import { safeLine } from '../../../present/safe.js';
import { replaceReport } from '../../../store/writings.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import { refsFrom } from '../../selection.js';
import type { RESTORE_OPTIONS } from './definitions.js';

const COLUMNS = ['result', 'title', 'old_ref', 'new_ref', 'old_link', 'new_link', 'reason'] as const;

type Restoration = Invocation<typeof RESTORE_OPTIONS>;
type Row = Record<(typeof COLUMNS)[number], string | null>;

export async function restore(invocation: Restoration): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const [folder = '', ...args] = invocation.args;
  const refs = args.length > 0 ? await refsFrom(invocation, args) : undefined;
  const connection = await invocation.connection();
  const plan = await planRestore(connection, { folder, refs, includeDeleted: options.includeDeleted });
  const { network, galaxias, count, publicCount, bytes, deleted, superseded, hiddenSince, outdated } = plan;

  const rowOf = ({ result, old, now, folder: path, failure }: RestoreResult, listed: Directory): Row => ({
    result,
    title: old?.title ?? path,
    old_ref: old?.ref ?? null,
    new_ref: now?.ref ?? null,
    old_link: old && network.server ? webPageOf(old, network, network.server, words.locale) : null,
    new_link: now ? webPageOf(now, listed, connection.site, words.locale) : null,
    reason: failure ? explain(failure, words).message : null,
  });
  const report = ({ results, places }: Restored): Promise<void> =>
    writeReport(
      invocation,
      results.map((result) => rowOf(result, places.listed)),
    );
  const print = (result: RestoreResult, { listed }: Restored['places']): Promise<void> =>
    printResult(invocation, result, rowOf(result, listed));

  // Written first too, so that a report that cannot be written stops nothing halfway.
  await report(plan);
  for (const result of plan.results)
    if (options.dryRun || result.result !== 'planned') await print(result, plan.places);
  if (deleted > 0) output.warn({ kind: 'backup_left_deleted', count: deleted });
  if (superseded > 0) output.warn({ kind: 'backup_superseded', count: superseded });
  if (hiddenSince > 0) output.warn({ kind: 'backup_hidden_since', count: hiddenSince });
  if (outdated.length > 0)
    output.warn({ kind: 'backup_outdated', count: outdated.length, names: someOf(outdated) });
  if (galaxias.length > 0)
    output.note(t('backup.new_galaxias', { names: someOf(galaxias.map(({ name }) => name)) }));

  if (plan.refills.size > 0) output.note(t('backup.refills', { count: plan.refills.size }));
  if (publicCount > 0) output.note(t('backup.will_be_public', { count: publicCount }));

  let restored: Restored = plan;
  const facts = { count, bytes, server: connection.site };
  if (options.dryRun) output.note(t('backup.would_restore', facts));
  else {
    if (count + galaxias.length > 0) await confirm(invocation, t('backup.ask_restore', facts));
    restored = await restoreBackup(connection, plan, {
      carrierTitle: t('backup.carrier'),
      onCarriersLeft: (left) =>
        output.warn({ kind: 'backup_carriers_left', names: someOf(left.map(({ smid }) => smid)) }),
      onResult: print,
      onEnd: report,
    });
  }

  const { results, places } = restored;
  summarise(invocation, results);
  await output.print({
    json: () => documentOf(invocation, plan, results, (each) => rowOf(each, places.listed)),
  });
  const failed = results.filter(({ failure }) => failure).length;
  if (failed === 0) return EXIT.done;
  return failed === results.length ? EXIT.failed : EXIT.partial;
}

function documentOf(
  { options }: Restoration,
  plan: RestorePlan,
  results: RestoreResult[],
  rowOf: (result: RestoreResult) => Row,
): object {
  return {
    dry_run: Boolean(options.dryRun),
    galaxias: plan.galaxias.map(({ name }) => name),
    public_count: plan.publicCount,
    left_deleted: plan.deleted,
    results: results.map((result) => ({
      ...rowOf(result),
      is_public: result.old?.is_public,
      kind: result.failure?.kind,
      missing_files: result.missingFiles,
      not_stored: result.notStored,
    })),
  };
}

async function printResult(
  { output, t }: Restoration,
  { result, old, now, failure }: RestoreResult,
  row: Row,
): Promise<void> {
  const title = safeLine(row.title ?? '');
  if (failure) output.failResult(failure, title);
  await output.result({
    pipe: () => [[result, row.old_ref, row.new_ref, row.old_link, row.new_link]],
    terminal() {
      if (result === 'restored')
        return [`${output.style.good('✓')} ${title}  ${safeLine(row.new_link ?? '')}`];
      if (result === 'kept') return [`= ${title}: ${t('backup.kept')}`];
      const remark = t(now ? 'backup.files_only' : old?.is_public ? 'saber.public' : 'saber.private');
      return result === 'planned' ? [`+ ${title} (${remark})`] : [];
    },
  });
}

function summarise({ options, output, t }: Restoration, results: RestoreResult[]): void {
  const count = (wanted: RestoreResult['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  const missing = results.flatMap(({ missingFiles }) => missingFiles);
  const notStored = new Set(results.flatMap((result) => result.notStored));
  if (missing.length > 0)
    output.warn({ kind: 'backup_missing_files', count: missing.length, names: someOf(missing) });
  if (notStored.size > 0) output.warn({ kind: 'backup_not_stored', names: someOf([...notStored]) });
  if (options.dryRun) return;
  const [restored, present, kept, failed] = (['restored', 'present', 'kept', 'failed'] as const).map(count);
  output.note(t('backup.restored', { restored, present, kept, failed }));
  const hasNewLinks = results.some(
    ({ result, old, now }) => result === 'restored' && old?.smid !== now?.smid,
  );
  if (hasNewLinks && !options.report) output.note(t('backup.new_links'));
}

async function writeReport({ options, host, store, output, words }: Restoration, rows: Row[]): Promise<void> {
  if (!options.report) return;
  const path = resolve(host.cwd, options.report);
  const cells = rows.map((row) => COLUMNS.map((column) => guardCell(safeLine(row[column] ?? ''))));
  const delimiter = words.locale === 'en-US' ? ',' : ';';
  const text = stringify([COLUMNS, ...cells], {
    bom: true,
    delimiter,
    record_delimiter: 'windows',
    quoted_match: /[,;]/,
  });
  const copy = await replaceReport(store.folders, path, async () => replaceFile(path, text));
  if (copy) output.warn({ kind: 'backup_report_copied', path, copy });
}
