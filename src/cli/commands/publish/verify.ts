import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { refOf } from '../../../domain/saber.js';
import { sourceText, verdictsText } from '../../../present/import-history.js';
import { VERDICTS, verifyImport } from '../../../usecases/import/index.js';
import type { Invocation } from '../../invocation.js';
import type { VERIFY_OPTIONS } from './definitions.js';

export async function verify(invocation: Invocation<typeof VERIFY_OPTIONS>): Promise<ExitCode> {
  const { args, options, output, words } = invocation;
  const { t } = words;

  const connection = await invocation.connection();
  const { id, request, state, files } = await verifyImport(connection, args[0], {
    downloads: options.download,
  });
  const items = files.map(({ file: { path }, item, verdict: status }) => {
    return { path, status, smid: item.smid, title: item.title, ref: refOf(item) };
  });
  const has = (...statuses: string[]): boolean => items.some(({ status }) => statuses.includes(status));

  if (output.mode.json) await output.json({ import: id, state, items });
  else {
    await output.list({
      // On a terminal the worst come last, where a long list cannot push them off the screen.
      rows: output.isTerminal
        ? VERDICTS.flatMap((verdict) => items.filter(({ status }) => status === verdict))
        : items,
      columns: [
        { header: t('import.column.file'), value: ({ path }) => path, flexible: true },
        { header: t('imports.state'), value: ({ status }) => t(`imports.verdict.${status}`) },
        { header: t('field.smid'), value: ({ smid }) => smid, dim: true },
      ],
      fields: ({ path, status, smid, title }) => [path, status, smid, title],
      empty: t('imports.nothing_sent'),
    });
  }
  if (files.length > 0)
    output.note(
      t('imports.verified', {
        id,
        source: sourceText({ request }),
        tally: verdictsText(files, words),
      }),
    );
  if (has('present') && !options.download) output.note(t('imports.prove_more'));
  if (has('missing', 'damaged', 'elsewhere')) output.warn(t('imports.keep_originals'));
  const isWhole = state === 'done' || state === 'undone';
  if (!isWhole) output.warn(t('imports.not_finished'));
  return has('missing', 'damaged') || !isWhole ? EXIT.failed : EXIT.done;
}
