import { type PictureSetting, type Protocol, PROTOCOLS } from '../../../domain/pictures.js';
import type { Environment } from '../../../store/folders.js';

/** How a terminal shows real pixels, and how many a cell holds. */
export interface Graphics {
  protocol: Protocol;
  cell: { width: number; height: number };
}

export interface Asked {
  env: Environment;
  columns: number;
  rows: number;
  /** Sends a question, and gives what has come back once that `isAnswered`, or after `ANSWER_WAIT_MS`. */
  ask(question: string): Promise<string>;
}

export const ANSWER_WAIT_MS = 3000;
/** Each question ends by asking what the terminal is, which every terminal answers. */
const ASK_CELL_SIZE = '\x1b[16t\x1b[c';
const ASK_SIXEL_AREA = '\x1b[?2;1;0S\x1b[c';

/* eslint-disable no-control-regex -- a terminal answers in control codes */
const ATTRIBUTES = /\x1b\[\?\d+((?:;\d*)*)c/;
const CELL_SIZE = /\x1b\[6;([1-9]\d{0,2});([1-9]\d{0,2})t/;
const SIXEL_AREA = /\x1b\[\?2;0;(\d+);(\d+)S/;
/* eslint-enable no-control-regex */
const SIXEL_ATTRIBUTE = '4';

/** A terminal scales the other kinds to their cells. A sixel is not scaled, so too small is the safe guess. */
const USUAL_CELL = { width: 10, height: 20 };
const SMALL_CELL = { width: 6, height: 12 };

export function isAnswered(replies: string): boolean {
  return ATTRIBUTES.test(replies);
}

/** `undefined` where pictures are drawn in blocks. */
export async function detectGraphics(
  setting: PictureSetting | undefined,
  terminal: Asked,
): Promise<Graphics | undefined> {
  const { env, ask } = terminal;
  const chosen = PROTOCOLS.find((protocol) => protocol === setting);
  if (!chosen && (setting === 'blocks' || setting === 'off' || !mayHaveGraphics(env))) return undefined;
  const replies = await ask(ASK_CELL_SIZE);
  const hasSixel = ATTRIBUTES.exec(replies)?.[1]?.split(';').includes(SIXEL_ATTRIBUTE);
  const protocol = chosen ?? protocolNamedBy(env) ?? (hasSixel ? 'sixel' : undefined);
  if (!protocol) return undefined;
  const [, height, width] = CELL_SIZE.exec(replies)?.map(Number) ?? [];
  if (width && height) return { protocol, cell: { width, height } };
  if (protocol !== 'sixel') return { protocol, cell: USUAL_CELL };
  return { protocol, cell: hasSixel ? await sixelCell(terminal) : SMALL_CELL };
}

/** Debian's xterm keeps its cell's size to itself, but tells how large a sixel may be, which is at most its window. */
async function sixelCell({ columns, rows, ask }: Asked): Promise<Graphics['cell']> {
  const [, across = 0, down = 0] = SIXEL_AREA.exec(await ask(ASK_SIXEL_AREA))?.map(Number) ?? [];
  const [width, height] = [across / columns, down / rows];
  const isWindow = (size: number, least: number): boolean => Number.isInteger(size) && size >= least;
  // A side that is no whole number of cells is the terminal's limit, and says nothing of them.
  if (!isWindow(height, SMALL_CELL.height)) return SMALL_CELL;
  return { width: isWindow(width, SMALL_CELL.width) ? width : Math.floor(height / 2.2), height };
}

/** tmux and screen keep the variables of a terminal whose pictures they do not pass on. */
function mayHaveGraphics({ TERM = '', TMUX, STY, ZELLIJ, NO_COLOR }: Environment): boolean {
  return !TMUX && !STY && !ZELLIJ && !NO_COLOR && !/^(tmux|screen|linux|vt\d|dumb|$)/.test(TERM);
}

/** `TERM` and `LC_TERMINAL` also travel over SSH. */
function protocolNamedBy({ TERM = '', TERM_PROGRAM, LC_TERMINAL }: Environment): Protocol | undefined {
  if (/kitty|ghostty/.test(TERM)) return 'kitty';
  return /iTerm|WezTerm|mintty/i.test(`${TERM_PROGRAM ?? LC_TERMINAL} ${TERM}`) ? 'iterm' : undefined;
}
