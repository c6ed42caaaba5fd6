import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import { parseReference } from '../../../domain/reference.js';
import { explain } from '../../../present/explain.js';
import { processingSummary } from '../../../present/sync.js';
import {
  type CopyRequest,
  lacksCopy,
  listPedidos,
  pedidoPlaces,
  pedidosNamed,
  processPedidos,
  removePedidos,
  requestCopies,
  titlesOf,
} from '../../../usecases/admin/index.js';
import { chooseItems, type Chosen } from '../../../usecases/catalog/index.js';
import { requireLogin } from '../../../usecases/core/connection.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';
import { queryFrom } from '../../search-query.js';
import type { PEDIDOS_ADD_OPTIONS } from './definitions.js';

const SEARCH_FLAGS = ['search', 'all', 'type', 'tag', 'creator', 'blog'] as const;

export async function list(invocation: Invocation): Promise<void> {
  const {
    output,
    words: { t, format },
  } = invocation;
  const connection = await invocation.connection();
  const rows = await listPedidos(connection, await pedidoPlaces(connection));
  const titles = output.isTerminal && !output.mode.json ? await titlesOf(connection, rows) : undefined;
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
        value: ({ created }) => format.dateTime(created ?? ''),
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
  const { output, words, t } = invocation;
  const { all } = await wantedItems(invocation);
  const results = await requestCopies(
    await invocation.connection(),
    all,
    (result) => showRequest(invocation, result),
    { force: invocation.options.force },
  );
  const having = (result: CopyRequest['result']): CopyRequest[] =>
    results.filter((each) => each.result === result);

  if (output.mode.json) {
    const items = results.map(({ failure, ...result }) => ({
      ...result,
      reason: failure ? explain(failure, words).message : null,
    }));
    await output.json({ items });
  }
  if (results.length === 0) output.note(t('pedidos.nothing_missing'));
  if (having('requested').length > 0) output.note(t('pedidos.process_next'));
  const failures = having('failed');
  if (failures.length < results.length) return failures.length > 0 ? EXIT.partial : EXIT.done;
  return failures[0]?.failure?.exitCode ?? EXIT.done;
}

async function wantedItems(invocation: Invocation<typeof PEDIDOS_ADD_OPTIONS>): Promise<Chosen> {
  const { args, options, output, t } = invocation;
  const searchFlag = SEARCH_FLAGS.find((flag) => options[flag]);
  if (args.length > 0 && searchFlag)
    throw new Failure('conflicting_options', { first: '<ref>', second: `--${searchFlag}` });
  if (args.length === 0 && !searchFlag)
    throw new Failure('missing_argument', { name: '<ref>', help: 'bbx pedidos add --help' });
  args.forEach(parseReference);
  const connection = await invocation.connection();
  await requireLogin(connection);
  if (!searchFlag) return chooseItems(connection, { refs: args });

  const query = await queryFrom(connection, options, options.search);
  const coversBoth = options.all && !options.blog && !query.type;
  const kinds = coversBoth ? (['midia', 'artigo'] as const) : [query.kind];
  const queries = kinds.map((kind) => ({ ...query, kind }));
  const chosen = await chooseItems(connection, {
    queries,
    where: (item) => (options.force ? item.content.length > 0 : lacksCopy(item)),
  });
  if (!chosen.isComplete) output.warn(t('search.incomplete'));
  return chosen;
}

async function showRequest(
  { output, t }: Invocation,
  { ref, title, result, failure }: CopyRequest,
): Promise<void> {
  if (output.mode.json) return;
  if (failure) output.fail(failure);
  if (output.mode.quiet) return;
  if (!output.isTerminal) await output.lines([tabSeparated([ref, result, title])]);
  else if (result !== 'failed') await output.lines([t(`pedidos.result.${result}`, { title: title || ref })]);
}

export async function remove(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const connection = await invocation.connection();
  const pedidos = pedidosNamed(await listPedidos(connection, await pedidoPlaces(connection)), args);
  await removePedidos(connection, pedidos);
  await output.done(t('pedidos.removed', { count: pedidos.length }), { items: pedidos });
}

export async function process(invocation: Invocation): Promise<void> {
  const { output, words } = invocation;
  const connection = await invocation.connection();
  const processing = await processPedidos(connection, await pedidoPlaces(connection));
  await output.done(processingSummary(processing, words), processing);
}
