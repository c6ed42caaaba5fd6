import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { catalogStatus, SABER_KINDS } from '../../../engine/catalog/catalog.js';
import { clearCatalog } from '../../../engine/catalog/forget.js';
import { updateCatalogWithLock } from '../../../engine/catalog/update.js';
import type { Invocation } from '../../invocation.js';
import type { CATALOG_UPDATE_OPTIONS } from './definitions.js';

export async function update(invocation: Invocation<typeof CATALOG_UPDATE_OPTIONS>): Promise<ExitCode> {
  const { options, output, t } = invocation;
  const connection = await invocation.connection();
  const { kinds, isComplete, ...totals } = await updateCatalogWithLock(connection, { full: options.full });

  if (!isComplete) output.warn({ kind: 'search_incomplete' });
  const lines = kinds.map(({ kind, count, added, changed, removed }) =>
    t('catalog.updated', { part: t(`catalog.kind.${kind}`), count, added, changed, removed }),
  );
  await output.done(lines.join('\n  '), {
    ...totals,
    complete: isComplete,
    items: kinds.map(({ isComplete: complete, ...rest }) => ({ ...rest, complete })),
  });
  return isComplete ? EXIT.done : EXIT.partial;
}

export async function status(invocation: Invocation): Promise<void> {
  const { output, words } = invocation;
  const { t, format } = words;
  const copies = catalogStatus(await invocation.connection());
  const rows = SABER_KINDS.flatMap((kind) => (copies[kind] ? { kind, ...copies[kind] } : []));
  await output.list({
    rows,
    columns: [
      { header: '', value: ({ kind }) => t(`catalog.kind.${kind}`) },
      { header: t('tags.count'), value: ({ count }) => format.number(count), alignRight: true },
      { header: t('field.last_update'), value: ({ copiedAt }) => format.ago(copiedAt) },
      { header: t('catalog.full_pass'), value: ({ fullPassAt }) => format.ago(fullPassAt) },
      {
        header: t('catalog.copied_as'),
        value: ({ member }) => member ?? t('catalog.visitor'),
        flexible: true,
      },
      {
        header: t('catalog.size'),
        value: ({ bytes }) => format.bytes(bytes),
        alignRight: true,
        optional: true,
      },
    ],
    fields: ({ kind, count, copiedAt, fullPassAt, member, bytes }) => [
      kind,
      count,
      copiedAt,
      fullPassAt,
      member,
      bytes,
    ],
    json: ({ kind, count, copiedAt, fullPassAt, member, bytes, isComplete }) => ({
      kind,
      count,
      copied_at: copiedAt,
      full_pass_at: fullPassAt,
      username: member,
      bytes,
      complete: isComplete,
    }),
    empty: `${t('failure.no_catalog')} ${t('failure.no_catalog.next')}`,
  });
  if (rows.some(({ isOwn }) => !isOwn)) output.note(t('catalog.not_own'));
  if (rows.some(({ isComplete }) => !isComplete)) output.note(t('catalog.incomplete'));
}

export async function clear(invocation: Invocation): Promise<void> {
  clearCatalog(await invocation.connection());
  await invocation.output.done(invocation.t('catalog.cleared'), { cleared: true });
}
