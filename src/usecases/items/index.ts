export { attachFiles, checkAttachments } from './attach.js';
export { type Edited, editFields, fileIn, fileLabel, removedWith, setCaption, setCover } from './edit.js';
export { chosenEditor, editDraft, editText } from './editor.js';
export {
  applySheetEdit,
  type Difference,
  planSheetEdit,
  type RowEdit,
  type SheetEdit,
} from './sheet-edit.js';
export { frontMatterChanges, liveText, publishArtigo, replaceText, TEXT_NAME, textToEdit } from './text.js';
