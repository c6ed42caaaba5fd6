export { attachFiles, checkAttachments } from './attach.js';
export { type Edited, editFields, fileIn, fileLabel, removedWith, setCaption, setCover } from './edit.js';
export { chosenEditor, editDraft, editText } from './editor.js';
export { publishArtigo } from './publish.js';
export type { Difference } from './sheet-differences.js';
export { applySheetEdit, planSheetEdit, type RowEdit, type SheetEdit } from './sheet-edit.js';
export { frontMatterChanges, liveText, replaceText, TEXT_NAME, textToEdit } from './text.js';
