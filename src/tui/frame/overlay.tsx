import { Text } from 'ink';
import SelectInput from 'ink-select-input';
import { type ReactNode, useMemo, useState } from 'react';
import { fit, truncate, widthOf } from '../../present/columns.js';
import { useApp, useKeys, useScreen, useWatched, useWidgetInput } from '../kit/context.js';
import { pageKeys } from '../kit/detail.js';
import { clamp, Lines, refusalLines, screenfulOf } from '../kit/lines.js';
import { matching } from '../kit/matching.js';
import { TextField } from '../kit/text-field.js';
import type { ChoiceDialog, ReadingDialog, TextDialog } from '../state/dialogs.js';
import { Watched } from '../state/watched.js';
import { filterKeys, filterLine, introOf, Panel, PANEL_EDGE, QUESTION_WIDTH, useDismissal } from './panel.js';
import { Sections } from './sections.js';

const READING_WIDTH = 84;
const NONE_KNOWN = new Watched<string[]>([]);

export function Overlay(): ReactNode {
  const dialog = useWatched(useApp().dialogs.current);
  if (!dialog) return null;
  if (dialog.kind === 'choice') return <Choice key={dialog.id} dialog={dialog} />;
  if (dialog.kind === 'sections') return <Sections key={dialog.id} dialog={dialog} />;
  return dialog.kind === 'text' ? (
    <Question key={dialog.id} dialog={dialog} />
  ) : (
    <Reading key={dialog.id} dialog={dialog} />
  );
}

function Question({ dialog }: { dialog: TextDialog }): ReactNode {
  const { t, style, ...room } = useScreen();
  const width = Math.min(room.width - PANEL_EDGE.width, Math.max(QUESTION_WIDTH, widthOf(dialog.title) + 4));
  const [value, setValue] = useState(dialog.initial);
  const known = useWatched(dialog.known ?? NONE_KNOWN);
  const outro = dialog.refusal ? ['', ...refusalLines(dialog.refusal, width, style)] : [];
  const intro = introOf(dialog.text, width, room.height - PANEL_EDGE.height - 1 - outro.length);
  useKeys(
    [{ keys: ['enter'], label: t('key.accept'), hint: true, run: () => dialog.close(value) }],
    'overlay',
  );
  useDismissal(dialog);
  return (
    <Panel title={dialog.title} width={width} height={intro.length + 1 + outro.length}>
      <Lines lines={intro} />
      <TextField
        value={value}
        onChange={setValue}
        width={width}
        isSecret={dialog.isSecret}
        known={known}
        layer="overlay"
      />
      <Lines lines={outro} />
    </Panel>
  );
}

function Reading({ dialog }: { dialog: ReadingDialog }): ReactNode {
  const { t } = useScreen();
  const room = useScreen();
  const most = Math.min(room.width - PANEL_EDGE.width, READING_WIDTH);
  const lines = dialog.lines(most);
  const needed = lines.reduce((widest, line) => Math.max(widest, widthOf(line)), widthOf(dialog.title) + 8);
  const width = Math.min(most, needed);
  const height = clamp(lines.length, 1, room.height - PANEL_EDGE.height);
  const pages = Math.ceil(lines.length / height);
  const [page, setPage] = useState(0);
  useKeys(pageKeys(page, pages, setPage, t('key.page')), 'overlay');
  useDismissal(dialog, 'q', '?', 'enter');
  return (
    <Panel title={pagedTitle(dialog.title, page + 1, pages)} width={width} height={height}>
      <Lines lines={lines.slice(page * height, (page + 1) * height)} />
    </Panel>
  );
}

function pagedTitle(title: string, page: number, pages: number): string {
  return pages > 1 ? `${title} (${page}/${pages})` : title;
}

const LEAST_WIDTH = 30;

