import { showAction } from '../../../features/history/list.js';
import { latestToUndo, undoAction, writesToUndo } from '../../../features/history/undo.js';
import { isIncomplete } from '../../../features/history/undo-writes.js';
import {
  exposureText,
  plainActionText,
  undoSummary,
  undoText,
  writeLines,
} from '../../../present/history/history.js';
import type { App } from '../../app.js';
import { isActive } from '../../state/jobs.js';
import { askingIfNotKept } from '../items/delete.js';

/** Ctrl+Z. Work under way may not be in the history yet, and the action before it must not be taken for it. */
export async function undoLatest(app: App): Promise<void> {
  const isUnderWay = app.jobs.all
    .get()
    .some((job) => isActive(job) && (job.kind === 'change' || (job.kind === 'upload' && !app.undoId)));
  if (isUnderWay) return app.say('plain', app.words.get().t('undo.dialog.under_way'));
  await askAndUndo(app, app.undoId);
}

/** Asks, then takes an entry of the history back in the background: the latest, unless one is named. */
export async function askAndUndo(app: App, id?: string): Promise<void> {
  const words = app.words.get();
  const { t, format } = words;
  const action = id ? showAction(app.connection, id) : latestToUndo(app.connection);
  if (action.isUndone && !id) await undoAction(app.connection, action.id);
  if (!action.undoable) return app.say('plain', t('history.screen.no_way_back'));
  const title = plainActionText(action, words);
  const consequence = action.kind === 'import' ? t('undo.dialog.upload') : t('undo.dialog.consequence');
  const writes = writesToUndo(action);
  const example = writes.slice(-1).flatMap((write) => writeLines(write, words, true).slice(1, 3));
  const text = [`${title} (${format.ago(action.at)})`, ...example, exposureText(writes, words), consequence]
    .filter(Boolean)
    .join('\n');
  if (!(await app.confirm(t('undo.dialog.question'), t('undo.dialog.confirm'), text))) return;
  app.jobs.start({
    kind: 'change',
    title: `${t('undo.dialog.confirm')}: ${title}`,
    async run(connection) {
      const { results } = await undoAction(connection, action.id, askingIfNotKept(app, true));
      const troubled = results.filter(isIncomplete);
      return {
        isClean: troubled.length === 0,
        summary: (ended) =>
          [undoSummary(results, ended), troubled[0] && undoText(troubled[0], ended)]
            .filter(Boolean)
            .join(' '),
        details: (ended) => results.map((result) => undoText(result, ended)).filter(Boolean),
      };
    },
  });
}
