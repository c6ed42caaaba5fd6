import { Box, Text } from 'ink';
import type { ReactNode } from 'react';
import type { Connection } from '../../engine/connection.js';
import { fit, truncate, widthOf } from '../../present/columns.js';
import type { Option } from '../state/dialogs.js';
import type { Key } from '../terminal/key-decoder.js';
import { useKeys, useScreen, useSelectionStyle } from './context.js';
import { fieldLine, TextField } from './text-field.js';
import type { Values } from './use-draft.js';
import { useLoad } from './use-load.js';

const LEAST_VALUE_WIDTH = 24;

export interface FormField {
  name: string;
  label: string;
  /** `true`, or the field's own message for when it is left empty. */
  required?: boolean | string;
  isSecret?: boolean;
  /** Out of view until more fields are asked for. */
  isExtra?: boolean;
  /** Keeps line breaks. */
  isLong?: boolean;
  /** Shown under the form while the field has the focus. */
  hint?: string;
  /** Makes it a choice, turned with the arrows. */
  options?: Option<string>[];
  /** Makes it a value that is set elsewhere, such as in the editor or the file picker. */
  picker?: {
    label: string;
    summary(value: string): string;
    pick(value: string, typed?: string): Promise<string | undefined>;
    /** Typing or pasting opens it too, with that text. */
    takesTyping?: boolean;
  };
  /** Values to complete, fetched when the field first has the focus. */
  known?(connection: Connection): Promise<string[]>;
  /** A message when the value will not do. */
  check?(value: string, values: Values): string | undefined;
}

interface FormRowProps {
  field: FormField;
  value: string;
  error: string | undefined;
  /** The form shows the whole error under the fields, so the row only points to it. */
  isErrorBelow: boolean;
  hasFocus: boolean;
  labelWidth: number;
  width: number;
  onChange(value: string): void;
}

export function FormRow({
  field,
  value,
  error,
  isErrorBelow,
  hasFocus,
  labelWidth,
  width,
  onChange,
}: FormRowProps): ReactNode {
  const { t, style } = useScreen();
  const bar = useSelectionStyle();
  const { options, picker } = field;
  const known = useLoad(`known ${field.name}`, async (connection) => field.known?.(connection), {
    isHeld: !hasFocus || !field.known,
  });
  const at = options?.findIndex((option) => option.value === value) ?? 0;
  const turn = (step: number) => () =>
    onChange(options?.at((Math.max(0, at) + step) % options.length)?.value ?? '');

  async function pick({ text }: Key): Promise<void> {
    const picked = await picker?.pick(value, text);
    if (picked !== undefined) onChange(picked);
  }
  useKeys(
    hasFocus
      ? [
          {
            keys: ['right', 'space'],
            label: t('key.change'),
            shown: '← →',
            hint: true,
            when: Boolean(options),
            run: turn(1),
          },
          { keys: ['left'], when: Boolean(options), run: turn(-1) },
          { keys: ['enter'], label: picker?.label, hint: true, when: Boolean(picker), run: pick },
          { keys: ['backspace', 'ctrl+u'], when: Boolean(picker) && !field.isLong, run: () => onChange('') },
          { keys: ['text'], when: Boolean(picker?.takesTyping), run: pick },
          // A letter meant for a field must never quit or open the menu.
          { keys: ['text'], when: Boolean(options ?? picker), run: () => undefined },
        ]
      : [],
    'field',
  );

  const label = fit(field.required ? `${truncate(field.label, labelWidth - 2)} *` : field.label, labelWidth);
  const room = width - labelWidth - 4;
  const complaint = error
    ? truncate(isErrorBelow ? '✗' : `✗ ${error}`, value ? Math.floor(room * 0.65) : room - 4)
    : '';
  const text = options
    ? (options[at]?.label ?? value)
    : (picker?.summary(value) ?? fieldLine(value, field.isSecret));
  // The complaint stays beside the value, however wide the terminal.
  const valueWidth = error
    ? Math.min(room - widthOf(complaint) - 2, Math.max(LEAST_VALUE_WIDTH, widthOf(text) + 4))
    : room;
  const shown = truncate(options && hasFocus ? `‹ ${text} ›` : text, valueWidth);

  return (
    <Box height={1} flexShrink={0}>
      <Box width={labelWidth + 4} flexShrink={0}>
        <Text>{hasFocus ? bar(`▸ ${label}`) : `  ${style.dim(label)}`}</Text>
      </Box>
      <Box width={valueWidth} flexShrink={0}>
        {hasFocus && !options && !picker ? (
          <TextField
            value={value}
            onChange={onChange}
            width={valueWidth}
            isSecret={field.isSecret}
            isLong={field.isLong}
            known={known.value}
          />
        ) : (
          <Text wrap="truncate">{value || options ? shown : style.dim(shown)}</Text>
        )}
      </Box>
      {error && <Text wrap="truncate">{`  ${style.bad(complaint)}`}</Text>}
    </Box>
  );
}
