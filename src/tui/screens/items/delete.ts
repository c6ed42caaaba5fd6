import { KEPT_DAYS } from '../../../domain/history.js';
import type { Saber } from '../../../domain/saber.js';
import type { KeepOptions } from '../../../engine/keep.js';
import { deleteMany } from '../../../features/items/delete.js';
import { explain } from '../../../present/explain.js';
import { titleOf } from '../../../present/items/saber.js';
import type { App } from '../../app.js';
import { batchReport } from '../../kit/batch-report.js';
import { firstTitles } from '../../kit/first-titles.js';
import type { Option } from '../../state/dialogs.js';

type Answer = 'keep' | 'delete' | 'skip';

/** Asks, then deletes in the background, keeping what an undo needs. False when dismissed. */
export async function askAndDelete(app: App, items: Saber[]): Promise<boolean> {
  const words = app.words.get();
  const { t } = words;
  const title = items.length === 1 ? t('item.delete_question') : t('bulk.delete', { count: items.length });
  const text = `${firstTitles(items, words)}\n${t('bulk.delete_consequence', { days: KEPT_DAYS })}`;
  if (!(await app.confirm(title, t('item.delete'), text))) return false;

  app.jobs.start({
    kind: 'change',
    title: `${t('item.delete')}: ${firstTitles(items, words).replaceAll('\n', ' ')}`,
    async run(connection) {
      const { results, actionId } = await deleteMany(
        connection,
        items,
        askingIfNotKept(app, items.length > 1),
      );
      const deleted = results.filter(({ result }) => result === 'deleted');
      const [only] = items.length === 1 ? deleted : [];
      return batchReport(
        results,
        (ended) =>
          only
            ? ended.t('item.was_deleted', { title: titleOf(only.item, ended) })
            : ended.t('many.deleted', { count: deleted.length }),
        deleted.some(({ kept }) => kept !== 'nothing') ? actionId : undefined,
      );
    },
  });
  return true;
}

/** The question for files that cannot be kept. It may come while one types, so any stray key leaves the item be. */
export function askingIfNotKept(app: App, isMany = false): KeepOptions {
  const forAll = new Map<string, Answer>();
  return {
    async ifNotKept(item, why) {
      const settled = app.ending.get() ? 'skip' : forAll.get(why.kind);
      if (settled) return settled;
      const words = app.words.get();
      const { t } = words;
      const answers: Answer[] =
        why.kind === 'too_big_to_keep' ? ['skip', 'keep', 'delete'] : ['skip', 'delete'];
      const options = (isMany ? [false, true] : [false]).flatMap((isForAll) =>
        answers.map((answer): Option<{ answer: Answer; isForAll: boolean }> => ({
          label: t(`unkept.${answer}`),
          note: isForAll ? t('unkept.for_all') : undefined,
          value: { answer, isForAll },
        })),
      );
      const text = `${firstTitles([item], words)}\n${explain(why, words).message}`;
      const chosen = await app.dialogs.choose(t('unkept.question'), options, { text, isQuestion: true });
      if (chosen?.isForAll) forAll.set(why.kind, chosen.answer);
      return chosen?.answer ?? 'skip';
    },
  };
}
