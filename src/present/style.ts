import type { Environment } from '../store/folders.js';

/** The colours of a state: done, failed, waiting and private. */
export type Tone = 'good' | 'bad' | 'waiting' | 'private';

export type StyleName = 'bold' | 'dim' | 'italic' | 'underline' | 'inverse' | 'accent' | Tone;

/** Each wraps clean text in terminal codes, or leaves it alone where they are unwelcome. */
export type Style = Record<StyleName, (text: string) => string>;

/** `emphasis` is bold and the like, without colours. */
export type StyleLevel = 'none' | 'emphasis' | 'colour';

export function styleLevel(env: Environment, isTerminal: boolean): StyleLevel {
  if (!isTerminal || env.TERM === 'dumb') return 'none';
  return env.NO_COLOR || /^vt\d/.test(env.TERM ?? '') ? 'emphasis' : 'colour';
}

export type ColourDepth = 'truecolor' | '256' | 'none';

export function colourDepth(env: Environment, isTerminal: boolean): ColourDepth {
  if (styleLevel(env, isTerminal) !== 'colour') return 'none';
  return /^(truecolor|24bit)$/.test(env.COLORTERM ?? '') ? 'truecolor' : '256';
}

/** `undefined` when no locale is set. */
export function isUtf8Locale(env: Environment): boolean | undefined {
  const locale = env.LC_ALL || env.LC_CTYPE || env.LANG;
  return locale ? /utf-?8/i.test(locale) : undefined;
}

export function createStyle(level: StyleLevel): Style {
  const codes = (isOn: boolean, open: number | string, close: number) => (text: string) =>
    isOn && text ? `\x1b[${open}m${text}\x1b[${close}m` : text;
  const emphasis = level !== 'none';
  const colour = level === 'colour';
  return {
    bold: codes(emphasis, 1, 22),
    dim: codes(emphasis, 2, 22),
    italic: codes(emphasis, 3, 23),
    underline: codes(emphasis, 4, 24),
    inverse: codes(emphasis, 7, 27),
    // Each reads on black and on white. A terminal's own yellow and green are faint on white, and its red on black.
    accent: codes(colour, '38;5;130', 39),
    good: codes(colour, '38;5;28', 39),
    bad: codes(colour, '38;5;196', 39),
    waiting: codes(colour, '38;5;32', 39),
    private: codes(colour, '38;5;134', 39),
  };
}
