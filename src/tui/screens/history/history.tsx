import type { ReactNode } from 'react';
import { listHistory, type PastAction, showAction } from '../../../features/history/list.js';
import { VERDICTS, verifyImport } from '../../../features/upload/verify.js';
import { detailLines, wrap } from '../../../present/columns.js';
import { actionRows, plainActionText, resultText, writeLines } from '../../../present/history/history.js';
import { safeLine } from '../../../present/safe.js';
import type { Tone } from '../../../present/style.js';
import { answerText, verdictsText } from '../../../present/upload/verify.js';
import type { App } from '../../app.js';
import { advise } from '../../kit/advice.js';
import { useKept, useScreen } from '../../kit/context.js';
import { ListScreen } from '../../kit/list-screen.js';
import { forMembers } from '../../kit/members.js';
import { useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';
import { askAndUndo } from './undo.js';

const MOST_ENTRIES = 1000;
const MOST_WRITES_SHOWN = 500;
const OUTRO_ROWS = 3;

/** What this computer did to the mucua, and the way back. */
export function HistoryScreen({ params }: ScreenProps): ReactNode {
  const { app, words, t, format, style, width, height } = useScreen();
  const [failed, setFailed] = useKept('failed', params.failed !== undefined);
  const load = useLoad(
    'history',
    (connection) => Promise.resolve(listHistory(connection, { failed, limit: MOST_ENTRIES })),
    {
      request: failed,
    },
  );

  function outro({ failure }: PastAction): string[] {
    const why = failure && advise(failure, words);
    return why
      ? [...wrap(`✗ ${why.message}`, width).map(style.bad), ...wrap(why.next, width).map(style.dim)]
      : [];
  }

  return (
    <ListScreen
      title={failed ? t('status.failures') : t('route.history')}
      load={load}
      empty={{ text: t(failed ? 'history.screen.no_failures' : 'history.none') }}
      columns={[
        { header: t('history.what'), value: (action) => plainActionText(action, words), flexible: true },
        { header: t('history.result'), value: (action) => resultText(action, words), tone: toneOf },
        { header: t('field.date'), value: ({ at }) => format.dateTime(at), dim: true, optional: true },
      ]}
      open={{
        label: t('key.details'),
        run: (action) =>
          app.dialogs.show(plainActionText(action, words), (room) => entryLines(app, action.id, room)),
      }}
      outro={{ rows: OUTRO_ROWS, lines: outro }}
      aside={({ id }, room) => entryLines(app, id, room, height)}
      keys={(action) => [
        {
          keys: ['u', 'ctrl+z'],
          shown: 'u',
          label: t('key.undo'),
          hint: true,
          run: action?.undoable
            ? forMembers(app, () => askAndUndo(app, action.id))
            : () => app.say('plain', t('history.screen.no_way_back')),
        },
        {
          keys: ['v'],
          label: t('key.verify'),
          command: 'imports verify',
          hint: true,
          when: action?.kind === 'import',
          run: forMembers(app, () => action && verifyUpload(app, action.id)),
        },
        {
          keys: ['f'],
          label: t(failed ? 'key.everything' : 'key.only_failures'),
          hint: true,
          run: () => setFailed(!failed),
        },
      ]}
    />
  );
}

function toneOf({ result, isRunning, isUndone }: PastAction): Tone | undefined {
  if (isUndone) return undefined;
  return isRunning ? 'waiting' : result === 'done' ? 'good' : 'bad';
}

function entryLines(app: App, id: string, width: number, mostWrites = MOST_WRITES_SHOWN): string[] {
  const words = app.words.get();
  const action = showAction(app.connection, id);
  const { writes, outcomes } = action;
  const more = writes.length - mostWrites;
  const texts = [
    ...outcomes.flatMap(({ subject, failure }) => {
      const why = failure && advise(failure, words);
      return why ? [`✗ ${subject && `${subject}: `}${why.message}`, why.next] : [];
    }),
    ...writes.slice(0, mostWrites).flatMap((write) => writeLines(write, words)),
    ...(more > 0 ? [words.t('marks.more', { more })] : []),
  ];
  return [
    ...detailLines(
      actionRows(action, words).filter(([label]) => label !== words.t('history.way_back')),
      width,
      app.terminal.style,
    ),
    '',
    ...texts.flatMap((text) => wrap(safeLine(text), width)),
  ];
}

/** Reads back each file of an upload. The answer comes first, then the files that are not proven, the worst first. */
async function verifyUpload(app: App, id: string): Promise<void> {
  const words = app.words.get();
  const { t } = words;
  const verification = await app.wait((connection) => verifyImport(connection, id));
  const { files } = verification;
  const doubtful = VERDICTS.slice(1)
    .reverse()
    .flatMap((verdict) => files.filter((each) => each.verdict === verdict))
    .map(({ path, verdict }) => `${t(`imports.verdict.${verdict}`)}: ${safeLine(path)}`);
  const texts = [answerText(verification, words), '', verdictsText(files, words), ...doubtful];
  await app.dialogs.show(t('history.verified'), (width) => texts.flatMap((text) => wrap(text, width)));
}
