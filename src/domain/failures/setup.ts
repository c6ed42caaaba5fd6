import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const setupFailures = {
  profile_unchosen: kind<{ name: string }>(EXIT.usage),
  foreign_call: kind<{ value: string; server: string }>(EXIT.usage),
  bad_call_field: kind<{ name: string }>(EXIT.usage),
  field_too_deep: kind<{ limit: number }>(EXIT.usage),
  bad_call_header: kind<{ name: string }>(EXIT.usage),
};
