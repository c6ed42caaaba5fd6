import { type ReactNode, useMemo } from 'react';
import { awaitsResending, type Entry } from '../../../features/upload/entry.js';
import { type ImportPlan, type PlanSummary, revisePlan, summarize } from '../../../features/upload/plan.js';
import { detailLines, truncate, wrap } from '../../../present/columns.js';
import { warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { gateLines, gateTally, isAnyHeld } from '../../../present/upload/gate.js';
import { entryTitle, planRows, tallyText } from '../../../present/upload/upload.js';
import { planWarnings } from '../../../present/upload/warnings.js';
import { useKept, useKeys, useScreen } from '../../kit/context.js';
import { useCursor } from '../../kit/list.js';
import { UploadTable } from './table.js';

interface Choices {
  titles: Record<string, string>;
  leftOut: string[];
  resends?: boolean;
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
  const deleted = useMemo(() => first.entries.filter(awaitsResending).length, [first]);
  const verdicts = useMemo(() => gateTally(plan.entries, words), [plan, words]);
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

  function send(): void {
    if (summary.planned > 0) onSend(plan);
    else app.say('plain', `${t('upload.nothing')} ${tallyText(plan.entries, words)}.`);
  }

  const showPlan = (): Promise<void> =>
    app.dialogs.show(t('upload.review.title'), (room) => [
      ...detailLines(planRows(plan, summary, words), room, style),
      ...[
        ...gateLines(plan.entries, words),
        ...(isAnyHeld(plan.entries) ? [t('gate.private_means')] : []),
        ...warnings,
      ].flatMap((warning) => ['', ...wrap(warning, room)]),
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
      label: t('upload.review.resend'),
      when: deleted > 0,
      hint: true,
      run: () => setChoices({ ...choices, resends: !choices.resends }),
    },
    { keys: ['e'], run: () => row && retitle(row) },
    { keys: ['i'], label: t('key.details'), hint: true, run: showPlan },
    { keys: ['escape'], label: t('key.back'), hint: true, run: onBack },
  ]);

  const { planned, bytes, items, publicItems, skipped, ignored, failed } = summary;
  const facts = [
    `${t(plan.uncompared > 0 ? 'upload.plan.at_most' : 'upload.plan.send')}: ${t('upload.amount', { count: planned, bytes })}`,
    `${t('upload.plan.public')}: ${t('upload.plan.public_items', { publicItems, count: items })}`,
    skipped + ignored + failed > 0 && t('upload.review.staying', { count: skipped + ignored + failed }),
  ];

  const intro = [
    truncate(facts.filter(Boolean).join(' · '), width),
    ...(deleted > 0 && !choices.resends
      ? [style.accent(truncate(`! ${t('upload.review.deleted', { count: deleted })}`, width))]
      : []),
    ...verdicts.map((line) => truncate(line, width)),
    ...warnings.map((warning) => style.accent(truncate(`! ${warning}`, width))),
  ];
  return (
    <UploadTable
      plan={plan}
      step="check"
      title={t('upload.review.title')}
      intro={intro}
      cursor={cursor}
      open={{ label: t('key.retitle'), run: retitle }}
    />
  );
}

/** The commands' warning that advises a flag is said here in the screen's own terms. */
function warningsOf(plan: ImportPlan, summary: PlanSummary, words: Words): string[] {
  return planWarnings(plan, summary, words).map((each) =>
    each.kind === 'upload_unshown' ? words.t('upload.review.unshown', each) : warningText(each, words),
  );
}
