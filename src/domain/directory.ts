import { Failure } from './failure.js';
import type { JsonObject } from './json.js';
import type { ContentItem } from './saber.js';
import { fold } from './text.js';

/** What galaxias and mucuas have in common. */
export interface Named {
  smid: string;
  slug: string;
  name: string;
  description: string;
  is_public: boolean | null;
  is_local: boolean | null;
  last_update: string | null;
  content: ContentItem[];
  raw: JsonObject;
}

export interface Galaxia extends Named {
  default_mucua: string | null;
}

export interface Mucua extends Named {
  public_uri: string | null;
}

export interface Mocambola {
  username: string;
  name: string | null;
  email: string | null;
  recovery_question: string | null;
  galaxia_smid: string | null;
  mucua_smid: string | null;
  created: string | null;
  content: ContentItem[];
  raw: JsonObject;
}

/** Every galaxia and mucua that a mucua knows. */
export interface Directory {
  galaxias: Galaxia[];
  mucuas: Mucua[];
}

/** By smid or slug, else by name in any case, with or without accents. */
export function findNamed<T extends Named>(records: T[], value: string): T | undefined {
  const byId = records.find((record) => record.smid === value || record.slug === value);
  if (byId) return byId;
  const byName = records.filter((record) => fold(record.name) === fold(value.trim()));
  if (byName.length > 1) {
    throw new Failure('ambiguous_place', { value, candidates: byName.map(({ slug }) => slug).join(', ') });
  }
  return byName[0];
}

/** The name behind a smid, or the smid itself when it is not listed. */
export function nameOf(records: Named[], smid: string): string {
  return records.find((record) => record.smid === smid || record.slug === smid)?.name ?? smid;
}

export type NamedKind = 'galaxia' | 'mucua';

/** What people say about a galaxia or a mucua. `undefined` is "not said"; an empty text clears. */
export type NamedFields = { name?: string; description?: string; is_public?: boolean };

export type MocambolaFields = { name?: string; email?: string; recovery_question?: string };

export type SignUp = MocambolaFields & { username: string; password: string; recovery_answer?: string };

/** Only what was said, trimmed and in NFC. */
export function tidied<T extends JsonObject>(fields: T): T {
  const said = Object.entries(fields).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    said.map(([name, value]) => [name, typeof value === 'string' ? value.trim().normalize('NFC') : value]),
  ) as T;
}

/** The fields that `record` does not hold as they were sent. A mucua drops those it does not know in silence. */
export function unstoredFields(sent: JsonObject, { raw }: Named | Mocambola): string[] {
  return Object.keys(sent).filter((name) => (raw[name] ?? '') !== sent[name]);
}

export function checkName(name: string | undefined): void {
  if (name?.trim() === '') throw new Failure('name_missing', {});
}

/** A username becomes part of addresses, and the name of a folder on the mucua. */
export function checkUsername(username: string): void {
  if (!username) throw new Failure('username_missing', {});
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.@+-]{0,149}$/u.test(username))
    throw new Failure('bad_username', { value: username });
}

export function checkEmail(email: string | undefined): void {
  if (email && !/^[^\s@]+@[^\s@]+$/.test(email)) throw new Failure('bad_email', { value: email });
}

export function checkNewPassword(password: string, again: string = password): void {
  if (!password) throw new Failure('password_missing', {});
  if (password !== again) throw new Failure('passwords_differ', {});
}

/** The record for `--json`: all that the mucua sent, but for secrets and their hashes. */
export function recordJson({ raw, content, ...fields }: Named | Mocambola): JsonObject {
  const open = Object.entries(raw).filter(([name]) => !/password|answer|token/i.test(name));
  return {
    ...Object.fromEntries(open),
    ...fields,
    content: content.map(({ raw: sent, ...file }) => ({ ...sent, ...file })),
  };
}
