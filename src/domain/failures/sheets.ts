import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const sheetsFailures = {
  bad_date: kind<{ name: string; value: string }>(EXIT.usage),
  bad_location: kind<{ name: string; value: string }>(EXIT.usage),
  bad_column: kind<{ value: string; choices: string }>(EXIT.usage),
};
