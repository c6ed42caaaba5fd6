import { Box } from 'ink';
import { type ReactNode, useState } from 'react';
import { isFailure, toFailure } from '../../domain/failure.js';
import { prefetchDescription } from '../../engine/adapter.js';
import { type Connection, withListener, withScope } from '../../engine/connection.js';
import { truncate, widthOf, wrap } from '../../present/columns.js';
import type { Explanation } from '../../present/explain.js';
import type { Translate } from '../../present/i18n.js';
import type { Binding } from '../state/keyboard.js';
import type { Key } from '../terminal/key-decoder.js';
import { advise } from './advice.js';
import { Busy } from './busy.js';
import { useKept, useKeys, useScreen, useWatched } from './context.js';
import { type FormField, FormRow } from './form-row.js';
import { eventText } from './job-text.js';
import { headingLine, Lines, refusalLines } from './lines.js';
import { changedValues, useDraft, type Values } from './use-draft.js';
import { useLoad } from './use-load.js';
import { useProgress } from './use-progress.js';

export interface FormProps {
  title: string;
  note?: string;
  /** A styled line in the place of the title and the note. */
  heading?: string;
  fields: FormField[];
  initial?: Values;
  /** Names the draft on disk. Without it, what is typed lasts only as long as the screen. */
  draft?: string;
  submitLabel: string | ((values: Values) => string);
  /** What was typed stays if this throws, or answers `false`. Esc stops what it asks of `connection`. */
  onSubmit(values: Values, connection: Connection): Promise<unknown>;
  /** The values that a pasted text stands for, when it is more than text for the field in focus. */
  fromPaste?(text: string, focused: string | undefined, values: Values): Values | undefined;
  keys?: Binding[];
}

/** The title and the button, each set apart by a line. */
const ROWS_AROUND_FIELDS = 4;

