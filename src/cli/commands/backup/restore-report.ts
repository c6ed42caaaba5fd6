/** The old and the new link of each item, for a pipe, `--json` and `--report`. */
import { resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import type { Directory } from '../../../domain/directory.js';
import { webPageOf } from '../../../engine/web-page.js';
import type { Network } from '../../../features/backup/bag-network.js';
import type { RestoreResult } from '../../../features/backup/restore-task.js';
import { guardCell } from '../../../files/sheet/guard.js';
import { replaceFile } from '../../../files/whole-file.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';
import { replaceReport } from '../../../store/writings.js';
import type { Invocation } from '../../invocation.js';
import type { RESTORE_OPTIONS } from './definitions.js';

const COLUMNS = ['result', 'title', 'old_ref', 'new_ref', 'old_link', 'new_link', 'reason'] as const;

export type Restoration = Invocation<typeof RESTORE_OPTIONS>;
export type Row = Record<(typeof COLUMNS)[number], string | null>;

export function rowOf(
  { result, old, now, folder, failure }: RestoreResult,
  { network, listed, site }: { network: Network; listed: Directory; site: string },
  words: Words,
): Row {
  return {
    result,
    title: old?.title ?? folder,
    old_ref: old?.ref ?? null,
    new_ref: now?.ref ?? null,
    old_link: old && network.server ? webPageOf(old, network, network.server, words.locale) : null,
    new_link: now ? webPageOf(now, listed, site, words.locale) : null,
    reason: failure ? explain(failure, words).message : null,
  };
}

export async function writeReport(
  { options, host, store, output, words }: Restoration,
  rows: Row[],
): Promise<void> {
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
