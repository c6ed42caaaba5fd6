import { refOf } from '../../../domain/saber.js';
import { type Entry, hasLocation, isPublic } from '../../../features/upload/entry.js';
import { truncate } from '../../../present/columns.js';
import { safeLine } from '../../../present/safe.js';
import { entryMarks, entryReason, entryTitle } from '../../../present/upload/upload.js';
import type { Invocation } from '../../invocation.js';
import type { Listing } from '../../printer.js';

const ROWS_ON_A_TERMINAL = 200;

export async function printResults(
  { output, words }: Invocation,
  entries: readonly Entry[],
  head: object,
): Promise<void> {
  const json = (entry: Entry): object => ({
    path: entry.path,
    result: entry.result,
    smid: entry.item?.smid ?? null,
    title: entryTitle(entry) ?? null,
    reason: entryReason(entry, words) || null,
    ref: entry.item ? refOf(entry.item) : null,
    has_location: hasLocation(entry) ?? null,
    is_public: isPublic(entry) ?? null,
    row: entry.row?.number,
    type: entry.becomes?.type,
    fields: entry.result === 'planned' ? entry.becomes?.fields : undefined,
  });
  const { t } = words;
  const listing: Listing<Entry> = {
    arrange: (rows) => rows.slice(0, ROWS_ON_A_TERMINAL),
    columns: [
      { header: t('upload.column.file'), value: ({ path }) => path, flexible: true },
      { header: t('upload.column.result'), value: ({ result }) => t(`upload.result.${result}`) },
      { header: t('upload.column.marks'), value: (entry) => entryMarks(entry, words) },
      {
        header: t('upload.column.about'),
        value: (entry) => entryReason(entry, words) || (entryTitle(entry) ?? ''),
        flexible: true,
      },
    ],
    fields: (entry) => [
      entry.path,
      entry.result,
      entry.item?.smid,
      entryTitle(entry),
      entryReason(entry, words),
    ],
    json,
    empty: output.isTerminal ? t('upload.no_files') : undefined,
  };
  await output.list({ ...listing, rows: entries }, (results) => ({ ...head, results }));
  if (output.isTerminal && entries.length > ROWS_ON_A_TERMINAL)
    output.note(t('upload.more', { count: entries.length - ROWS_ON_A_TERMINAL }));
}

/** Tells each entry's result on standard error: a line a file for a terminal, and failures, once, for anyone. */
export function resultTeller(invocation: Invocation): (entry: Entry) => void {
  const { host, output, words, t } = invocation;
  const { good, bad, dim } = output.errorStyle;
  const told = new Set<string>();

  function complain(entry: Entry): void {
    const reason = entryReason(entry, words);
    const key = `${entry.path}\0${reason}`;
    if (output.format === 'json' || told.has(key)) return;
    told.add(key);
    const path = safeLine(entry.path);
    const text = entry.row || reason.includes(path) ? reason : `${path}: ${reason}`;
    output.say(`${bad(host.stderr.isTTY ? '✗' : t('output.error'))} ${text}`);
  }

  function announce({ path, item }: Entry): void {
    const room = (host.stderr.columns || 80) - (item?.smid.length ?? 0) - 5;
    output.note(`${good('✓')} ${truncate(path, room)}  ${dim(safeLine(item?.smid ?? ''))}`);
  }

  return (entry) => {
    if (entry.result === 'failed') complain(entry);
    else if (entry.result === 'uploaded' && host.stderr.isTTY) announce(entry);
  };
}
