import { basename } from 'node:path';
import type { ReactNode } from 'react';
import { type Entry, isPublic, verdictOf } from '../../../features/upload/entry.js';
import type { ImportPlan } from '../../../features/upload/plan.js';
import { type Column, fit, truncate, widthOf, wrap } from '../../../present/columns.js';
import type { Words } from '../../../present/i18n.js';
import { safeLine } from '../../../present/safe.js';
import type { Tone } from '../../../present/style.js';
import { entryTitle } from '../../../present/upload/upload.js';
import { useScreen } from '../../kit/context.js';
import { Lines } from '../../kit/lines.js';
import { List, type ListProps } from '../../kit/list.js';
import { uploadTitle, whyText } from './job.js';
import { stepsLine } from './steps.js';

const STATES = [
  'planned',
  'again',
  'sending',
  'uploaded',
  'skipped',
  'ignored',
  'failed',
  'waiting',
] as const;
const TONES: Partial<Record<(typeof STATES)[number], Tone>> = {
  sending: 'waiting',
  waiting: 'waiting',
  uploaded: 'good',
  failed: 'bad',
};
const LEAST_HEIGHT_FOR_ALL = 16;

interface UploadTableProps extends Pick<ListProps<Entry>, 'cursor' | 'open' | 'isFollowing'> {
  plan: ImportPlan;
  step: 'check' | 'send';
  title: string;
  /** Styled lines above the table, the weightiest first. */
  intro: string[];
  /** The entry that is on its way. */
  sending?: Entry;
}

/** A row for each file, and under them the selected one's whole path and the reason for its state. */
export function UploadTable({ plan, step, title, intro, sending, ...list }: UploadTableProps): ReactNode {
  const { words, t, format, style, width, height } = useScreen();
  const { row, index, rows } = list.cursor;
  const { galaxia, mucua } = plan.destination;
  const isRoomy = height >= LEAST_HEIGHT_FOR_ALL;
  const heading = [
    stepsLine(step, `→ ${galaxia.name} / ${mucua.name}`, { t, style, width }),
    style.bold(truncate(`${title}: ${uploadTitle(plan.request)}`, width)),
  ];
  const top = isRoomy ? [...heading, ...intro.slice(0, 5), ''] : [...heading.slice(1), ...intro.slice(0, 2)];
  const outroRows = isRoomy ? 3 : 2;
  const place = `${format.number(index + 1)}/${format.number(rows.length)} · `;
  const outro =
    row && !list.isFollowing
      ? [
          style.dim(place + pathEnd(row.path, width - place.length)),
          ...wrap(safeLine(whyText(row, words)), width),
        ]
      : [];
  // The column keeps its width as the states change, or every row would be sent again.
  const stateHeader = t('job.kind.upload');
  const stateWidth = Math.max(
    widthOf(stateHeader),
    ...STATES.map((state) => widthOf(t(`upload.review.state.${state}`))),
  );
  const columns: Column<Entry>[] = [
    { header: t('upload.review.file'), value: ({ path }) => basename(path), flexible: true },
    { header: t('field.title'), value: (entry) => entryTitle(entry) ?? '', flexible: true },
    {
      header: t('upload.review.seen'),
      value: (entry) => visibilityCell(entry, words),
      tone: (entry) => (isPublic(entry) === false ? 'private' : undefined),
    },
    {
      header: fit(stateHeader, stateWidth),
      value: (entry) => t(`upload.review.state.${entry === sending ? 'sending' : stateOf(entry)}`),
      tone: (entry) => TONES[entry === sending ? 'sending' : stateOf(entry)],
    },
  ];
  return (
    <>
      <Lines lines={top} />
      <List {...list} columns={columns} height={height - top.length - outroRows} />
      <Lines lines={outro} height={outroRows} />
    </>
  );
}

function stateOf({ result, reason, wasDeleted }: Entry): (typeof STATES)[number] {
  if (reason?.is === 'not_reached') return 'waiting';
  return result === 'planned' && wasDeleted ? 'again' : result;
}

function visibilityCell(entry: Entry, { t }: Words): string {
  const isSeen = isPublic(entry);
  if (isSeen === undefined) return '';
  const seen = t(isSeen ? 'saber.public' : 'badge.private');
  return verdictOf(entry)?.cleaned.length ? `${seen}, ${t('upload.mark.cleaned')}` : seen;
}

/** The end of a path says most. */
function pathEnd(path: string, width: number): string {
  return truncate(path.length > width ? `…${path.slice(1 - width)}` : path, width);
}
