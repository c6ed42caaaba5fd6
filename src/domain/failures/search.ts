import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const searchFailures = {
  no_catalog: kind(EXIT.notFound),
  bad_years: kind<{ value: string }>(EXIT.usage),
  withdraw_needs_refs: kind<{ word: string }>(EXIT.usage),
  catalog_damaged: kind(EXIT.failed),
  catalog_withdrawn: kind(EXIT.failed),
};
