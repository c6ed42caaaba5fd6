import type { Layer } from '../../domain/layer.js';
import type { Environment } from '../../store/folders.js';
import { isUtf8Locale, type StyleName } from '../style.js';

/** A layer with what tells it from the others: a colour, and a mark for where there is none. */
export interface MarkedLayer extends Layer {
  mark: string;
  colour: StyleName;
}

const MARKS = '●▲■◆○△□◇';
const ASCII_MARKS = '@^%*ox&$';
const COLOURS: StyleName[] = ['accent', 'bad', 'good', 'bold'];

/** Mark every layer once, then leave some out: each keeps its mark as others are switched off. */
export function markLayers(layers: Layer[], isAscii: boolean): MarkedLayer[] {
  const marks = isAscii ? ASCII_MARKS : MARKS;
  return layers.map((layer, index) => ({
    ...layer,
    mark: marks.charAt(index % marks.length),
    colour: COLOURS[(index + Math.floor(index / marks.length)) % COLOURS.length] ?? 'bold',
  }));
}

/** Old terminals and the Linux console have no braille, nor has a locale that is not UTF-8. */
export function lacksBraille(env: Environment): boolean {
  return /^(vt\d|dumb$|linux$|ansi$)/.test(env.TERM ?? '') || isUtf8Locale(env) === false;
}