/** A picker, which filters as one types, or the answers to a question. */
function Choice({ dialog }: { dialog: ChoiceDialog }): ReactNode {
  const { t, style, ...room } = useScreen();
  const widget = useWidgetInput();
  const { title, text, isQuestion = false } = dialog;
  const [index, setIndex] = useState(dialog.initial);
  const [typed, setTyped] = useState('');
  const options = useMemo(() => {
    const own = typed.trim() ? dialog.typed?.(typed.trim()) : undefined;
    const found = matching(dialog.options, typed);
    return own && !found.some(({ value }) => value === own.value) ? [...found, own] : found;
  }, [dialog, typed]);

  // The box keeps its size while it is filtered.
  const natural = useMemo(
    () =>
      dialog.options.reduce(
        (most, { label, note }) => Math.max(most, widthOf(label) + (note ? widthOf(note) + 2 : 0) + 3),
        Math.max(widthOf(dialog.title) + 8, dialog.text ? QUESTION_WIDTH : LEAST_WIDTH),
      ),
    [dialog],
  );
  const width = Math.min(room.width - PANEL_EDGE.width, natural);
  const inside = room.height - PANEL_EDGE.height;
  const top = isQuestion
    ? introOf(text, width, inside - Math.min(3, options.length))
    : [...introOf(text, width, inside - 4), filterLine(typed, width, t, style)];
  const rows = clamp(dialog.options.length, 1, inside - top.length);
  // Whole pages, since a box that is half empty seems to have no more.
  const { start, size, number, count } = screenfulOf(index, Math.ceil(options.length / rows) * rows, rows);
  const items = options.slice(start, start + size).map(({ label, note = '' }, offset) => {
    const shownNote = truncate(note, Math.floor(width / 2));
    const name = fit(label, width - 2 - widthOf(shownNote));
    const value = start + offset;
    return {
      value,
      label: value === index ? style.inverse(`▸ ${name}${shownNote}`) : `  ${name}${style.dim(shownNote)}`,
    };
  });

  /** The widget moves within a screenful; crossing to another is ours. */
  const move = (step: number) => () => {
    const next = (index + step + options.length) % Math.max(1, options.length);
    if (options.length > 0 && next >= start && next < start + size) widget.press(step > 0 ? 'down' : 'up');
    else setIndex(next);
  };
  const turn = (step: number) => () => setIndex(((number - 1 + step + count) % count) * size);
  function filter(by: string): void {
    setTyped(by);
    setIndex(0);
  }
  useKeys(
    [
      ...(isQuestion ? [] : filterKeys(typed, filter)),
      {
        keys: ['enter'],
        label: t('key.choose'),
        hint: true,
        run: () => options.length > 0 && widget.press('enter'),
      },
      { keys: ['down', 'j', 'tab'], label: t('key.move'), shown: '↑ ↓', hint: true, run: move(1) },
      { keys: ['up', 'k', 'shift+tab'], run: move(-1) },
      {
        keys: ['right', 'pagedown'],
        label: t('key.page'),
        shown: '← →',
        hint: true,
        when: count > 1,
        run: turn(1),
      },
      { keys: ['left', 'pageup'], when: count > 1, run: turn(-1) },
    ],
    'overlay',
  );
  useDismissal(dialog, 'q');

  return (
    <Panel title={pagedTitle(title, number, count)} width={width} height={top.length + rows}>
      <Lines lines={options.length > 0 ? top : [...top, `  ${style.dim(t('search.none'))}`]} />
      <SelectInput
        key={`${start} ${typed}`}
        items={items}
        initialIndex={clamp(index - start, 0, size - 1)}
        indicatorComponent={NoIndicator}
        itemComponent={Item}
        onHighlight={({ value }) => setIndex(value)}
        onSelect={({ value }) => dialog.close(options[value])}
      />
    </Panel>
  );
}

const NoIndicator = (): ReactNode => null;
const Item = ({ label }: { label: string }): ReactNode => <Text wrap="truncate">{label}</Text>;
