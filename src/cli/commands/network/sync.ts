import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure, isFailure } from '../../../domain/failure.js';
import { type GalaxiaSync, syncGalaxias, type SyncReport } from '../../../features/network/sync.js';
import { errorOf } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { syncSummary } from '../../../present/network/sync.js';
import type { Invocation } from '../../invocation.js';
import type { SYNC_OPTIONS } from './definitions.js';
import { processingJson, showProcessing } from './pedidos.js';

export async function sync(invocation: Invocation<typeof SYNC_OPTIONS>): Promise<ExitCode> {
  const { args, options, output } = invocation;
  if (options.all && args.length > 0)
    throw new Failure('conflicting_options', { first: '--all', second: '<galaxia>' });
  if (options.galaxia && (options.all || args.length > 0)) output.warn({ kind: 'sync_galaxia_unused' });
  const request = {
    galaxias: options.all ? ('all' as const) : args,
    pedidos: options.pedidos,
    checksKeys: true,
  };
  const connection = await invocation.connection();
  const report = await syncGalaxias(connection, request, (each) => showOutcome(invocation, each));
  await finish(invocation, report);
  const failures = report.syncs.flatMap(({ failure }) => failure ?? []);
  const [first] = failures;
  if (first && failures.length === report.syncs.length) {
    if (output.format === 'json') output.fail(first);
    return first.exitCode;
  }
  return first || isFailure(report.pedidos) || report.pedidos?.failures.length ? EXIT.partial : EXIT.done;
}

function showOutcome({ output, words, t }: Invocation, outcome: GalaxiaSync): void {
  if (output.format === 'json') return;
  if (!outcome.failure) return void output.done(syncSummary(outcome, words));
  if (outcome.result === 'failed') output.aside(t('sync.failed', { galaxia: outcome.galaxia.name }));
  output.fail(outcome.failure);
  if (outcome.failure.kind === 'server_error') output.aside(t('sync.check_neighbours'));
}

async function finish(invocation: Invocation, { syncs, pedidos }: SyncReport): Promise<void> {
  const { output, words } = invocation;
  const items = syncs.map((outcome) => jsonOf(outcome, words));
  const processed = isFailure(pedidos)
    ? { error: errorOf(pedidos, words) }
    : pedidos && processingJson(pedidos, words);
  if (output.format === 'json') return output.json({ items, pedidos: processed ?? null });
  await output.result({
    pipe: () =>
      items.map(({ slug, result, seconds, midias, artigos }) => [slug, result, seconds, midias, artigos]),
  });
  if (isFailure(pedidos)) output.fail(pedidos);
  else if (pedidos) await showProcessing(invocation, pedidos);
}

interface SyncJson extends Pick<GalaxiaSync, 'result' | 'seconds'> {
  smid: string;
  slug: string;
  name: string;
  midias: number | null;
  artigos: number | null;
  titles: string[];
  error: object | null;
}

function jsonOf(
  { galaxia: { smid, slug, name }, result, seconds, arrived, failure }: GalaxiaSync,
  words: Words,
): SyncJson {
  const news = {
    midias: arrived?.midia ?? null,
    artigos: arrived?.artigo ?? null,
    titles: arrived?.titles ?? [],
  };
  return { smid, slug, name, result, seconds, ...news, error: failure ? errorOf(failure, words) : null };
}
