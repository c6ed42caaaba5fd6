import { type ReactNode, useMemo, useState } from 'react';
import { groupBy } from '../../domain/lists.js';
import { fit, truncate, widthOf } from '../../present/columns.js';
import { useKeys, useScreen } from '../kit/context.js';
import { Lines } from '../kit/lines.js';
import { matching } from '../kit/matching.js';
import type { Option, SectionsDialog } from '../state/dialogs.js';
import type { Binding } from '../state/keyboard.js';
import { filterKeys, filterLine, Panel, PANEL_EDGE, useDismissal } from './panel.js';

const POINTER_WIDTH = 2;
const GAP = '  ';

/** A line of a column: an option, a section's heading, or '' between two sections. */
type Line = Option<unknown> | string;

interface Column {
  lines: Line[];
  noteWidth: number;
  width: number;
}

/** Options in sections, side by side, so that all of them are in view: the menu, and the keys. */
export function Sections({ dialog }: { dialog: SectionsDialog }): ReactNode {
  const { t, style, ...room } = useScreen();
  const { byKey } = dialog;
  const [typed, setTyped] = useState('');
  const [index, setIndex] = useState(0);
  const most = room.width - PANEL_EDGE.width;
  const top = byKey ? 0 : 1;
  const rows = room.height - PANEL_EDGE.height - top;

  const whole = useMemo(() => layOut(dialog.options, most, rows), [dialog, most, rows]);
  // The box keeps its size while it is filtered.
  const width = Math.max(...whole.map(widthOfPage));
  const height = Math.max(...whole.flat().map(({ lines }) => lines.length));
  const found = matching(dialog.options, typed).map((option) => ({ ...option, section: undefined }));
  const pages = typed.trim() ? layOut(found, width, height) : whole;
  const columns = pages.flat();
  const options = columns.flatMap(optionsIn);
  const selected = options[index];
  const holdsSelected = ({ lines }: Column): boolean => lines.some((line) => line === selected);
  const page = pages.find((each) => each.some(holdsSelected)) ?? [];

  const move = (step: number) => () => setIndex((index + step + options.length) % (options.length || 1));
  /** To the option of the next column that is nearest to the same row. */
  const cross = (step: number) => () => {
    const from = columns.findIndex(holdsSelected);
    const row = columns[from]?.lines.findIndex((line) => line === selected) ?? 0;
    const to = columns.at((from + step) % columns.length);
    const nearest = to && (optionsIn({ lines: to.lines.slice(row) })[0] ?? optionsIn(to).at(-1));
    if (nearest) setIndex(options.indexOf(nearest));
  };
  function filter(by: string): void {
    setTyped(by);
    setIndex(0);
  }
  const shortcut: Binding = {
    keys: [],
    takes: (key) => !['q', '?', 'escape'].includes(key.name) && byKey?.(key) !== undefined,
    run: (key) => dialog.close(byKey?.(key)),
  };
  useKeys(
    [
      ...(byKey ? [] : filterKeys(typed, filter)),
      { keys: ['enter'], label: t('key.choose'), hint: true, run: () => selected && dialog.close(selected) },
      { keys: ['down', 'j', 'tab'], label: t('key.move'), shown: '↑ ↓ ← →', hint: true, run: move(1) },
      { keys: ['up', 'k', 'shift+tab'], run: move(-1) },
      { keys: ['right', 'pagedown'], run: cross(1) },
      { keys: ['left', 'pageup'], run: cross(-1) },
      shortcut,
    ],
    'overlay',
  );
  useDismissal(dialog, 'q', '?');

  function cell({ lines, noteWidth, width: cells }: Column, row: number): string {
    const line = lines[row] ?? '';
    if (typeof line === 'string')
      return line ? style.accent(style.bold(fit(line, cells))) : ' '.repeat(cells);
    const note = fit(line.note ?? '', noteWidth);
    const label = fit(line.label, cells - POINTER_WIDTH - noteWidth);
    return line === selected ? style.inverse(`▸ ${note}${label}`) : `  ${style.bold(note)}${label}`;
  }
  const body = Array.from({ length: height }, (_, row) => page.map((each) => cell(each, row)).join(GAP));
  return (
    <Panel
      title={pages.length > 1 ? `${dialog.title} ${pages.indexOf(page) + 1}/${pages.length}` : dialog.title}
      width={width}
      height={height + top}
    >
      {!byKey && <Lines lines={[filterLine(typed, width, t, style)]} />}
      <Lines lines={selected ? body : [`  ${style.dim(truncate(t('search.none'), width - 2))}`]} />
    </Panel>
  );
}

function optionsIn({ lines }: Pick<Column, 'lines'>): Option<unknown>[] {
  return lines.filter((line) => typeof line !== 'string');
}

function widthOfPage(columns: Column[]): number {
  return columns.reduce((sum, { width }) => sum + GAP.length + width, -GAP.length);
}

/** Pages of columns. The blank lines between sections give way when that saves a page. */
function layOut(options: Option<unknown>[], width: number, height: number): Column[][] {
  const sections = [...groupBy(options, ({ section }) => section ?? '')].map(([heading, members]) =>
    heading ? [heading, ...members] : members,
  );
  const airy = pagesOf(columnsOf(sections, height, ['']), width);
  const tight = pagesOf(columnsOf(sections, height, []), width);
  return tight.length < airy.length ? tight : airy;
}

/** A section is split only when it is taller than a column. */
function columnsOf(sections: Line[][], height: number, between: Line[]): Line[][] {
  const columns: Line[][] = [];
  for (const section of sections) {
    const last = columns.at(-1);
    if (last && last.length + between.length + section.length <= height) last.push(...between, ...section);
    else for (let at = 0; at < section.length; at += height) columns.push(section.slice(at, at + height));
  }
  return columns;
}

function pagesOf(columns: Line[][], width: number): Column[][] {
  const pages: Column[][] = [];
  for (const lines of columns) {
    const noteWidth = Math.max(...optionsIn({ lines }).map(({ note }) => (note ? widthOf(note) + 2 : 0)));
    const widths = lines.map((line) =>
      typeof line === 'string' ? widthOf(line) : POINTER_WIDTH + noteWidth + widthOf(line.label),
    );
    const column = { lines, noteWidth, width: Math.min(width, Math.max(...widths)) };
    const last = pages.at(-1);
    if (last && widthOfPage([...last, column]) <= width) last.push(column);
    else pages.push([column]);
  }
  return pages;
}
