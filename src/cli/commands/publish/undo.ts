import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { explain } from '../../../present/explain.js';
import { sourceText } from '../../../present/import-history.js';
import { showImport, undoImport, type Undone } from '../../../usecases/import/index.js';
import type { Invocation } from '../../invocation.js';
import { tabSeparated } from '../../output.js';
import { confirm } from '../../prompt.js';

export async function undo(invocation: Invocation): Promise<ExitCode> {
  const { args, output, words } = invocation;
  const { t } = words;
  const connection = await invocation.connection();
  const past = showImport(connection, args[0]);
  const { id, uploaded: count } = past;
  if (past.state === 'undone') {
    await output.done(t('imports.already_undone', { id }), { import: id, items: [] });
    return EXIT.done;
  }
  await confirm(invocation, t('imports.confirm_undo', { id, count, source: sourceText(past) }));

  const results = await undoImport(connection, id);
  const items = results.map(({ item: { smid, title }, result, failure }) => {
    return { smid, title, result, reason: failure ? explain(failure, words).message : null };
  });
  const countOf = (wanted: Undone['result']): number =>
    items.filter(({ result }) => result === wanted).length;

  if (!output.mode.json && !output.isTerminal) {
    await output.lines(
      items.map(({ smid, result, title, reason }) => tabSeparated([smid, result, title, reason])),
    );
  }
  for (const { title, reason } of items) if (reason) output.warn(t('imports.not_removed', { title, reason }));
  if (countOf('detached') > 0) output.note(t('imports.kept', { count: countOf('detached') }));
  await output.done(t('imports.undone', { id, count: countOf('deleted') }), { import: id, items });
  return countOf('failed') > 0 ? EXIT.partial : EXIT.done;
}
