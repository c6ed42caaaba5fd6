import { hostname } from 'node:os';
import { join } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import { parseReference } from '../../../domain/reference.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/saber.js';
import { safeLine } from '../../../present/safe.js';
import { chooseItems } from '../../../usecases/catalog/index.js';
import { forTransfer } from '../../../usecases/core/connection.js';
import { isOverSsh } from '../../../usecases/core/target.js';
import {
  downloadItems,
  type DownloadOutcome,
  type DownloadResult,
} from '../../../usecases/download/index.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';
import { queryFrom } from '../../search-query.js';
import type { DOWNLOAD_OPTIONS } from './definitions.js';

const SEARCHING_FLAGS = ['search', 'all', 'type', 'tag', 'creator'] as const;
/** Beside a REF these only say where to look. */
const PLACING_FLAGS = ['blog', 'galaxia', 'mucua'] as const;

export async function download(invocation: Invocation<typeof DOWNLOAD_OPTIONS>): Promise<ExitCode> {
  const { options, args, output, words, t } = invocation;
  const folder = options.output;
  const searches = [...SEARCHING_FLAGS, ...(args.length > 0 ? [] : PLACING_FLAGS)].some(
    (name) => options[name],
  );
  if (args.length === 0 && !searches) throw new Failure('nothing_to_download', {});
  if (!folder) throw new Failure('flag_missing', { flag: '-o DIR' });
  args.forEach(parseReference);

  const connection = await invocation.connection();
  const { items, missing, isComplete } = await chooseItems(forTransfer(connection), {
    refs: args,
    kind: options.blog && 'artigo',
    queries: searches ? [await queryFrom(forTransfer(connection), options, options.search)] : [],
  });
  if (!isComplete) output.warn(t('search.incomplete'));
  if (!output.mode.json) missing.forEach(({ failure }) => output.fail(failure));

  const outcome = await downloadItems(connection, items, {
    folder,
    locale: words.locale,
    onResult: (result) => printResult(invocation, folder, result),
  });

  if (output.mode.json) {
    const lost = missing.map(({ ref, failure }) => ({
      ref,
      result: 'failed',
      ...reasonJson(failure, words),
    }));
    const results = outcome.results.map((result) => resultJson(result, folder, words));
    await output.json({
      folder: outcome.folder,
      index: outcome.index ?? null,
      results: [...results, ...lost],
    });
  } else summarise(invocation, outcome, missing.length);
  const hasFailed = missing.length > 0 || outcome.results.some(({ result }) => result === 'failed');
  return hasFailed || !isComplete ? EXIT.partial : EXIT.done;
}

async function printResult(
  { output, words, t }: Invocation,
  folder: string,
  result: DownloadResult,
): Promise<void> {
  const { item } = result;
  if (output.mode.json) return;
  if (result.result === 'failed') {
    const { message, next } = explain(result.failure, words);
    output.aside(
      `${output.errorStyle.bad('✗')} ${safeLine(result.name ?? titleOf(item, words))}: ${message}\n  ${next}`,
    );
  }
  if (result.result === 'ignored') output.note(t('download.no_files', { title: titleOf(item, words) }));
  if (output.mode.quiet) return;
  if (!output.isTerminal) {
    const path = 'verified' in result ? join(folder, result.name) : '';
    await output.lines([tabSeparated([result.result, path, item.ref])]);
  } else if (result.result === 'downloaded') {
    await output.lines([`${output.style.good('✓')} ${safeLine(result.name)}`]);
  }
}

function resultJson(result: DownloadResult, folder: string, words: Words): JsonObject {
  const { ref, smid, title } = result.item;
  const known = { path: null, result: result.result, ref, smid, title, verified: false, reason: null };
  if (result.result === 'failed') return { ...known, ...reasonJson(result.failure, words) };
  if (result.result === 'ignored') return { ...known, reason: words.t('download.no_files', { title }) };
  return { ...known, path: join(folder, result.name), verified: result.verified };
}

function reasonJson(failure: Failure, words: Words): JsonObject {
  return { kind: failure.kind, reason: explain(failure, words).message };
}

function summarise({ output, t, host }: Invocation, outcome: DownloadOutcome, missing: number): void {
  const { results, folder, index } = outcome;
  if (results.length + missing === 0) return output.note(t('search.none'));
  const count = (wanted: DownloadResult['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  const failed = count('failed') + missing;
  const parts = [
    t('download.saved', { count: count('downloaded') }),
    count('skipped') > 0 && t('download.skipped', { count: count('skipped') }),
    failed > 0 && t('download.failed', { count: failed }),
  ];
  output.note(`${parts.filter(Boolean).join(', ')}.`);
  const unverified = results.filter((each) => each.result === 'downloaded' && !each.verified).length;
  if (unverified > 0) output.note(t('download.unverified', { count: unverified }));
  const place = isOverSsh(host.env) ? `${hostname()}:${folder}` : folder;
  if (index) output.note(t('download.where', { folder: place, index }));
}
