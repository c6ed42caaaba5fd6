export { attachFiles, attachKept, checkAttachments } from './attach.js';
export {
  type Difference,
  editMany,
  type EditRequest,
  fieldsFor,
  isPublishingFinal,
  type ItemEdit,
  planEdits,
  planTagRename,
} from './edit-many.js';
export { type Edited, editFields, writeValues } from './edit.js';
export { chosenEditor, editDraft, editText } from './editor.js';
export { fileIn, fileLabel, isSameFile, rearrange, removedWith, setCaption, setCover } from './files.js';
export { type KeepOptions, keptPath, keptRecord } from './keep.js';
export { isFilesOwnFault } from './own-fault.js';
export { deleteKeeping, deleteMany, type Deletion, fingerprintOf, removeFile } from './remove.js';
export { applySheetEdit, planSheetEdit, type RowEdit, type SheetEdit } from './sheet-edit.js';
export {
  editFieldsAndText,
  frontMatterChanges,
  liveText,
  publishArtigo,
  TEXT_NAME,
  textToEdit,
} from './text.js';
