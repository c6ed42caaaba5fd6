import type { Failure } from '../../domain/failure.js';
import { explain, type Explanation } from '../../present/explain.js';
import type { MessageKey, Words } from '../../present/i18n.js';

/** Where a failure's usual next step is a flag, or a command that has a screen of its own. */
const ADVICE: Partial<Record<Failure['kind'], MessageKey>> = {
  no_catalog: 'advice.copy_catalog',
  catalog_damaged: 'advice.copy_catalog',
  catalog_withdrawn: 'advice.copy_catalog',
  bytes_missing: 'advice.bytes_missing',
  status_not_stored: 'advice.visibility',
  too_big_to_keep: 'advice.not_deleted',
  no_room_to_keep: 'advice.not_deleted',
  nothing_to_keep: 'advice.not_deleted',
  picture_not_kept: 'advice.not_deleted',
  nothing_to_undo: 'advice.history',
  not_undoable: 'advice.history',
  unknown_action: 'advice.history',
  interrupted: 'advice.stopped',
  listing_unsteady: 'advice.quieter',
  upload_not_kept: 'advice.keep_original',
  catalog_slow: 'advice.copy_catalog_now',
  not_copied: 'advice.open_online',
  timed_out: 'advice.later',
  write_unconfirmed: 'advice.retry_safely',
  sync_unconfirmed: 'advice.look_later',
  login_needed: 'advice.log_in',
  session_ended: 'advice.log_in',
  wrong_password: 'advice.password',
  username_taken: 'advice.other_name',
  bad_rota_name: 'advice.rota_name',
  sheet_needs_folder: 'advice.one_folder',
  rota_exists: 'advice.other_name',
  not_allowed: 'advice.roles',
  not_found: 'advice.gone',
  unknown_galaxia: 'advice.gone',
  unknown_mucua: 'advice.gone',
  unknown_mocambola: 'advice.gone',
  unknown_rota: 'advice.gone',
  unknown_pedido: 'advice.gone',
  no_local_copy: 'advice.ask_copy',
  nothing_to_copy: 'advice.sync',
  title_needed: 'advice.title',
  text_changed: 'advice.reopen',
  edit_ignored: 'advice.website',
  text_not_editable: 'advice.website',
  reply_too_big: 'advice.website',
};

/** A failure with the next step that suits someone who is in the screens. */
export function advise(failure: Failure, words: Words): Explanation {
  const { message, next } = explain(failure, words);
  const key = ADVICE[failure.kind];
  return { message, next: key ? words.t(key) : next };
}
