import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { requireLogin } from '../../../engine/connection.js';
import {
  type CopyRequest,
  listPedidos,
  pedidoPlaces,
  pedidosNamed,
  processPedidos,
  type ProcessReport,
  removePedidos,
  requestCopies,
  selectItemsToRequest,
  titlesOf,
} from '../../../features/network/pedidos.js';
import type { Selection } from '../../../features/search/select.js';
import { errorOf, explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { processingSummary } from '../../../present/network/sync.js';
import type { Invocation } from '../../invocation.js';
import { hasFilters, selectionFrom } from '../../selection.js';
import type { PEDIDOS_ADD_OPTIONS } from './definitions.js';

const SEARCH_FLAGS = ['search', 'all', 'type', 'tag', 'creator'] as const;

export async function list(invocation: Invocation): Promise<void> {
  const { output, words, t } = invocation;
  const connection = await invocation.connection();
  const rows = await listPedidos(connection, await pedidoPlaces(connection));
  const titles = output.format === 'terminal' ? await titlesOf(connection, rows) : undefined;
  await output.list({
    rows,
    columns: [
      { header: t('pedidos.pedido'), value: ({ smid }) => smid },
      {
        header: t('pedidos.item'),
        value: ({ saber_smid }) => titles?.get(saber_smid ?? '') || (saber_smid ?? ''),
        flexible: true,
      },
      {
        header: t('field.status'),
        value: ({ status }) => (status === 'pending' ? t('pedidos.pending') : (status ?? '')),
      },
      {
        header: t('field.created'),
        value: ({ created }) => words.format.dateTime(created ?? ''),
        optional: true,
        dim: true,
      },
    ],
    fields: ({ smid, saber_smid, hash_sum, status, created }) => [
      smid,
      saber_smid,
      hash_sum,
      status,
      created,
    ],
    empty: t('pedidos.none'),
  });
}

export async function add(invocation: Invocation<typeof PEDIDOS_ADD_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, words, t } = invocation;
  const selection = await selectionOf(invocation);
  const connection = await invocation.connection();
  await requireLogin(connection);
  const { wanted, isComplete } = await selectItemsToRequest(connection, selection, options);
  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  const results = await requestCopies(
    connection,
    wanted,
    (result) => showRequest(invocation, result),
    options,
  );
  const having = (result: CopyRequest['result']): CopyRequest[] =>
    results.filter((each) => each.result === result);

  const items = results.map(({ failure, ...result }) => ({
    ...result,
    reason: failure ? explain(failure, words).message : null,
  }));
  await output.print({ json: () => ({ items }) });
  if (results.length === 0)
    output.note(t(options.fewerThan ? 'pedidos.nothing_rare' : 'pedidos.nothing_missing'));
  if (having('requested').length > 0) output.note(t('pedidos.process_next'));
  if (having('planned').length > 0) output.note(t('upload.dry_run'));
  const failures = having('failed');
  if (args.includes('-') && failures.some(({ failure }) => failure?.kind === 'not_found'))
    output.warn({ kind: 'pedidos_sync_first' });
  if (failures.length < results.length) return failures.length > 0 ? EXIT.partial : EXIT.done;
  return failures[0]?.failure?.exitCode ?? EXIT.done;
}

async function selectionOf(invocation: Invocation<typeof PEDIDOS_ADD_OPTIONS>): Promise<Selection> {
  const { args, options } = invocation;
  const searchFlag = SEARCH_FLAGS.find((flag) => options[flag]);
  if (args.length > 0 && !args.includes('-') && searchFlag)
    throw new Failure('conflicting_options', { first: '<ref>', second: `--${searchFlag}` });
  const orEverything = options.fewerThan !== undefined;
  // A place alone is what a script with an empty list of refs looks like.
  const isFiltered = hasFilters({
    ...invocation,
    options: { ...options, galaxia: undefined, mucua: undefined },
  });
  if (args.length === 0 && !orEverything && !isFiltered)
    throw new Failure('missing_argument', { name: '<ref>', help: 'bbx pedidos add --help' });
  const bothKinds = orEverything || options.all;
  return selectionFrom(invocation, await invocation.connection(), { orEverything, bothKinds });
}

async function showRequest(
  { output, t }: Invocation,
  { ref, title, result, failure }: CopyRequest,
): Promise<void> {
  if (failure) output.failResult(failure, title || ref);
  await output.result({
    pipe: () => [[ref, result, title]],
    terminal: () => (result === 'failed' ? [] : [t(`pedidos.result.${result}`, { title: title || ref })]),
  });
}

export async function remove(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const connection = await invocation.connection();
  const pedidos = pedidosNamed(await listPedidos(connection, await pedidoPlaces(connection)), args);
  await removePedidos(connection, pedidos);
  await output.done(t('pedidos.removed', { count: pedidos.length }), { items: pedidos });
}

export async function process(invocation: Invocation): Promise<ExitCode> {
  const { output, words } = invocation;
  const processing = await processPedidos(await invocation.connection());
  if (output.format === 'json') await output.json(processingJson(processing, words));
  else await showProcessing(invocation, processing);
  return processing.failures.length > 0 ? EXIT.partial : EXIT.done;
}

export async function showProcessing(
  { output, words }: Invocation,
  processing: ProcessReport,
): Promise<void> {
  const summary = processingSummary(processing, words);
  if (processing.failures.length === 0) return output.done(summary);
  for (const { failure } of processing.failures) output.fail(failure);
  output.warn({ kind: 'pedidos_failed', text: summary });
}

export function processingJson({ failures, ...counts }: ProcessReport, words: Words): object {
  const failed = failures.map(({ galaxia, failure }) => ({ galaxia, error: errorOf(failure, words) }));
  return { ...counts, ...(failed.length > 0 && { failed }) };
}
