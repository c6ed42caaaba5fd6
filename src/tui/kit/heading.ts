import { truncate, widthOf } from '../../present/columns.js';
import type { Style } from '../../present/style.js';
import { spread } from './lines.js';

/** A screen's first line: its title, and a quiet note at the right. */
export function headingLine(title: string, note: string, width: number, style: Style): string {
  const shownNote = truncate(note, Math.floor(width / 2));
  const room = width - (note ? widthOf(shownNote) + 2 : 0);
  return spread(style.bold(truncate(title, room)), style.dim(shownNote), width);
}
