import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const contentFailures = {
  // Downloading and showing
  nothing_to_download: kind(EXIT.usage),
  bad_download_folder: kind<{ path: string; code: string }>(EXIT.usage),
  download_damaged: kind<{ path: string; ref: string }>(EXIT.failed),
  bad_picture: kind<{ megapixels: number }>(EXIT.failed),

  // Fields and files
  nothing_to_edit: kind<{ help: string }>(EXIT.usage),
  title_needed: kind(EXIT.usage),
  no_such_file: kind<{ value: string; files: string }>(EXIT.notFound),
  ambiguous_file: kind<{ value: string; files: string }>(EXIT.usage),
  file_name_taken: kind<{ name: string }>(EXIT.usage),
  address_not_attachable: kind<{ address: string }>(EXIT.usage),
  attachment_damaged: kind<{ name: string; kind: string; ref: string }>(EXIT.failed),
  fields_not_stored: kind<{ fields: string }>(EXIT.notFound),
  status_not_stored: kind(EXIT.notFound),
  change_not_stored: kind<{ ref: string }>(EXIT.notFound),

  // An artigo's text
  text_empty: kind(EXIT.usage),
  not_text: kind<{ path: string }>(EXIT.usage),
  text_not_editable: kind<{ ref: string }>(EXIT.usage),
  text_changed: kind<{ ref: string }>(EXIT.failed),
  editor_failed: kind<{ path: string }>(EXIT.failed),

  // Many items, and the way back
  changed_meanwhile: kind<{ title: string; fields: string }>(EXIT.failed),
  too_big_to_keep: kind<{ title: string; limit: number }>(EXIT.failed),
  no_room_to_keep: kind<{ title: string; path: string }>(EXIT.failed),
  nothing_to_keep: kind<{ title: string; name: string }>(EXIT.failed),
  nothing_to_undo: kind(EXIT.notFound),
  not_undoable: kind<{ id: string; command: string }>(EXIT.failed),
  bad_sample: kind<{ value: string }>(EXIT.usage),
  unknown_action: kind<{ id: string }>(EXIT.notFound),

  no_catalog: kind(EXIT.notFound),
  not_copied: kind(EXIT.notFound),
  catalog_damaged: kind(EXIT.failed),
  catalog_slow: kind<{ seconds: number }>(EXIT.failed),
  catalog_withdrawn: kind(EXIT.failed),
};
