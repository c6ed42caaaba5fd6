import type { CensusSummary } from '../../../domain/census.js';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { type CountedFile, takeCensus } from '../../../features/network/copies.js';
import { errorOf } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { censusLines, countText, holdersText } from '../../../present/network/copies.js';
import type { Invocation } from '../../invocation.js';
import type { Listing, PipeRow } from '../../printer.js';
import { hasFilters, selectionFrom } from '../../selection.js';
import type { COPIES_OPTIONS } from './definitions.js';

type Row = Omit<CountedFile, 'item'> & Pick<CountedFile['item'], 'ref' | 'title' | 'smid'>;

export async function copies(invocation: Invocation<typeof COPIES_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, host, words, t } = invocation;
  const connection = await invocation.connection();
  const isNarrowed = args.length > 0 || hasFilters(invocation);
  const list = output.stream(listingOf(words));
  const census = await takeCensus(connection, {
    selection: isNarrowed ? await selectionFrom(invocation, connection, { bothKinds: true }) : undefined,
    fewerThan: options.fewerThan,
    onlyHere: options.onlyHere,
    onFiles: (files) =>
      list.add(files.map(({ item: { ref, title, smid }, ...file }) => ({ ...file, ref, title, smid }))),
  });
  const { summary, failures, isComplete } = census;

  const count = await list.end((items) => ({
    items,
    summary: censusJson(summary),
    failures: failures.map(({ ref, failure }) => ({ ref, error: errorOf(failure, words) })),
  }));
  if (output.isTerminal && summary.files > 0 && count === 0) output.note(t('copies.none_rare'));
  if (output.isTerminal || host.stderr.isTTY)
    output.note([...censusLines(summary, words), t('copies.fresh')].join('\n'));
  for (const { ref, failure } of failures) output.failResult(failure, ref);
  if (summary.unknown > 0) output.warn({ kind: 'status_uncounted', count: summary.unknown });
  if (census.asVisitor) output.warn({ kind: 'copies_visitor' });
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  if (census.hasFailed && failures[0]) return failures[0].failure.exitCode;
  return failures.length > 0 || !isComplete ? EXIT.partial : EXIT.done;
}

function listingOf(words: Words): Listing<Row> {
  const { t } = words;
  return {
    // The rarest come last, beside the summary, where a long table leaves the reader.
    arrange: (rows) => rows.toSorted((first, second) => rankOf(second) - rankOf(first)),
    columns: [
      { header: t('field.title'), value: ({ title }) => title, flexible: true },
      { header: t('copies.copies'), value: (row) => countText(row, words), alignRight: true },
      { header: t('copies.holders'), value: (row) => holdersText(row, words), flexible: true },
      { header: t('item.whereis.file'), value: ({ file }) => file ?? '', flexible: true, dim: true },
      { header: t('field.smid'), value: ({ smid }) => smid, optional: true, dim: true },
    ],
    fields: fieldsOf,
    json: jsonOf,
  };
}

function rankOf({ kept, copies: count }: Row): number {
  return kept === 'git' ? Number.MAX_SAFE_INTEGER : (count ?? -1);
}

function fieldsOf({ ref, title, file, copies: count, kept, here, holders }: Row): PipeRow {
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
