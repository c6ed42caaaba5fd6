import { accessSync, constants, statSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { isWebAddress } from '../../domain/address.js';
import { codeOf, Failure } from '../../domain/failure.js';
import { refOf } from '../../domain/saber.js';
import { catalogRecords, catalogStatus } from '../../engine/catalog/catalog.js';
import type { Connection } from '../../engine/connection.js';
import { knownDirectory } from '../../engine/places.js';
import { webPageOf } from '../../engine/web-page.js';
import { readSheet, type SheetProblem } from '../../files/sheet/read.js';
import { fieldsRow, REPORT_COLUMNS, writeSheet, type WrittenRow } from '../../files/sheet/write.js';
import { replaceReport } from '../../store/writings.js';
import { givenFields, isOrderedPublic, outerMarks } from './describe.js';
import { type Entry, hasLocation, isPublic } from './entry.js';
import type { ImportPlan } from './plan.js';

/** Fails now rather than after hours of sending. Only an earlier report is replaced unasked. */
export async function checkReportPath(path: string, mayReplace: boolean): Promise<void> {
  let size: number;
  try {
    accessSync(dirname(path), constants.W_OK);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && !stats.isFile()) throw new Failure('not_a_file', { path });
    size = stats?.size ?? 0;
  } catch (error) {
    const code = codeOf(error);
    throw code ? new Failure('report_unwritable', { path, code }) : error;
  }
  if (size === 0 || mayReplace) return;
  const old = await readSheet(path).catch(() => undefined);
  if (!old?.columns.includes('result') || old.unknownColumns.length > 0) {
    throw new Failure('report_in_the_way', { path });
  }
}

/** A row for each file, which `upload --sheet` and `midia edit --sheet` both read. Gives where an edited one was kept. */
export async function writeReport(
  connection: Connection,
  { entries, request }: Pick<ImportPlan, 'entries' | 'request'>,
  path: string,
  reasonText: (entry: Entry) => string,
): Promise<string | undefined> {
  const { cwd, locale } = request;
  const stored = await storedFields(connection, entries);
  const directory = knownDirectory(connection);
  const fileCell = (entry: Entry): string => {
    if (!entry.path || isWebAddress(entry.path)) return entry.path;
    const below = relative(dirname(path), resolve(cwd, entry.path));
    return below.startsWith('..') ? resolve(cwd, entry.path) : below;
  };
  const rows = entries.filter(isWorthARow).map((entry): WrittenRow => {
    const { item, becomes, row, result } = entry;
    // Fed back, the row may be all that is left of a mark from outside the file.
    const isMarked = outerMarks(entry).length > 0 && !isOrderedPublic(entry);
    const described: WrittenRow =
      result === 'skipped' && item
        ? (stored.get(item.smid) ?? { title: item.title })
        : fieldsRow(becomes?.fields ?? givenFields(entry, request));
    // The catalogue may be older than what the mucua said during this import.
    const isShown = isPublic(entry) ?? (!isMarked && described.is_public !== 'false');
    return {
      ...described,
      // Fed back, a "true" would be older than a mark or a hiding made since.
      is_public: isShown ? '' : 'false',
      ...faultyCells(row?.problems ?? []),
      ...(item && {
        ref: refOf(item),
        smid: item.smid,
        link: webPageOf(item, directory, connection.site, locale),
      }),
      ...(!item && { fingerprint: '' }),
      file: fileCell(entry),
      result,
      reason: reasonText(entry),
      has_location: String(hasLocation(entry) ?? ''),
    };
  });
  return replaceReport(connection.store.folders, path, () =>
    writeSheet(path, rows, { columns: REPORT_COLUMNS, locale }),
  );
}

/** A faulty cell stays as typed, so that its row fails again until it is corrected. */
function faultyCells(problems: SheetProblem[]): WrittenRow {
  const cells: WrittenRow = {};
  for (const problem of problems) {
    if ('field' in problem) cells[problem.field] = problem.value;
    // Its cells have shifted, and the one that fell off may have said "private".
    else if (problem.kind === 'extra_cells') cells.is_public = '?';
  }
  return cells;
}

/** Fed back, a row would turn a hidden file into a named one, which is sent. */
function isWorthARow({ reason, row }: Entry): boolean {
  return row !== undefined || reason?.is !== 'odd' || ['empty', 'dangling'].includes(reason.oddity);
}

/** A skipped file's row describes the item that holds it. */
async function storedFields(
  connection: Connection,
  entries: readonly Entry[],
): Promise<Map<string | undefined, WrittenRow>> {
  const skipped = entries.flatMap(({ result, item }) => (result === 'skipped' && item ? [item] : []));
  const wanted = new Set(skipped.map(({ smid }) => smid));
  const rows = new Map<string | undefined, WrittenRow>();
  // A --quick import makes no catalogue.
  const status = catalogStatus(connection);
  for (const kind of new Set(skipped.map((item) => item.kind))) {
    if (!status[kind]?.isOwn) continue;
    for await (const saber of catalogRecords(connection, kind)) {
      if (wanted.has(saber.smid)) rows.set(saber.smid, fieldsRow(saber));
    }
  }
  for (const { result, item, becomes } of entries) {
    if (result === 'uploaded' && becomes && wanted.has(item?.smid ?? ''))
      rows.set(item?.smid, fieldsRow({ is_public: true, ...becomes.fields }));
  }
  return rows;
}
