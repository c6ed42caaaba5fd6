import { Text, Transform } from 'ink';
import TextInput from 'ink-text-input';
import { type ReactNode, useState } from 'react';
import { widthOf } from '../../present/columns.js';
import { safeLine, safeText } from '../../present/safe.js';
import type { Layer } from '../state/keyboard.js';
import { cellsOf, textOfCells } from '../terminal/cells.js';
import { useScreen, useWatched } from './context.js';
import { useKeys, useWidgetInput } from './use-keys.js';

const LINE_BREAK_MARK = '↵';
const LONE_SURROGATE = /\p{Cs}/gu;
/** Far above any title or description. An article's text goes through the editor instead. */
const MAX_FIELD_CHARACTERS = 20_000;

export interface TextFieldProps {
  value: string;
  onChange(value: string): void;
  width: number;
  isSecret?: boolean;
  /** Keeps the line breaks of a paste. */
  isLong?: boolean;
  layer?: Layer;
}

/** A value as one line. */
export function fieldLine(value: string, isSecret = false): string {
  return isSecret ? '•'.repeat(value.length) : safeText(value).replaceAll('\n', LINE_BREAK_MARK);
}

/** The field that has the focus. It scrolls sideways to keep the cursor in view. */
export function TextField({
  value,
  onChange,
  width,
  isSecret,
  isLong,
  layer = 'field',
}: TextFieldProps): ReactNode {
  const { app, t } = useScreen();
  const widget = useWidgetInput();
  const isCovered = useWatched(app.dialogs.current) !== undefined && layer !== 'overlay';
  // The widget puts its cursor at the end only when it is made anew.
  const [generation, setGeneration] = useState(0);

  function insert(typed: string): void {
    const text = typed.length === 1 ? typed : typed.replace(/[\r\n]+$/, '');
    if (value.length + text.length > MAX_FIELD_CHARACTERS)
      app.say('bad', t('form.too_long', { limit: MAX_FIELD_CHARACTERS }));
    else widget.type(isLong ? fieldLine(text) : safeLine(text));
  }

  function replace(text: string): void {
    if (text !== value) onChange(text);
    setGeneration(generation + 1);
  }

  useKeys(
    [
      { keys: ['text'], run: ({ text = '' }) => insert(text) },
      { keys: ['left', 'right', 'backspace', 'delete'], run: ({ name }) => widget.press(name) },
      { keys: ['end'], run: () => replace(value) },
      { keys: ['ctrl+u'], label: t('key.clear_field'), run: () => replace('') },
      { keys: ['ctrl+w'], run: () => replace(value.replace(/\S*\s*$/, '')) },
    ],
    layer,
  );

  function accept(edited: string): void {
    const text = edited.replace(LONE_SURROGATE, '');
    onChange(isSecret ? text : text.replaceAll(LINE_BREAK_MARK, '\n').normalize('NFC'));
  }

  return (
    <Text wrap="truncate">
      <Transform transform={(line) => aroundCursor(line, width)}>
        <TextInput
          key={generation}
          value={isSecret ? value : fieldLine(value)}
          mask={isSecret ? '•' : undefined}
          focus={!isCovered}
          onChange={accept}
        />
      </Transform>
    </Text>
  );
}

/** Moves by half a field at a time, so that most keys change a single cell. */
function aroundCursor(line: string, width: number): string {
  const cells = cellsOf(line, true);
  const cursor = Math.max(
    0,
    cells.findIndex(({ style }) => style === '7'),
  );
  const step = Math.max(1, Math.floor(width / 2));
  const start = cursor < width ? 0 : (Math.floor((cursor - width) / step) + 1) * step;
  const shown = cells.slice(start, start + width);
  while (widthOf(shown.map(({ text }) => text).join('')) > width) {
    if (cursor - start > step) shown.shift();
    else shown.pop();
  }
  return textOfCells(shown).replaceAll('\x1b[m', '\x1b[27m');
}
