import type { Saber } from '../../../domain/saber.js';
import { titleOf } from '../../../present/items/saber.js';
import type { App } from '../../app.js';
import { forMembers } from '../../kit/members.js';
import { openPage } from '../../routes/item-paths.js';
import type { Binding } from '../../state/keyboard.js';
import { wholeResult } from './result.js';
import type { Marks } from './use-marks.js';
import type { Search } from './use-search.js';

/** Marks are saved at every move. More than this is work for a pipe of commands. */
const MOST_MARKS = 10_000;

/** Asks, then starts the work. False when the question was dismissed. */
type Action = (app: App, items: Saber[]) => Promise<boolean>;

/** The keys that act on the marked items, or else on the selected one. */
export function actionKeys(app: App, { cursor: { row } }: Search, marks: Marks): Binding[] {
  const { t } = app.words.get();
  const hint = marks.all.length > 0;
  const when = hint || Boolean(row);
  const act = (load: () => Promise<Action>) => async () => {
    const action = await app.lazy(load());
    const items = hint ? await marks.items() : row ? [row] : [];
    if (items.length === 0 || (await action(app, items))) marks.remove(marks.all);
  };
  const edit = act(async () => (await import('../items/edit-many.js')).askAndEdit);
  const remove = act(async () => (await import('../items/delete.js')).askAndDelete);
  const download = act(async () => (await import('../download/download.js')).askAndDownload);
  const askCopies = act(async () => (await import('../network/pedidos-add.js')).askForCopies);
  return [
    {
      keys: ['e'],
      label: t('key.edit'),
      hint,
      when,
      run: hint ? forMembers(app, edit) : () => row && openPage(app, row, 'edit'),
    },
    { keys: ['d'], label: t('key.download'), hint, when, run: download },
    { keys: ['x'], label: t('key.delete'), hint, when, run: forMembers(app, remove) },
    { keys: ['escape'], label: t('key.unmark'), hint, when: hint, run: () => marks.remove(marks.all) },
    { keys: ['l'], label: t('key.list_marks'), hint, when: hint, run: () => listMarks(app, marks) },
    { keys: ['c'], label: t('key.ask_copy'), hint, when, run: forMembers(app, askCopies) },
  ];
}

export function markKeys(app: App, { criteria, cursor, load }: Search, marks: Marks): Binding[] {
  const { t } = app.words.get();
  const { row, rows, index } = cursor;

  function toggle(item: Saber): void {
    if (marks.has(item)) marks.remove([item]);
    else marks.add([item]);
    if (index + 1 < rows.length) cursor.moveTo(index + 1);
    else cursor.turnPage?.(1, () => 0);
  }

  async function markAll(): Promise<void> {
    const isLoaded = load.isCurrent && !load.isLoading;
    const tooMany = (): void => app.say('bad', t('marks.too_many', { limit: MOST_MARKS }));
    if (load.isCurrent && (load.value?.item_count ?? 0) > MOST_MARKS) return tooMany();
    if (isLoaded && load.value?.isComplete && load.value.page_count === 1) return marks.add(rows);
    const { items, isComplete } = await app.wait((connection) => wholeResult(connection, criteria));
    if (items.length > MOST_MARKS) return tooMany();
    marks.add([...items]);
    if (!isComplete) app.say('plain', t('marks.incomplete'));
  }

  return [
    {
      keys: ['space'],
      label: t('key.mark'),
      shown: t('key.space'),
      hint: true,
      when: Boolean(row),
      run: () => row && toggle(row),
    },
    { keys: ['a'], label: t('key.mark_all'), run: markAll },
  ];
}

/** Marks may lie in another search, out of sight. Choosing one takes it off. */
async function listMarks(app: App, marks: Marks): Promise<void> {
  const words = app.words.get();
  const options = marks.all.map((mark) => ({ label: titleOf(mark, words), value: mark }));
  const title = words.t('search.marked', { count: options.length });
  const mark = await app.dialogs.choose(title, options, { text: words.t('marks.choose_to_unmark') });
  if (mark) marks.remove([mark]);
}
