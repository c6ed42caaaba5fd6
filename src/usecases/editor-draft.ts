import { readFileSync } from 'node:fs';
import { isFailure } from '../domain/failure.js';
import { decodeText } from '../files/text.js';
import { type EditedText, editText } from './editor.js';
import type { Host } from './host.js';

/**
 * `editText` for a text that is not sent yet. What was saved counts even if the editor ended badly, as it does
 * when the link drops under it; its file then stays too.
 */
export function editDraft(host: Host, text: string, format?: 'markdown' | 'html'): EditedText {
  try {
    return editText(host, text, format);
  } catch (error) {
    if (!isFailure(error, 'editor_failed')) throw error;
    const { path } = error.facts;
    return { path, text: decodeText(readFileSync(path)), discard: () => undefined };
  }
}
