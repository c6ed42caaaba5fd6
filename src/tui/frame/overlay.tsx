import { Text } from 'ink';
import SelectInput from 'ink-select-input';
import { type ReactNode, useState } from 'react';
import { fit, truncate, widthOf, wrap } from '../../present/columns.js';
import { safeText } from '../../present/safe.js';
import { useApp, useScreen, useWatched } from '../kit/context.js';
import { pageKeys } from '../kit/detail.js';
import { Lines } from '../kit/lines.js';
import { clamp, screenfulOf } from '../kit/screenful.js';
import { TextField } from '../kit/text-field.js';
import { useKeys, useWidgetInput } from '../kit/use-keys.js';
import type { ChoiceDialog, Dialog, ReadingDialog, TextDialog } from '../state/dialogs.js';
import { Panel, PANEL_EDGE } from './panel.js';

const QUESTION_WIDTH = 56;
const READING_WIDTH = 84;

export function Overlay(): ReactNode {
  const dialog = useWatched(useApp().dialogs.current);
  if (!dialog) return null;
  if (dialog.kind === 'choice') return <Choice key={dialog.id} dialog={dialog} />;
  return dialog.kind === 'text' ? (
    <Question key={dialog.id} dialog={dialog} />
  ) : (
    <Reading key={dialog.id} dialog={dialog} />
  );
}

function useDismissal(dialog: Dialog, ...alsoBy: string[]): void {
  const { t } = useScreen();
  useKeys(
    [
      {
        keys: ['escape', ...alsoBy],
        label: t('key.close'),
        shown: 'esc',
        hint: true,
        run: () => dialog.close(),
      },
    ],
    'overlay',
  );
}

function introOf(text: string | undefined, width: number): string[] {
  return text ? [...wrap(safeText(text), width), ''] : [];
}

function Indicator({ isSelected }: { isSelected?: boolean }): ReactNode {
  return <Text>{useScreen().style.accent(isSelected ? '▸ ' : '  ')}</Text>;
}

function Item({ isSelected, label }: { isSelected?: boolean; label: string }): ReactNode {
  const { accent, bold } = useScreen().style;
  return <Text wrap="truncate">{isSelected ? accent(bold(label)) : label}</Text>;
}

function Choice({ dialog }: { dialog: ChoiceDialog }): ReactNode {
  const { t, style } = useScreen();
  const { dim } = style;
  const room = useScreen();
  const widget = useWidgetInput();
  const { title, text, options } = dialog;
  const [index, setIndex] = useState(dialog.initial);

  const natural = options.map(({ label, note }) => widthOf(label) + (note ? widthOf(note) + 2 : 0) + 3);
  const width = Math.min(
    room.width - PANEL_EDGE.width,
    natural.reduce(
      (most, each) => Math.max(most, each),
      Math.max(widthOf(title) + 8, text ? QUESTION_WIDTH : 22),
    ),
  );
  const intro = introOf(text, width).slice(0, Math.max(0, room.height - PANEL_EDGE.height - 2));
  const { start, size, number, count } = screenfulOf(
    index,
    options.length,
    room.height - PANEL_EDGE.height - intro.length,
  );
  const items = options.slice(start, start + size).map(({ label, note = '' }, offset) => {
    const shownNote = truncate(note, Math.floor(width / 2));
    return { value: start + offset, label: fit(label, width - 2 - widthOf(shownNote)) + dim(shownNote) };
  });

  /** The widget moves within a screenful; crossing to another is ours. */
  const move = (step: number) => () => {
    const next = (index + step + options.length) % options.length;
    if (next >= start && next < start + size) widget.press(step > 0 ? 'down' : 'up');
    else setIndex(next);
  };
  const turn = (step: number) => () => setIndex(((number - 1 + step + count) % count) * size);
  useKeys(
    [
      {
        keys: ['enter'],
        label: t('key.choose'),
        hint: true,
        when: options.length > 0,
        run: () => widget.press('enter'),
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
  useDismissal(dialog, 'q', ...(dialog.isSide ? ['m'] : []));

  return (
    <Panel
      title={count > 1 ? `${title} ${number}/${count}` : title}
      width={width}
      height={dialog.isSide ? room.height - PANEL_EDGE.height : intro.length + size}
      isSide={dialog.isSide}
    >
      <Lines lines={intro} />
      <SelectInput
        key={start}
        items={items}
        initialIndex={clamp(index - start, 0, size - 1)}
        indicatorComponent={Indicator}
        itemComponent={Item}
        onHighlight={({ value }) => setIndex(value)}
        onSelect={({ value }) => dialog.close(value)}
      />
    </Panel>
  );
}

function Question({ dialog }: { dialog: TextDialog }): ReactNode {
  const { t, style } = useScreen();
  const { dim } = style;
  const room = useScreen();
  const width = Math.min(room.width - PANEL_EDGE.width, Math.max(QUESTION_WIDTH, widthOf(dialog.title) + 4));
  const [value, setValue] = useState(dialog.initial);
  const intro = introOf(dialog.text, width);
  useKeys(
    [{ keys: ['enter'], label: t('key.accept'), hint: true, run: () => dialog.close(value) }],
    'overlay',
  );
  useDismissal(dialog);
  return (
    <Panel title={dialog.title} width={width} height={intro.length + 1}>
      <Lines lines={intro.map(dim)} />
      <TextField value={value} onChange={setValue} width={width} isSecret={dialog.isSecret} layer="overlay" />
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
    <Panel
      title={pages > 1 ? `${dialog.title} ${page + 1}/${pages}` : dialog.title}
      width={width}
      height={height}
    >
      <Lines lines={lines.slice(page * height, (page + 1) * height)} />
    </Panel>
  );
}