export function Form({
  title,
  note = '',
  fields: all,
  initial = {},
  onSubmit,
  keys = [],
  ...props
}: FormProps): ReactNode {
  const { app, words, t, style, width, height } = useScreen();
  const secrets = all.filter(({ isSecret }) => isSecret).map(({ name }) => name);
  const draft = useDraft(
    props.draft,
    { ...Object.fromEntries(all.map(({ name }) => [name, ''])), ...initial },
    secrets,
  );
  const submitLabel =
    typeof props.submitLabel === 'string' ? props.submitLabel : props.submitLabel(draft.values);
  // On a slow link the mucua's description of its calls takes seconds, so it comes while one types.
  useLoad('description', () => prefetchDescription(app.connection), { isHeld: !props.draft });
  const [showsExtras, setShowsExtras] = useKept('extras', false);
  // Nothing is sent that is out of sight: an extra field that holds something is shown, and stays if it is emptied.
  const [filled] = useState(() => new Set<string>());
  for (const name of Object.keys(changedValues(draft.values, initial))) filled.add(name);
  const fields = all.filter(({ name, isExtra }) => !isExtra || showsExtras || filled.has(name));
  const hidden = all.length - fields.length;
  const [focus, setFocus] = useKept(`focus ${fields[0]?.name}`, 0);
  const [errors, setErrors] = useState<Values>({});
  const [refusal, setRefusal] = useState<Explanation>();
  const [progress, tell] = useProgress();
  const [sending, setSending] = useState<AbortController>();
  const isSending = sending !== undefined;
  const isAsking = useWatched(app.dialogs.current) !== undefined;
  const isOnButton = focus >= fields.length;

  async function submit(): Promise<void> {
    const found = errorsIn(fields, draft.values, t);
    const firstBad = fields.findIndex(({ name }) => found[name]);
    setErrors(found);
    setRefusal(undefined);
    if (firstBad >= 0) return setFocus(firstBad);
    const stopper = new AbortController();
    setSending(stopper);
    try {
      const connection = withListener(withScope(app.connection, { signal: stopper.signal }), (event) =>
        tell(eventText(event, words)),
      );
      if ((await onSubmit(draft.values, connection)) !== false) draft.discard();
    } catch (error) {
      setRefusal(advise(toFailure(error), words));
      // It cannot be read, so it cannot be corrected: it is typed again.
      if (isFailure(error, 'wrong_password') && secrets[0]) {
        draft.change({ [secrets[0]]: '' });
        setFocus(fields.findIndex(({ isSecret }) => isSecret));
      }
      // The login guard shows the login screen by itself on a members-only route.
      const isGuarded = app.navigation.current.get()?.visit.route.members;
      if (isFailure(error, 'login_needed') && !isGuarded) app.navigation.go('login');
    } finally {
      setSending(undefined);
      tell(undefined);
    }
  }

  async function discard(): Promise<void> {
    if (await app.confirm(t('form.discard_question'), t('form.discard'))) draft.discard();
  }

  function leave(): void {
    app.navigation.back();
    if (draft.isTouched && props.draft) app.say('plain', t('form.draft_kept'));
  }

  function change(values: Values): void {
    draft.change(values);
    setErrors({ ...errors, ...Object.fromEntries(Object.keys(values).map((name) => [name, ''])) });
    setRefusal(undefined);
  }

  function showExtras(): void {
    setShowsExtras(true);
    setFocus(all.findIndex(({ isExtra }) => isExtra));
  }

  const focused = fields[focus];
  const pasted = ({ name, text = '' }: Key): Values | undefined =>
    name === 'paste' && !isSending ? props.fromPaste?.(text, focused?.name, draft.values) : undefined;
  useKeys(
    [{ keys: [], takes: (key) => Boolean(pasted(key)), run: (key) => change(pasted(key) ?? {}) }],
    'drop',
  );

  const step = (by: number) => () => setFocus((focus + by + fields.length + 1) % (fields.length + 1));
  // Enter on the last field sends a short form, such as the login; a long one has its button.
  const entersSubmit = isOnButton || (focus === fields.length - 1 && fields.length <= 3);
  useKeys([
    { keys: ['escape'], label: t('key.stop'), hint: true, when: isSending, run: () => sending?.abort() },
    { keys: ['enter', 'ctrl+s'], when: isSending, run: () => undefined },
    { keys: ['enter'], label: submitLabel.toLowerCase(), hint: true, when: entersSubmit, run: submit },
    { keys: ['down', 'tab', 'enter'], label: t('key.field'), shown: '↑ ↓', hint: true, run: step(1) },
    { keys: ['up', 'shift+tab'], run: step(-1) },
    {
      keys: ['ctrl+s'],
      label: entersSubmit ? undefined : submitLabel.toLowerCase(),
      hint: true,
      run: submit,
    },
    { keys: ['ctrl+o'], label: t('key.more_fields'), when: hidden > 0, run: showExtras },
    ...keys,
    {
      keys: ['ctrl+x'],
      label: t('key.discard'),
      hint: true,
      when: draft.isTouched && Boolean(props.draft),
      run: discard,
    },
    { keys: ['escape'], label: t('key.back'), hint: true, run: leave },
    { keys: ['text'], run: () => undefined },
  ]);

  const error = (focused && errors[focused.name]) ?? '';
  const problem = refusal ?? (widthOf(error) > width / 3 ? { message: error, next: '' } : undefined);
  const dimmed = (text = ''): string[] => (text ? wrap(text, width).map(style.dim) : []);
  const footnote = problem ? refusalLines(problem, width, style) : dimmed(focused?.hint);
  // Room for the longest hint, so that the fields stay put as the focus moves.
  const footnoteRows = Math.max(1, footnote.length, ...fields.map(({ hint }) => dimmed(hint).length));

  const room = height - ROWS_AROUND_FIELDS - footnoteRows;
  const size = Math.max(1, Math.min(room, fields.length));
  const start = Math.floor(Math.min(focus, fields.length - 1) / size) * size;
  const below = fields.length - start - size;
  const others =
    hidden > 0 && below <= 0
      ? t('form.extras', { count: hidden })
      : below > 0
        ? `↓ ${t('form.more', { count: below })}`
        : start > 0
          ? `↑ ${t('form.more', { count: start })}`
          : '';
  const labelWidth = Math.min(
    Math.floor(width / 3),
    Math.max(...fields.map(({ label }) => widthOf(label))) + 2,
  );
  const button = `[ ${submitLabel} ]`;

  return (
    <>
      <Lines lines={[props.heading ?? headingLine(title, note, width, style), '']} />
      {fields.slice(start, start + size).map((field) => (
        <FormRow
          key={field.name}
          field={field}
          value={draft.values[field.name] ?? ''}
          error={errors[field.name]}
          isErrorBelow={field === focused && error === problem?.message}
          hasFocus={field === focused && !isSending}
          labelWidth={labelWidth}
          width={width}
          onChange={(value) => change({ [field.name]: value })}
        />
      ))}
      <Lines lines={[`  ${style.dim(others)}`]} />
      <Box height={1} flexShrink={0}>
        {isSending && !isAsking ? (
          <Busy label={progress ?? t('screen.working')} />
        ) : (
          <Lines lines={[isOnButton ? style.inverse(`▸ ${button}`) : `  ${truncate(button, width)}`]} />
        )}
      </Box>
      <Lines lines={size < room ? ['', ...footnote] : footnote} />
    </>
  );
}

function errorsIn(fields: FormField[], values: Values, t: Translate): Values {
  const errorOf = ({ name, required, check }: FormField): string => {
    const value = values[name] ?? '';
    if (required && !value.trim()) return typeof required === 'string' ? required : t('form.required');
    return check?.(value, values) ?? '';
  };
  return Object.fromEntries(fields.map((field) => [field.name, errorOf(field)]));
}
