import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const searchFailures = {
  no_catalog: kind(EXIT.notFound),
  catalog_damaged: kind(EXIT.failed),
  catalog_withdrawn: kind(EXIT.failed),
};
