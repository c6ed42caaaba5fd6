import type { Host } from '../../engine/target.js';
import type { Graphic } from '../../present/items/picture/graphic.js';
import { safeLine } from '../../present/safe.js';
import {
  type ColourDepth,
  colourDepth,
  createStyle,
  isUtf8Locale,
  type Style,
  styleLevel,
} from '../../present/style.js';
import type { Environment } from '../../store/folders.js';
import { Watched } from '../state/watched.js';
import { toAscii } from './ascii.js';
import { GraphicLayer } from './graphic-layer.js';
import { Painter } from './painter.js';

export interface Size {
  columns: number;
  rows: number;
}

// In order: save the title, alternate screen, no cursor, no autowrap, bracketed paste.
const ENTER = '\x1b[22;2t\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const LEAVE = '\x1b[m\x1b[2J\x1b[H\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l\x1b[23;2t';
const CLEAR = '\x1b[2J';

/** The user's terminal while the screens have it. */
export class Terminal {
  readonly size: Watched<Size>;
  readonly style: Style;
  readonly isAscii: boolean;
  readonly colourDepth: ColourDepth;
  readonly #painter: Painter;
  readonly #graphic = new GraphicLayer();
  #frame = '';
  #title = '';
  #isHeld = false;
  #isScheduled = false;
  #onInput: (bytes: Buffer) => void = () => undefined;

  constructor(private readonly host: Pick<Host, 'env' | 'stdin' | 'stdout'>) {
    const level = styleLevel(host.env, true);
    this.style = createStyle(level);
    this.isAscii = isAsciiOnly(host.env);
    this.colourDepth = this.isAscii ? 'none' : colourDepth(host.env, true);
    this.#painter = new Painter({ hasColour: level === 'colour', isAscii: this.isAscii });
    this.size = new Watched(this.#measure());
  }

  take(onInput: (bytes: Buffer) => void = this.#onInput): void {
    const { stdin, stdout } = this.host;
    this.#onInput = onInput;
    this.#isHeld = true;
    stdin.setRawMode?.(true);
    stdin.on('data', onInput).resume();
    stdout.on('resize', this.redraw).on('drain', this.#schedule).write(ENTER);
    this.setTitle(this.#title);
    this.redraw();
  }

  /** Safe to call twice, and after the terminal has gone. */
  readonly release = (): void => {
    if (!this.#isHeld) return;
    const { stdin, stdout } = this.host;
    this.#isHeld = false;
    stdout
      .off('resize', this.redraw)
      .off('drain', this.#schedule)
      .write(this.#graphic.erase() + LEAVE);
    stdin.off('data', this.#onInput).pause();
    stdin.setRawMode?.(false);
  };

  /** Gives the terminal to another program, such as the editor, for a while. */
  async lend<T>(borrow: () => Promise<T> | T): Promise<T> {
    const wasHeld = this.#isHeld;
    this.release();
    try {
      return await borrow();
    } finally {
      if (wasHeld) this.take();
    }
  }

  show(frame: string): void {
    this.#frame = frame;
    this.#schedule();
  }

  /** The real picture that the frame's placeholders stand for. */
  setGraphic(graphic: Graphic | undefined): void {
    this.#graphic.set(graphic);
    this.#schedule();
  }

  /** The answer comes in with the keys. False when nobody is there to ask. */
  ask(question: string): boolean {
    if (this.#isHeld) this.host.stdout.write(question);
    return this.#isHeld;
  }

  setTitle(title: string): void {
    this.#title = title;
    const text = safeLine(this.isAscii ? toAscii(title) : title);
    if (this.#isHeld && this.#takesRequests && title) this.host.stdout.write(`\x1b]2;${text}\x07`);
  }

  /** Asks the terminal to put `text` in the clipboard, which works over SSH too. Some terminals ignore it. */
  copy(text: string): void {
    if (this.#takesRequests) this.host.stdout.write(`\x1b]52;c;${Buffer.from(text).toString('base64')}\x07`);
  }

  get #takesRequests(): boolean {
    return !/^(vt\d|linux)/.test(this.host.env.TERM ?? '');
  }

  readonly redraw = (): void => {
    if (!this.#isHeld) return;
    this.host.stdout.write(this.#graphic.erase() + CLEAR);
    this.#painter.forget();
    const [before, now] = [this.size.get(), this.#measure()];
    if (now.columns === before.columns && now.rows === before.rows) return this.#paint();
    this.size.set(now);
    this.#schedule();
  };

  /** Frames made in one turn, or while the link is full, are skipped: only the last matters. */
  readonly #schedule = (): void => {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    setImmediate(() => {
      this.#isScheduled = false;
      this.#paint();
    });
  };

  #paint(): void {
    const { stdout } = this.host;
    if (!this.#isHeld || ('writableNeedDrain' in stdout && stdout.writableNeedDrain)) return;
    const bytes = this.#graphic.paint(this.#frame, (frame) =>
      this.#painter.paint(frame, this.size.get().rows),
    );
    if (bytes) stdout.write(bytes);
  }

  #measure(): Size {
    return { columns: this.host.stdout.columns || 80, rows: this.host.stdout.rows || 24 };
  }
}

/** With no locale set at all, as on many servers, the terminal at the other end most likely speaks UTF-8. */
function isAsciiOnly(env: Environment): boolean {
  const isUtf8 = isUtf8Locale(env);
  return isUtf8 === undefined ? /^vt\d/.test(env.TERM ?? '') : !isUtf8;
}
