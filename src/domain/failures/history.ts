import { EXIT } from '../exit.js';
import { kind } from './kind.js';

export const historyFailures = {
  nothing_to_undo: kind(EXIT.notFound),
  not_undoable: kind<{ id: string; command: string }>(EXIT.failed),
  unknown_action: kind<{ id: string }>(EXIT.notFound),
};
