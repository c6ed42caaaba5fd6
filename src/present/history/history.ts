import { FIELDS } from '../../domain/field-list.js';
import { subjectOf, type Value } from '../../domain/history.js';
import type { ActionDetails, PastAction, PastWrite } from '../../features/history/list.js';
import type { UndoResult } from '../../features/history/undo-writes.js';
import type { DetailRow } from '../columns.js';
import { explain } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine } from '../safe.js';

const UNDO_RESULTS = ['restored', 'deleted', 'already', 'unknown', 'left', 'impossible', 'failed'] as const;

/** `Roda de jongo and 199 more`. */
function subjectText({ subject, count, kind }: PastAction, { t }: Words): string {
  return count > 1 && kind !== 'import'
    ? t('history.and_more', { subject, count: count - 1 })
    : safeLine(subject);
}

/** `midia edit · Roda de jongo and 199 more`. */
export function actionText(action: PastAction, words: Words): string {
  return [safeLine(action.command), subjectText(action, words)].filter(Boolean).join(' · ');
}

export function resultText({ result, isUndone, isRunning }: PastAction, { t }: Words): string {
  return t(`history.result.${isRunning ? 'running' : isUndone ? 'undone' : result}`);
}

/** Why it did not end well; empty if it did. */
export function troubleText({ failure, result, isRunning, kind, id }: PastAction, words: Words): string {
  if (failure) return explain(failure, words).message;
  if (result === 'done' || isRunning) return '';
  return kind === 'import' ? words.t('history.see_import', { id }) : words.t('history.was_cut');
}

export function actionRows(action: ActionDetails, words: Words): DetailRow[] {
  const { t, format } = words;
  return [
    [t('history.id'), action.id],
    [t('history.when'), format.dateTime(action.at)],
    [t('history.action'), actionText(action, words)],
    [t('history.undoes'), action.undoes ?? null],
    [t('history.outcome'), resultText(action, words)],
    [t('history.reason'), troubleText(action, words)],
    [t('history.way_back'), action.undoable ? `${words.bbx} undo ${action.id}` : null],
  ];
}

export interface Step {
  /** A field's name, or `text`, `file`, `caption`, `order`, `item`, `picture`. Never translated. */
  part: string;
  before: Value;
  after: Value;
}

/** What a write changed, as values. */
export function stepsOf({ change }: PastWrite): Step[] {
  const names = (files: { name: string | null; hash_sum: string }[]): string[] =>
    files.map(({ name, hash_sum }) => name ?? hash_sum);
  switch (change.is) {
    case 'fields':
    case 'profile': {
      const before: Partial<Record<string, Value>> = change.before;
      return Object.entries(change.after).map(([part, after]) => ({
        part,
        before: before[part] ?? null,
        after,
      }));
    }
    case 'caption':
      return [{ part: 'caption', before: change.before, after: change.after }];
    case 'order':
      return [{ part: 'order', before: names(change.before), after: names(change.after) }];
    case 'attached':
      return [{ part: 'file', before: change.replaced ? change.name : null, after: change.name }];
    case 'detached':
      return names(change.files).map((before) => ({ part: 'file', before, after: null }));
    case 'deleted':
      return [{ part: 'item', before: change.item.title, after: null }];
    case 'creating':
    case 'created':
      return [{ part: 'item', before: null, after: subjectOf(change) }];
    case 'picture_added':
      return [{ part: 'picture', before: null, after: change.name }];
    case 'picture_removed':
      return [{ part: 'picture', before: change.name, after: null }];
    default:
      return [];
  }
}

export function valueText(value: Value): string {
  return Array.isArray(value) ? value.join(', ') : String(value ?? '');
}

