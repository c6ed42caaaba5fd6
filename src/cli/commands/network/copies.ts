import type { CensusSummary } from '../../../domain/census.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { type CountedFile, takeCensus } from '../../../features/network/copies.js';
import { errorOf } from '../../../present/explain.js';
import { censusLines, countText, holdersText } from '../../../present/network/census.js';
import type { Invocation } from '../../invocation.js';
import { printJsonList } from '../../json-list.js';
import { tabSeparated } from '../../output.js';
import { hasFilters, selectionFrom } from '../../selection.js';
import type { COPIES_OPTIONS } from './definitions.js';

const MOST_FAILURES_SHOWN = 5;

type Row = Omit<CountedFile, 'item'> & Pick<CountedFile['item'], 'ref' | 'title' | 'smid'>;

export async function copies(invocation: Invocation<typeof COPIES_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, host, words, t } = invocation;
  const connection = await invocation.connection();
  const isNarrowed = args.length > 0 || hasFilters(invocation);
  const isStreamed = !output.mode.json && !output.isTerminal;
  const rows: Row[] = [];
  const census = await takeCensus(connection, {
    selection: isNarrowed ? await selectionFrom(invocation, connection, { bothKinds: true }) : undefined,
    fewerThan: options.fewerThan,
    onlyHere: options.onlyHere,
    onFiles(files) {
      const fresh = files.map(({ item: { ref, title, smid }, ...file }) => ({ ...file, ref, title, smid }));
      return isStreamed ? output.lines(fresh.map(fieldsOf).map(tabSeparated)) : rows.push(...fresh);
    },
  });
  const { summary, failures, isComplete } = census;

  if (output.mode.json) {
    await printJsonList(output, ['items', rows], jsonOf, {
      summary: censusJson(summary),
      failures: failures.map(({ ref, failure }) => ({ ref, error: errorOf(failure, words) })),
    });
  } else {
    if (output.isTerminal && summary.files > 0) await showTable(invocation, rows);
    if (output.isTerminal || host.stderr.isTTY)
      output.note([...censusLines(summary, words), t('copies.fresh')].join('\n'));
    for (const { failure } of failures.slice(0, MOST_FAILURES_SHOWN)) output.fail(failure);
  }
  if (summary.unknown > 0) output.warn(t('monitor.concern.uncounted', { count: summary.unknown }));
  if (census.asVisitor) output.warn(t('copies.visitor'));
  if (!isComplete) output.warn(t('search.incomplete'));
  if (census.hasFailed && failures[0]) return failures[0].failure.exitCode;
  return failures.length > 0 || !isComplete ? EXIT.partial : EXIT.done;
}

async function showTable({ output, words, t }: Invocation, rows: Row[]): Promise<void> {
  await output.list({
    // The rarest come last, beside the summary, where a long table leaves the reader.
    rows: rows.toSorted((first, second) => rankOf(second) - rankOf(first)),
    columns: [
      { header: t('field.title'), value: ({ title }) => title, flexible: true },
      { header: t('copies.copies'), value: (row) => countText(row, words), alignRight: true },
      { header: t('copies.holders'), value: (row) => holdersText(row, words), flexible: true },
      { header: t('item.whereis.file'), value: ({ file }) => file ?? '', flexible: true, dim: true },
      { header: t('field.smid'), value: ({ smid }) => smid, optional: true, dim: true },
    ],
    fields: fieldsOf,
    empty: t('copies.none_rare'),
  });
}

function rankOf({ kept, copies: count }: Row): number {
  return kept === 'git' ? Number.MAX_SAFE_INTEGER : (count ?? -1);
}

function fieldsOf({ ref, title, file, copies: count, kept, here, holders }: Row): (string | number | null)[] {
  return [ref, title, file, count ?? kept, here ? 'here' : 'remote', holders.join(', ')];
}

function jsonOf({ ref, title, file, copies: count, here, holders, untrusted, kept }: Row): object {
  return { ref, title, file, copies: count, here, holders, untrusted, kept };
}

export function censusJson({
  files,
  none,
  one,
  two,
  more,
  inGit,
  unknown,
  singleHolders,
}: CensusSummary): object {
  return { files, none, one, two, more, in_git: inGit, unknown, single_holders: singleHolders };
}
