import { Box, Text } from 'ink';
import TextInput from 'ink-text-input';
import { type ReactNode, useState } from 'react';
import { truncate, widthOf } from '../../present/columns.js';
import { safeLine, safeText } from '../../present/safe.js';
import type { Layer } from '../state/keyboard.js';
import { useKeys, useScreen, useWatched, useWidgetInput } from './context.js';
import { completion } from './matching.js';

const LINE_BREAK_MARK = '↵';
const LAST_LETTER = /\P{M}?\p{M}*$/u;
const FIRST_LETTER = /^\P{M}?\p{M}*/u;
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
  /** Values that Tab completes, most likely first. */
  known?: string[];
}

/** A value as one line. */
export function fieldLine(value: string, isSecret = false): string {
  return isSecret ? '•'.repeat(value.length) : safeText(value).replaceAll('\n', LINE_BREAK_MARK);
}

/**
 * The field that has the focus. The widget cannot move its cursor as a shell does, so it is given only the
 * text before the cursor, and types at its end.
 */
export function TextField({
  value,
  onChange,
  width,
  isSecret,
  isLong,
  layer = 'field',
  known = [],
}: TextFieldProps): ReactNode {
  const { app, t, style } = useScreen();
  const widget = useWidgetInput();
  const isCovered = useWatched(app.dialogs.current) !== undefined && layer !== 'overlay';
  const [fromEnd, setFromEnd] = useState(0);
  const [isTyping, setTyping] = useState(false);
  const cursor = Math.max(0, value.length - fromEnd);
  const [head, tail] = [value.slice(0, cursor), value.slice(cursor)];
  const [last = '', next = ''] = [LAST_LETTER.exec(head.slice(-64))?.[0], FIRST_LETTER.exec(tail)?.[0]];
  const offer = isTyping && !tail ? completion(value, known) : undefined;

  function edit(before: string, after: string): void {
    if (before + after !== value) onChange(before + after);
    setFromEnd(after.length);
  }

  function insert(typed: string): void {
    const text = typed.length === 1 ? typed : typed.replace(/[\r\n]+$/, '');
    setTyping(true);
    if (value.length + text.length > MAX_FIELD_CHARACTERS)
      app.say('bad', t('form.too_long', { limit: MAX_FIELD_CHARACTERS }));
    else widget.type(isLong ? fieldLine(text) : safeLine(text));
  }

  function accept(edited: string): void {
    const typed = edited.slice(head.length);
    edit(isSecret ? edited : (head + typed.replaceAll(LINE_BREAK_MARK, '\n')).normalize('NFC'), tail);
  }

  const shorter = head.slice(0, head.length - last.length);
  useKeys(
    [
      { keys: ['text'], run: ({ text = '' }) => insert(text) },
      { keys: ['tab', 'right'], when: Boolean(offer), run: () => edit(offer?.whole ?? value, '') },
      { keys: ['left'], run: () => edit(shorter, last + tail) },
      { keys: ['right'], run: () => edit(head + next, tail.slice(next.length)) },
      { keys: ['home', 'ctrl+a'], run: () => edit('', value) },
      { keys: ['end', 'ctrl+e'], run: () => edit(value, '') },
      { keys: ['backspace'], run: () => edit(shorter, tail) },
      { keys: ['delete', 'ctrl+d'], run: () => edit(head, tail.slice(next.length)) },
      { keys: ['ctrl+w'], run: () => edit(head.replace(/\S*\s*$/, ''), tail) },
      { keys: ['ctrl+k'], run: () => edit(head, '') },
      { keys: ['ctrl+u'], label: t('key.clear_field'), run: () => edit('', '') },
    ],
    layer,
  );

  const before = scrolled(fieldLine(head, isSecret), width);
  const [under = ' ', ...after] = truncate(fieldLine(offer?.rest ?? tail, isSecret), width - widthOf(before));
  const rest = offer ? style.dim(after.join('')) : after.join('');
  return (
    <>
      <Text wrap="truncate">{before + (isCovered ? under : style.inverse(under)) + rest}</Text>
      <Box display="none">
        <TextInput
          key={head.length}
          value={head}
          mask=" "
          showCursor={false}
          focus={!isCovered}
          onChange={accept}
        />
      </Box>
    </>
  );
}

/** The end of `head`, with room for the cursor. It moves half a field at a time, so most keys change one cell. */
function scrolled(head: string, width: number): string {
  const letters = [...head];
  const step = Math.max(1, Math.floor(width / 2));
  let start = letters.length < width ? 0 : (Math.floor((letters.length - width) / step) + 1) * step;
  while (start < letters.length && widthOf(letters.slice(start).join('')) >= width) start++;
  return letters.slice(start).join('');
}
