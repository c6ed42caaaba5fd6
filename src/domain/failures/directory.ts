import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const directoryFailures = {
  name_missing: kind(EXIT.usage),
  name_taken: kind<{ name: string; slug: string }>(EXIT.usage),
  bad_username: kind<{ value: string }>(EXIT.usage),
  username_taken: kind<{ username: string }>(EXIT.usage),
  bad_email: kind<{ value: string }>(EXIT.usage),
  recovery_incomplete: kind(EXIT.usage),
  passwords_differ: kind(EXIT.usage),
  secret_lines: kind<{ expected: string }>(EXIT.usage),
  no_edit_given: kind<{ help: string }>(EXIT.usage),
  not_a_picture: kind<{ path: string }>(EXIT.usage),
  ambiguous_picture: kind<{ value: string; candidates: string }>(EXIT.usage),
  wrong_answer: kind(EXIT.login),
  unknown_mocambola: kind<{ username: string }>(EXIT.notFound),
  unknown_picture: kind<{ value: string }>(EXIT.notFound),
  picture_not_kept: kind<{ name: string }>(EXIT.failed),
  edit_ignored: kind<{ fields: string }>(EXIT.notFound),
};
