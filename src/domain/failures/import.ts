import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const importFailures = {
  file_empty: kind<{ path: string }>(EXIT.usage),
  not_a_file: kind<{ path: string }>(EXIT.usage),
  bad_rate: kind<{ value: string }>(EXIT.usage),
  bad_url: kind<{ value: string }>(EXIT.usage),
  sheet_needs_folder: kind<{ path: string }>(EXIT.usage),
  no_usable_row: kind<{ path: string }>(EXIT.usage),
  report_in_the_way: kind<{ path: string }>(EXIT.usage),
  report_unwritable: kind<{ path: string; code: string }>(EXIT.usage),
  unknown_import: kind<{ id: string }>(EXIT.notFound),
  no_imports: kind(EXIT.notFound),
  listing_unsteady: kind(EXIT.tryLater),
  write_unconfirmed: kind<{ code: string }>(EXIT.tryLater),
  cannot_compare: kind<{ path: string; smid: string }>(EXIT.failed),
  not_kept_private: kind<{ path: string }>(EXIT.failed),
  upload_not_kept: kind<{ path: string }>(EXIT.failed),
  upload_damaged: kind<{ path: string }>(EXIT.failed),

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
