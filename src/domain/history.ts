/** What the history says of a write. None of it may hold a password, a recovery answer or a token. */
import { EXIT } from './exit.js';
import { Failure, FAILURE_KINDS, type FailureKind } from './failure.js';
import type { Facts } from './failures/kind.js';
import { type FieldName, FIELDS } from './field-list.js';
import type { ItemLabel } from './import.js';
import type { Fields, Saber, StoredFile } from './saber.js';
import type { Digests } from './sums.js';

/** Above this, keeping an item's files for `undo` is asked about. */
export const MAX_KEPT_BYTES = 100_000_000;
export const KEPT_DAYS = 30;

/** `null` is a field that the record did not have, which is not the same as an empty one. */
export type Value = string | string[] | boolean | null;
export type Values = Partial<Record<FieldName, Value>>;

export function namesIn(values: Values): FieldName[] {
  return FIELDS.map(({ name }) => name).filter((name) => values[name] !== undefined);
}

export function valuesOf(item: Saber, names: FieldName[]): Values {
  const valueOf = (name: FieldName): Value => {
    const raw = item.raw[name];
    if (name === 'title' || name === 'is_public' || (name === 'type' && !raw)) return item[name];
    if (raw === null || raw === undefined) return null;
    return typeof raw === 'string' && !Array.isArray(item[name]) ? raw : item[name];
  };
  return Object.fromEntries(names.map((name) => [name, valueOf(name)]));
}

/** With an empty value for each `null`. */
export function fieldsFromValues(values: Values): Fields {
  const stated = FIELDS.filter(({ name }) => values[name] !== undefined);
  return Object.fromEntries(
    stated.map(({ name, shape }) => [name, values[name] ?? (shape === 'list' ? [] : '')]),
  );
}

export function withValues(item: Saber, values: Values): Saber {
  return { ...item, ...fieldsFromValues(values), raw: { ...item.raw, ...values } };
}

/** Makes an edit again, or takes one back, unless the field has changed since. */
export function withValueIf(
  item: Saber,
  name: FieldName,
  expected: Value | undefined,
  value: Value = null,
): Saber {
  const isAsExpected = String(valuesOf(item, [name])[name] ?? '') === String(expected ?? '');
  return isAsExpected ? withValues(item, { [name]: value }) : item;
}

/** A file that a write removes or replaces. */
export interface FormerFile extends StoredFile {
  caption: string | null;
  /** Its bytes among the entry's kept files, if they could be kept. */
  kept?: string;
  /** In place of a copy: the user's own file, which had the same bytes when this one was removed. */
  original?: Original;
}

export interface Original {
  /** Absolute. */
  path: string;
  size: number;
  digests: Digests;
}

export function isKept({ kept, original }: FormerFile): boolean {
  return Boolean(kept ?? original);
}

/** Whether the history holds the only way back to what this removes or overwrites. Hiding must never wait for it. */
export function needsRecord(change: Change): boolean {
  if (change.is === 'fields' || change.is === 'profile') {
    const { is_public, status, ...others } = change.after;
    return is_public !== false || Object.keys(others).length > 0;
  }
  if (change.is === 'caption' || change.is === 'order') return true;
  if (change.is === 'attached') return change.replaced?.kept !== undefined;
  return (
    'files' in change && ('kept' in change && change.kept ? true : change.files.some(({ kept }) => kept))
  );
}

/** A galaxia or a mucua by smid, or a mocambola by username. */
export interface ProfileLabel {
  kind: 'galaxia' | 'mucua' | 'mocambola';
  id: string;
  name: string;
}

export type Change =
  | { is: 'fields'; item: ItemLabel; before: Values; after: Values }
  | { is: 'caption'; item: ItemLabel; file: StoredFile; before: string | null; after: string | null }
  | { is: 'order'; item: ItemLabel; before: StoredFile[]; after: StoredFile[] }
  | {
      is: 'attached';
      item: ItemLabel;
      name: string;
      /** Absent for a file that the mucua fetched itself. */
      bytes?: { size: number; digests: Digests };
      hash_sum?: string;
      replaced?: FormerFile;
      /** Of the item, when a file was replaced. */
      wasPublic?: boolean;
    }
  | { is: 'detached'; item: ItemLabel; wasPublic?: boolean; files: FormerFile[]; order: StoredFile[] }
  /** `kept` names its record among the entry's kept files. */
  | { is: 'deleted'; item: ItemLabel; wasPublic?: boolean; files: FormerFile[]; kept?: string }
  /** An item that was being made again, under this key of this journal. Once it is whole, this becomes `created`. */
  | { is: 'creating'; subject: string; journal: string; key: string }
  | { is: 'created'; item: ItemLabel; fingerprint: string }
  | { is: 'profile'; profile: ProfileLabel; before: Record<string, Value>; after: Record<string, Value> }
  | { is: 'picture_added'; profile: ProfileLabel; name: string; hash_sum?: string; original?: Original }
  /** No call gives a profile's picture as it was sent, so only the file that it came from can bring it back. */
  | {
      is: 'picture_removed';
      profile: ProfileLabel;
      name: string;
      hash_sum?: string;
      wasPublic?: boolean;
      original?: Original;
    }
  /** It has no way back. `isSecret` keeps the mucua's words about it out of the history, since they may quote it. */
  | { is: 'other'; subject?: string; isSecret?: boolean };

export type ActionResult = 'done' | 'partial' | 'failed' | 'unknown';

export interface StoredFailure {
  kind: string;
  facts: Facts;
}

export function revived({ kind, facts }: StoredFailure): Failure {
  return kind in FAILURE_KINDS
    ? new Failure(kind as FailureKind, facts as never)
    : new Failure('internal', { detail: kind });
}

/** Nobody knows whether the mucua did it. */
export function isInDoubt({ kind }: Failure): boolean {
  return ['outcome_unknown', 'sync_unconfirmed', 'interrupted'].includes(kind);
}

/** The mucua surely did not do it. A login that ended is no proof: it may have ended just after the write. */
export function isRefusal({ kind, exitCode }: Failure): boolean {
  return ['too_large', 'not_allowed'].includes(kind) || exitCode === EXIT.usage || exitCode === EXIT.notFound;
}

export function subjectOf(change: Change): string {
  if ('item' in change) return change.item.title;
  return 'profile' in change ? change.profile.name : (change.subject ?? '');
}
