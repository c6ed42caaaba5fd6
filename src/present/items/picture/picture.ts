import type { ColourDepth } from '../../style.js';
import { decodePicture, type Pixels } from '../../../files/picture/decode.js';
import { resized } from '../../../files/picture/resize.js';

export { decodePicture };

/** A picture in at most `columns` by `rows` cells, each two dots tall. */
export function linesOfPixels(pixels: Pixels, columns: number, rows: number, depth: ColourDepth): string[] {
  const scale = Math.min(columns / pixels.width, (rows * 2) / pixels.height);
  if (!(scale > 0)) return [];
  const across = Math.max(1, Math.round(pixels.width * scale));
  const down = Math.max(1, Math.round((pixels.height * scale) / 2)) * 2;
  const { data } = resized(pixels, across, down);
  const dotAt = (at: number): Rgb => [data[at] ?? 0, data[at + 1] ?? 0, data[at + 2] ?? 0];
  const dots = (y: number): Rgb[] => Array.from({ length: across }, (_, x) => dotAt((y * across + x) * 4));
  return Array.from({ length: down / 2 }, (_, row) => {
    const [upper, lower] = [dots(row * 2), dots(row * 2 + 1)];
    return depth === 'none' ? rampLine(upper, lower) : halfBlockLine(upper, lower, depth);
  });
}

type Rgb = readonly [red: number, green: number, blue: number];

const RAMP = ' .:-=+*#%@';
const CUBE_LEVELS = [0, 95, 135, 175, 215, 255];
/** Shades closer than this look alike, and sharing a code saves bytes on a slow link. */
const TRUECOLOR_STEP = 5;

/** One row of cells. A colour is named only when it changes. */
function halfBlockLine(upper: Rgb[], lower: Rgb[], depth: 'truecolor' | '256'): string {
  const codeOf = depth === '256' ? paletteCode : directCode;
  let ink: string | undefined;
  let paper: string | undefined;
  const cells = upper.map((dot, index) => {
    const [top, bottom] = [codeOf(dot), codeOf(lower[index] ?? dot)];
    const isFlipped = top === paper || bottom === ink;
    const [front, back] = isFlipped ? [bottom, top] : [top, bottom];
    const codes: string[] = [];
    if (top !== bottom && front !== ink) codes.push(`38;${(ink = front)}`);
    if (back !== paper) codes.push(`48;${(paper = back)}`);
    const glyph = top === bottom ? ' ' : isFlipped ? '▄' : '▀';
    return codes.length > 0 ? `\x1b[${codes.join(';')}m${glyph}` : glyph;
  });
  return `${cells.join('')}\x1b[39;49m`;
}

function rampLine(upper: Rgb[], lower: Rgb[]): string {
  const light = ([red, green, blue]: Rgb): number => 0.299 * red + 0.587 * green + 0.114 * blue;
  return upper
    .map((dot, index) => RAMP[Math.floor(((light(dot) + light(lower[index] ?? dot)) / 512) * RAMP.length)])
    .join('');
}

function directCode(dot: Rgb): string {
  return `2;${dot.map((value) => Math.round(value / TRUECOLOR_STEP) * TRUECOLOR_STEP).join(';')}`;
}

/** The nearer of xterm's colour cube and its greys. */
function paletteCode(dot: Rgb): string {
  const steps = dot.map((value) => (value < 48 ? 0 : value < 115 ? 1 : Math.floor((value - 35) / 40)));
  const grey = Math.min(23, Math.max(0, Math.round(((dot[0] + dot[1] + dot[2]) / 3 - 8) / 10)));
  const distance = (level: (channel: number) => number): number =>
    dot.reduce((sum, value, channel) => sum + (value - level(channel)) ** 2, 0);
  const isGrey = distance(() => 8 + grey * 10) < distance((channel) => CUBE_LEVELS[steps[channel] ?? 0] ?? 0);
  return `5;${isGrey ? 232 + grey : 16 + steps.reduce((index, step) => index * 6 + step, 0)}`;
}
