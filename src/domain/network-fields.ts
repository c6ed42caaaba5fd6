import { Failure } from './failure.js';
import type { JsonObject } from './json.js';
import type { Mocambola, Named } from './network.js';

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
