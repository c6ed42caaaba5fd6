import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const catalogFailures = {
  no_catalog: kind(EXIT.notFound),
  not_copied: kind(EXIT.notFound),
  catalog_damaged: kind(EXIT.failed),
  catalog_slow: kind<{ seconds: number }>(EXIT.failed),
  catalog_withdrawn: kind(EXIT.failed),
};