/** A heading, then an indented line for each thing that the write changed. With `isReversed`, as an undo would. */
export function writeLines(write: PastWrite, words: Words, isReversed = false): string[] {
  const { t } = words;
  const { change, result, failure, undo } = write;
  const state =
    undo === 'restored' ? t('history.result.undone') : result !== 'done' && t(`history.result.${result}`);
  function shown(part: string, value: Value): string {
    if (part === 'is_public') return t(value ? 'saber.public' : 'saber.private');
    const text = valueText(value);
    const word = part === 'status' ? `field.status.${text}` : part === 'type' ? `type.${text}` : '';
    return words.has(word) ? t(word) : text || t('sheet.edit.cleared');
  }
  const said = (step: 'added' | 'created' | 'deleted' | 'removed' | 'replaced', name = ''): string =>
    t(isReversed ? `undo.step.${step}` : `history.step.${step}`, { name });
  const stepText = ({ part, before, after }: Step): string => {
    const [from, to] = isReversed ? [after, before] : [before, after];
    const label = partLabel(part, words);
    if (part === 'item') return said(to === null ? 'deleted' : 'created');
    if (part !== 'file' && part !== 'picture') return `${label}: ${shown(part, from)} → ${shown(part, to)}`;
    return said(from === null ? 'added' : to === null ? 'removed' : 'replaced', valueText(to ?? from));
  };
  const isFinal = isReversed && undo === 'impossible';
  const details = isFinal ? [t('history.no_way_back')] : stepsOf(write).map(stepText);
  return [
    [subjectOf(change) || t('saber.untitled'), state && `(${state})`].filter(Boolean).join(' '),
    ...[...details, ...(failure && !isReversed ? [explain(failure, words).message] : [])].map(
      (line) => `  ${line}`,
    ),
  ].map(safeLine);
}

/** For an undo's question: what it would show to visitors again. Empty if nothing. */
export function exposureText(writes: PastWrite[], { t }: Words): string {
  const count = writes.filter(({ change, undo }) => {
    if (undo === 'impossible') return false;
    if (change.is !== 'fields' && change.is !== 'profile') return 'wasPublic' in change && change.wasPublic;
    return change.before.is_public === true && change.after.is_public === false;
  }).length;
  return count > 0 ? t('undo.public_again', { count }) : '';
}

/** What a person must hear of one result; empty when it simply went back. */
export function undoText(each: UndoResult, words: Words): string {
  const { t } = words;
  const { subject: title, result, left = [], lost = [], recreated, failure } = each;
  const listed = (parts: string[]): string => parts.map((part) => partLabel(part, words)).join(', ');
  return [
    recreated && t('undo.recreated', { title, ref: recreated.ref }),
    left.length > 0 && t('undo.left_parts', { title, parts: listed(left) }),
    result === 'left' && left.length + lost.length === 0 && t('undo.left_whole', { title }),
    lost.length > 0 && t('undo.lost', { title, parts: listed(lost) }),
    result === 'unknown' && t('undo.may_land', { title }),
    result === 'impossible' && `“${safeLine(title)}”: ${t('history.no_way_back')}`,
    failure && `“${safeLine(title)}”: ${Object.values(explain(failure, words)).join(' ')}`,
  ]
    .filter(Boolean)
    .join(' ');
}

export function undoSummary(results: UndoResult[], { t }: Words): string {
  const sentences = UNDO_RESULTS.flatMap((wanted) => {
    const count = results.filter(({ result }) => result === wanted).length;
    return count > 0 ? t(`undo.${wanted}`, { count }) : [];
  });
  return sentences.join(' ') || t('undo.nothing_left');
}

function partLabel(part: string, { t }: Words): string {
  const field = FIELDS.find(({ name }) => name === part);
  if (field) return t(field.label);
  if (part === 'name' || part === 'email' || part === 'files') return t(`field.${part}`);
  if (part === 'recovery_question') return t('directory.recovery_question');
  return part === 'caption' || part === 'order' ? t(`history.part.${part}`) : part;
}

const USUAL_COMMANDS = ['upload', 'edit', 'delete', 'sync', 'undo'] as const;

/** The history names each entry by its command. The usual ones get a word that needs no knowledge of commands. */
export function plainActionText(action: PastAction, words: Words): string {
  const usual = USUAL_COMMANDS.find((each) => action.command.split(' ').at(-1) === each);
  const name = usual ? words.t(`history.command.${usual}`) : safeLine(action.command);
  return [name, subjectText(action, words)].filter(Boolean).join(' · ');
}
