import { Box } from 'ink';
import type { ReactNode } from 'react';
import { truncate, widthOf, wrap } from '../../present/columns.js';
import type { Translate } from '../../present/i18n.js';
import { safeLine, safeText } from '../../present/safe.js';
import type { Style } from '../../present/style.js';
import { useKeys, useScreen } from '../kit/context.js';
import { Lines } from '../kit/lines.js';
import type { Dialog } from '../state/dialogs.js';
import type { Binding } from '../state/keyboard.js';

/** Cells that the border and its padding take, across and down. */
export const PANEL_EDGE = { width: 4, height: 2 };
export const QUESTION_WIDTH = 56;
const MOST_TYPED = 4096;

interface PanelProps {
  title: string;
  /** Of the inside. */
  width: number;
  height: number;
  children: ReactNode;
}

/** A bordered box that floats over the screen. A blank cell at each side keeps the screen's words off it. */
export function Panel({ title, width, height, children }: PanelProps): ReactNode {
  const room = useScreen();
  const { accent, bold } = useScreen().style;
  const name = truncate(title, width - 2);
  const left = Math.max(0, Math.floor((room.width - width - PANEL_EDGE.width) / 2));
  const top = Math.max(0, Math.floor((room.height - height - PANEL_EDGE.height) / 2));
  const margin = ' '.repeat(Math.min(1, left));
  const border = [
    `${accent('╭─')} ${bold(name)} ${accent(`${'─'.repeat(Math.max(0, width - widthOf(name) - 1))}╮`)}`,
    ...Array<string>(height).fill(accent(`│${' '.repeat(width + 2)}│`)),
    accent(`╰${'─'.repeat(width + 2)}╯`),
  ].map((line) => margin + line + margin);
  return (
    <>
      <Box
        position="absolute"
        marginLeft={left - margin.length}
        marginTop={top}
        width={width + PANEL_EDGE.width + 2 * margin.length}
      >
        <Lines lines={border} />
      </Box>
      <Box
        position="absolute"
        marginLeft={left + 2}
        marginTop={top + 1}
        width={width}
        height={height}
        flexDirection="column"
      >
        {children}
      </Box>
    </>
  );
}

/** What to read before answering, and a blank line, in at most `rows`. */
export function introOf(text: string | undefined, width: number, rows: number): string[] {
  const lines = text ? wrap(safeText(text), width) : [];
  if (lines.length === 0 || rows < 1) return [];
  return lines.length > rows ? [...lines.slice(0, rows - 1), '…'] : [...lines, ''].slice(0, rows);
}

/** The keys that type into a dialog's filter. */
export function filterKeys(typed: string, filter: (by: string) => void): Binding[] {
  return [
    { keys: ['text'], run: (key) => filter((typed + safeLine(key.text ?? '')).slice(0, MOST_TYPED)) },
    { keys: ['backspace'], run: () => filter(typed.replace(/.$/u, '')) },
    { keys: ['ctrl+u', 'ctrl+w'], run: () => filter('') },
  ];
}

export function filterLine(typed: string, width: number, t: Translate, style: Style): string {
  const prompt = typed
    ? truncate(typed.slice(3 - width), width - 3) + style.inverse(' ')
    : style.dim(t('picker.filter'));
  return `${style.dim('/')} ${prompt}`;
}

export function useDismissal(dialog: Dialog, ...alsoBy: string[]): void {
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
