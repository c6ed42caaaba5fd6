import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { percentDecoded } from '../domain/text.js';

const MOST_CHARACTERS = 1_000_000;
const SHELL_WORD = /(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\])+/g;
const QUOTED_PART = /'([^']*)'|"([^"]*)"|\\(.)/g;

/**
 * The files that a pasted text names. Terminals drop a file as a plain path, a quoted or escaped one, or a `file://`
 * address. Empty unless every one exists, so that ordinary words are never taken for paths.
 */
export function droppedPaths(text: string, home: string | undefined, cwd?: string): string[] {
  if (text.length > MOST_CHARACTERS) return [];
  const lines = text.split(/[\r\n]+/).map((line) => line.trim());
  const words = (text.match(SHELL_WORD) ?? []).map((word) => word.replace(QUOTED_PART, '$1$2$3'));
  const pathOf = (name: string): string => {
    const path = name.startsWith('file://')
      ? percentDecoded(name.replace(/^file:\/\/[^/]*/, ''))
      : name.replace(/^~(?=\/)/, () => home ?? '~');
    // Without `cwd`, only a whole path counts.
    return path.startsWith('/') || cwd ? resolve(cwd ?? '/', path) : '';
  };
  const readings = [lines.filter(Boolean), words].map((names) => names.map(pathOf));
  return readings.find((paths) => paths.every((path) => existsSync(path))) ?? [];
}
