import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const sheetsFailures = {
  bad_date: kind<{ name: string; value: string }>(EXIT.usage),
  bad_location: kind<{ name: string; value: string }>(EXIT.usage),
  bad_column: kind<{ value: string; choices: string }>(EXIT.usage),
  bad_front_matter: kind<{ detail: string }>(EXIT.usage),
  sheet_format: kind<{ path: string }>(EXIT.usage),
  sheet_empty: kind<{ path: string }>(EXIT.usage),
  sheet_unusable: kind<{ path: string }>(EXIT.usage),
  sheet_open_quote: kind<{ path: string; row: number }>(EXIT.usage),
  sheet_lacks_file: kind<{ path: string; found: string }>(EXIT.usage),
  sheet_lacks_item: kind<{ path: string; found: string }>(EXIT.usage),
  sheet_lacks_column: kind<{ path: string; header: string; found: string }>(EXIT.usage),
};
