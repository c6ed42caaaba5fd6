import { hostname } from 'node:os';
import { join } from 'node:path';
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import type { Saber } from '../../../domain/saber.js';
import { limitReads, readsAtOnce } from '../../../engine/batch.js';
import { forTransfer } from '../../../engine/connection.js';
import { isOverSsh } from '../../../engine/target.js';
import {
  downloadItems,
  type DownloadOutcome,
  type DownloadResult,
} from '../../../features/download/download.js';
import { select } from '../../../features/search/select.js';
import { explain, someOf } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import type { Invocation } from '../../invocation.js';
import { nearMisses } from '../../search-query.js';
import { hasFilters, selectionFrom } from '../../selection.js';
import type { DOWNLOAD_OPTIONS } from './definitions.js';

export async function download(invocation: Invocation<typeof DOWNLOAD_OPTIONS>): Promise<ExitCode> {
  const { options, args, output, words, t } = invocation;
  const { output: folder, dryRun: isDryRun } = options;
  if (args.length === 0 && !hasFilters(invocation)) throw new Failure('nothing_to_download', {});
  if (!folder) throw new Failure('flag_missing', { flag: '-o DIR' });

  const connection = forTransfer(await invocation.connection());
  limitReads(connection, options.limitRate);
  const selection = await selectionFrom(invocation, connection, { bothKinds: options.site });
  const { items: chosen, missing, isComplete } = await select(connection, selection);
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  for (const { ref, failure } of missing) output.failResult(failure, ref);

  const [query] = selection.queries ?? [];
  const suggestions = query && chosen.length === 0 ? await nearMisses(connection, query) : [];
  if (suggestions.length > 0)
    output.note(t('search.did_you_mean', { words: safeLine(suggestions.join(', ')) }));

  const withPrivate = options.visibility === 'private';
  const isHidden = (item: Saber): boolean => !item.is_public && !withPrivate;
  const hidden = options.site ? [...chosen].filter(isHidden) : [];
  const items = hidden.length > 0 ? [...chosen].filter((item) => !isHidden(item)) : chosen;
  if (hidden.length > 0) output.note(t('download.left_out', { count: hidden.length }));

  const outcome = await downloadItems(connection, items, {
    folder,
    isDryRun,
    forSite: options.site && { keepsLocation: options.keepLocation },
    locale: words.locale,
    parallel: readsAtOnce(connection),
    onResult: (result) => printResult(invocation, folder, result),
  });
  warnOf(invocation, outcome);
  summarise(invocation, outcome, missing.length);

  const hasSite = options.site && !isDryRun && chosen.length > 0;
  const site = hasSite
    ? await (
        await import('./site.js')
      ).addSite(invocation, connection, {
        folder: outcome.folder,
        items,
        saved: outcome.saved,
        hidden,
        withPrivate,
      })
    : undefined;

  const isStale =
    options.site &&
    chosen.length === 0 &&
    (await (await import('../../../features/download/site-pages.js')).hasSite(outcome.folder));
  if (isStale) output.warn({ kind: 'site_stale', folder: outcome.folder });

  await output.jsonList(
    [...outcome.results, ...missing],
    (each) =>
      'result' in each
        ? resultJson(each, folder, words)
        : { ref: each.ref, result: 'failed', ...reasonJson(each.failure, words) },
    (results) => ({ results, folder: outcome.folder, index: outcome.index ?? null, site: site?.index }),
  );
  const hasFailed = missing.length > 0 || outcome.results.some(({ result }) => result === 'failed');
  return hasFailed || !isComplete || isStale || site?.strangers.length ? EXIT.partial : EXIT.done;
}

function warnOf({ output }: Invocation, { results, privateCount }: DownloadOutcome): void {
  for (const each of results) {
    if ('replaces' in each)
      output.warnOfItem({ kind: 'download_changed', former: each.replaces, name: each.name });
  }
  if (privateCount > 0) output.warn({ kind: 'download_private', count: privateCount });
}

async function printResult(
  { output, words }: Invocation,
  folder: string,
  result: DownloadResult,
): Promise<void> {
  const { item } = result;
  if (result.result === 'failed') output.failResult(result.failure, result.name ?? titleOf(item, words));
  const name = result.result !== 'failed' && 'name' in result ? result.name : undefined;
  await output.result({
    pipe: () => [[result.result, name === undefined ? '' : join(folder, name), item.ref]],
    terminal() {
      if (result.result === 'downloaded') return [`${output.style.good('✓')} ${safeLine(result.name)}`];
      return result.result === 'planned' ? [`${output.style.dim('+')} ${safeLine(result.name)}`] : [];
    },
  });
}

function resultJson(result: DownloadResult, folder: string, words: Words): JsonObject {
  const { ref, smid, title, is_public } = result.item;
  const known = {
    path: null,
    result: result.result,
    ref,
    smid,
    title,
    is_public,
    verified: false,
    reason: null,
  };
  if (result.result === 'failed') return { ...known, ...reasonJson(result.failure, words) };
  if (result.result === 'ignored') return { ...known, reason: words.t('download.no_files', { title }) };
  return { ...known, path: join(folder, result.name), verified: 'verified' in result && result.verified };
}

function reasonJson(failure: Failure, words: Words): JsonObject {
  return { kind: failure.kind, reason: explain(failure, words).message };
}

function summarise(
  { output, words, t, host, options }: Invocation<typeof DOWNLOAD_OPTIONS>,
  { results, folder, index }: DownloadOutcome,
  missing: number,
): void {
  if (results.length + missing === 0) return output.note(t('search.none'));
  const count = (wanted: DownloadResult['result']): number =>
    results.filter(({ result }) => result === wanted).length;
  const failed = count('failed') + missing;
  const parts = [
    options.dryRun
      ? t('download.planned', { count: count('planned') })
      : t('download.saved', { count: count('downloaded') }),
    count('skipped') > 0 && t('download.skipped', { count: count('skipped') }),
    failed > 0 && t('download.failed', { count: failed }),
  ];
  const empty = results.flatMap(({ result, item }) => (result === 'ignored' ? titleOf(item, words) : []));
  if (empty.length > 0)
    output.note(t('download.without_files', { count: empty.length, names: someOf(empty) }));
  output.note(`${parts.filter(Boolean).join(', ')}.`);
  const unverified = results.filter((each) => each.result === 'downloaded' && !each.verified).length;
  if (unverified > 0) output.note(t('download.unverified', { count: unverified }));
  const place = isOverSsh(host.env) ? `${hostname()}:${folder}` : folder;
  const cleaned = results.filter((each) => each.result === 'downloaded' && each.isCleaned).length;
  if (cleaned > 0) output.note(t('gate.site_cleaned', { count: cleaned }));
  if (index) output.note(t('download.where', { folder: place, index }));
}
