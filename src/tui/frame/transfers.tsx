import type { ReactNode } from 'react';
import { shareDone } from '../../domain/progress.js';
import { listImports } from '../../features/upload/imports.js';
import { wrap } from '../../present/columns.js';
import type { Words } from '../../present/i18n.js';
import type { Style } from '../../present/style.js';
import { pastDownloads } from '../../store/small-files.js';
import { useScreen, useWatched } from '../kit/context.js';
import { ListScreen } from '../kit/list-screen.js';
import { progressBar } from '../kit/progress-bar.js';
import { useLoad } from '../kit/use-load.js';
import { transferOf } from '../state/jobs.js';
import { type Transfer, transferRows } from './transfer-rows.js';

const OUTRO_ROWS = 3;

export function TransfersScreen(): ReactNode {
  const { app, words, t, format, style, width } = useScreen();
  const jobs = useWatched(app.jobs.all);
  const past = useLoad('past', (connection) =>
    Promise.resolve({ imports: listImports(connection), downloads: pastDownloads(connection.folders) }),
  );
  const rows = transferRows(app, jobs, past.value?.imports ?? [], past.value?.downloads ?? [], words);

  const showDetails = ({ title, summary, details }: Transfer): Promise<void> => {
    const paragraphs = [summary, ...details()];
    return app.dialogs.show(title, (room) => paragraphs.flatMap((text) => wrap(text, room)));
  };
  return (
    <ListScreen
      title={t('route.transfers')}
      load={{ ...past, value: past.value || jobs.length > 0 ? rows : undefined }}
      empty={{ text: t('transfers.none'), hint: t('transfers.none_hint') }}
      columns={[
        { header: t('field.title'), value: ({ title }) => title, flexible: true },
        { header: t('field.type'), value: ({ kind }) => t(`job.kind.${kind}`), dim: true },
        { header: t('field.status'), value: ({ state }) => state },
        { header: t('field.date'), value: ({ at }) => format.dateTime(at), dim: true, optional: true },
      ]}
      open={{ label: t('key.details'), run: showDetails }}
      outro={{ rows: OUTRO_ROWS, lines: (row) => standingLines(row, width, words, style) }}
      keys={(row) => [
        {
          keys: ['x'],
          label: t('screen.cancel').toLowerCase(),
          hint: true,
          when: Boolean(row?.cancel),
          run: () => row?.cancel?.(),
        },
        {
          keys: ['r'],
          label: t('key.retry'),
          hint: true,
          when: Boolean(row?.retry),
          run: () => row?.retry?.(),
        },
        { keys: ['n'], label: t('key.new_midia'), hint: true, run: () => app.navigation.go('createmidia') },
      ]}
    />
  );
}

/** While it runs, a bar for the whole and one for the file; afterwards, how it ended. */
function standingLines({ job, summary }: Transfer, width: number, { format }: Words, style: Style): string[] {
  const progress = job?.state === 'running' && transferOf(job);
  if (!progress) return wrap(summary, width);
  const { name = '', fileBytes = 0, fileSize } = progress;
  const bar = (share: number, text: string): string => progressBar(share, text, width, style);
  return [
    bar(shareDone(progress), summary),
    bar(fileSize ? fileBytes / fileSize : 0, fileSize ? `${name} · ${format.bytes(fileSize)}` : name),
  ];
}
