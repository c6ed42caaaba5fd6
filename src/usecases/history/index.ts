export {
  type ActionDetails,
  knownVisibility,
  listHistory,
  type PastAction,
  type PastWrite,
  showAction,
} from './list.js';
export { recreateRecorded, RESTORE_JOURNAL } from './recreate.js';
export {
  clearHistory,
  isIncomplete,
  latestToUndo,
  undoAction,
  type UndoResult,
  writesToUndo,
} from './undo.js';
