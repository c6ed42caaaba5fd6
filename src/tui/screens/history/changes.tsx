import type { ReactNode } from 'react';
import { isOutage, isFailure } from '../../../domain/failure.js';
import type { Connection } from '../../../engine/connection.js';
import {
  type FoundChange,
  listChanges,
  readChanges,
  requireUndoable,
  undoChange,
  wouldPublish,
} from '../../../features/history/changes.js';
import { isIncomplete } from '../../../features/history/undo-writes.js';
import { changeKindText, changeLines } from '../../../present/history/changes.js';
import { undoSummary, undoText } from '../../../present/history/history.js';
import { safeLine } from '../../../present/safe.js';
import type { App } from '../../app.js';
import { useScreen } from '../../kit/context.js';
import { ListScreen } from '../../kit/list-screen.js';
import { forMembers } from '../../kit/members.js';
import { useLoad } from '../../kit/use-load.js';

const TONES = { added: 'good', edited: 'waiting', deleted: 'bad' } as const;

/** What others did, as far back as the records go. */
export function ChangesScreen(): ReactNode {
  const { app, words, t, format, style } = useScreen();
  const load = useLoad('changes', loadChanges);
  const linesOf = (change: FoundChange, room: number): string[] => changeLines(change, room, style, words);

  return (
    <ListScreen
      title={t('route.changes')}
      load={load}
      empty={{ text: t('changes.none') }}
      columns={[
        { header: t('field.title'), value: ({ title }) => safeLine(title), flexible: true },
        {
          header: t('history.what'),
          value: (change) => changeKindText(change, words),
          tone: ({ kind }) => TONES[kind],
        },
        { header: t('field.date'), value: ({ at }) => format.dateTime(at), dim: true, optional: true },
      ]}
      open={{
        label: t('key.details'),
        run: (change) => app.dialogs.show(safeLine(change.title), (room) => linesOf(change, room)),
      }}
      aside={linesOf}
      keys={(change) => [
        {
          keys: ['u', 'ctrl+z'],
          shown: 'u',
          label: t('key.undo'),
          hint: Boolean(change),
          run: forMembers(app, () => change && askAndUndo(app, change)),
        },
      ]}
    />
  );
}

/** With the mucua out of reach, it shows what was found before. */
async function loadChanges(connection: Connection): Promise<FoundChange[]> {
  try {
    return (await readChanges(connection, null)).items;
  } catch (error) {
    const earlier = isOutage(error) || isFailure(error, 'no_catalog') ? listChanges(connection, null) : [];
    if (earlier.length === 0) throw error;
    return earlier;
  }
}

async function askAndUndo(app: App, change: FoundChange): Promise<void> {
  const { t } = app.words.get();
  requireUndoable(change);
  const title = safeLine(change.title);
  const text = [title, wouldPublish(change) && t('undo.public_again', { count: 1 })]
    .filter(Boolean)
    .join('\n');
  if (!(await app.confirm(t('changes.ask_undo'), t('undo.dialog.confirm'), text))) return;
  app.jobs.start({
    kind: 'change',
    title: `${t('undo.dialog.confirm')}: ${title}`,
    async run(connection) {
      const result = await undoChange(connection, change);
      return {
        isClean: !isIncomplete(result),
        summary: (words) => `${undoSummary([result], words)} ${undoText(result, words)}`.trim(),
      };
    },
  });
}
