import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const historyFailures = {
  change_needs_backup: kind<{ ref: string }>(EXIT.usage),
  change_is_addition: kind<{ noun: string; ref: string }>(EXIT.usage),
  nothing_to_undo: kind(EXIT.notFound),
  not_undoable: kind<{ id: string; command: string }>(EXIT.failed),
  undo_would_publish: kind<{ id: string }>(EXIT.usage),
  unknown_action: kind<{ id: string }>(EXIT.notFound),
};
