import { truncate } from '../../present/columns.js';
import type { Style } from '../../present/style.js';

const BAR_CELLS = 20;

export function progressBar(share: number, text: string, width: number, style: Style): string {
  const filled = Math.round(Math.min(1, share) * BAR_CELLS);
  return `${style.accent('█'.repeat(filled))}${style.dim('░'.repeat(BAR_CELLS - filled))} ${truncate(text, width - BAR_CELLS - 1)}`;
}
