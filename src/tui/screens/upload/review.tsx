import { type ReactNode, useMemo } from 'react';
import type { Entry } from '../../../features/upload/entry.js';
import { type ImportPlan, type PlanSummary, revisePlan, summarize } from '../../../features/upload/plan.js';
import { requireProgram } from '../../../files/programs/program.js';
import { detailLines, truncate, wrap } from '../../../present/columns.js';
import { type Warning, warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { entryTitle, planRows, tallyText } from '../../../present/upload/upload.js';
import { planWarnings } from '../../../present/upload/warnings.js';
import { useKept, useKeys, useScreen } from '../../kit/context.js';
import { useCursor } from '../../kit/list.js';
import { UploadTable } from './table.js';

const SAID_OTHERWISE: Warning['kind'][] = [
  'upload_resent',
  'upload_unshown',
  'upload_gps_kept',
  'upload_gps_stripped',
];

interface Choices {
  titles: Record<string, string>;
  leftOut: string[];
  stripLocation?: boolean;
}

interface UploadReviewProps {
  /** As it was planned, before any correction. */
  first: ImportPlan;
  onSend(plan: ImportPlan): void;
  onBack(): void;
}

/** Nothing has been sent yet. The corrections outlive a step back to the form, and a dropped link. */
export function UploadReview({ first, onSend, onBack }: UploadReviewProps): ReactNode {
  const { app, words, t, style, width } = useScreen();
  const [choices, setChoices] = useKept<Choices>('choices', { titles: {}, leftOut: [] });
  const { plan, summary } = useMemo(() => {
    const revised = revisePlan(first, choices);
    return { plan: revised, summary: summarize(revised) };
  }, [first, choices]);
  const cursor = useCursor(plan.entries as Entry[]);
  const { row, index } = cursor;
  const strips = Boolean(plan.request.stripsLocation);
  const warnings = useMemo(() => warningsOf(plan, summary, words), [plan, summary, words]);

  async function retitle(entry: Entry): Promise<void> {
    const title =
      entry.result === 'planned' &&
      (await app.dialogs.ask(t('field.title'), entryTitle(entry), { text: entry.path }));
    if (title) setChoices({ ...choices, titles: { ...choices.titles, [entry.path]: title } });
  }

  function toggle({ path }: Entry): void {
    // Its copies go with it, or one of them would be sent in its place.
    const copies = first.entries.filter(
      ({ reason }) => reason?.is === 'same_as_earlier' && reason.original === path,
    );
    const paths = [path, ...copies.map((copy) => copy.path)];
    const others = choices.leftOut.filter((each) => !paths.includes(each));
    if (first.entries[index]?.result === 'planned')
      setChoices({ ...choices, leftOut: choices.leftOut.includes(path) ? others : [...others, ...paths] });
    cursor.moveTo(Math.min(index + 1, plan.entries.length - 1));
  }

  function toggleStripping(): void {
    if (!strips) requireProgram('exiftool', app.connection.host.env);
    setChoices({ ...choices, stripLocation: !strips });
  }

  function send(): void {
    if (summary.planned > 0) onSend(plan);
    else app.say('plain', `${t('upload.nothing')} ${tallyText(plan.entries, words)}.`);
  }

  const showPlan = (): Promise<void> =>
    app.dialogs.show(t('upload.review.title'), (room) => [
      ...detailLines(planRows(plan, summary, words), room, style),
      ...warnings.flatMap((warning) => ['', ...wrap(warning, room)]),
    ]);

  useKeys([
    { keys: ['ctrl+s'], label: t('upload.send').toLowerCase(), hint: true, run: send },
    {
      keys: ['space', 'x'],
      label: t('key.leave_out'),
      shown: 'x',
      hint: true,
      run: () => row && toggle(row),
    },
    {
      keys: ['s'],
      label: t(strips ? 'key.keep_positions' : 'key.strip_positions'),
      when: summary.withGps > 0 || plan.uncompared > 0,
      run: toggleStripping,
    },
    { keys: ['e'], run: () => row && retitle(row) },
    { keys: ['i'], label: t('key.details'), hint: true, run: showPlan },
    { keys: ['escape'], label: t('key.back'), hint: true, run: onBack },
  ]);

  const { planned, bytes, items, publicItems, skipped, ignored, failed, withGps } = summary;
  const facts = [
    `${t(plan.uncompared > 0 ? 'upload.plan.at_most' : 'upload.plan.send')}: ${t('upload.amount', { count: planned, bytes })}`,
    `${t('upload.plan.public')}: ${t('upload.plan.public_items', { publicItems, count: items })}`,
    skipped + ignored + failed > 0 && t('upload.review.staying', { count: skipped + ignored + failed }),
  ];
  const positions = truncate(
    t(strips ? 'upload.review.will_strip' : 'upload.review.positions', { count: withGps }),
    width - 2,
  );
  const intro = [
    truncate(facts.filter(Boolean).join(' · '), width),
    ...(withGps > 0
      ? [strips ? style.good(`✓ ${positions}`) : style.accent(style.bold(`! ${positions}`))]
      : []),
    ...warnings.map((warning) => style.accent(truncate(`! ${warning}`, width))),
  ];
  return (
    <UploadTable
      plan={plan}
      title={t('upload.review.title')}
      intro={intro}
      cursor={cursor}
      open={{ label: t('field.title').toLowerCase(), run: retitle }}
    />
  );
}

/** The commands' warnings that advise a flag are said here in the screen's own terms. */
function warningsOf(plan: ImportPlan, summary: PlanSummary, words: Words): string[] {
  const all = planWarnings(plan, summary, words);
  const reworded = (kind: 'resent' | 'unshown'): string[] =>
    all.flatMap((each) => (each.kind === `upload_${kind}` ? words.t(`upload.review.${kind}`, each) : []));
  const others = all.filter(({ kind }) => !SAID_OTHERWISE.includes(kind));
  return [...reworded('resent'), ...others.map((each) => warningText(each, words)), ...reworded('unshown')];
}
