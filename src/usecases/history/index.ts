export { type ActionDetails, listHistory, type PastAction, type PastWrite, showAction } from './list.js';
export { recreateRecorded } from './recreate.js';
export { clearHistory, latestToUndo, undoAction, type UndoResult, writesToUndo } from './undo.js';
