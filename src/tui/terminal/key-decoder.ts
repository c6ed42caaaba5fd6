import { StringDecoder } from 'node:string_decoder';
import { Watched } from '../state/watched.js';

/** `name` is the character itself, a word such as `up` or `ctrl+s`, or `paste`. `text` is what it would type. */
export interface Key {
  name: string;
  text?: string;
}

const ESC = '\x1b';
const PASTE_START = `${ESC}[200~`;
const PASTE_END = `${ESC}[201~`;
/** Over SSH an arrow's bytes can arrive apart, so a lone Esc waits this long for the rest. */
const ESCAPE_WAIT_MS = 200;
const SEQUENCE_WAIT_MS = 3000;

const SEQUENCES: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  Z: 'shift+tab',
  M: 'enter',
  '1~': 'home',
  '7~': 'home',
  '4~': 'end',
  '8~': 'end',
  '3~': 'delete',
  '5~': 'pageup',
  '6~': 'pagedown',
};
const CONTROLS: Record<string, string> = {
  '\r': 'enter',
  '\n': 'enter',
  '\t': 'tab',
  '\b': 'backspace',
  '\x7f': 'backspace',
};

/** Turns bytes into keys, however the link happens to group or split them. */
export class KeyDecoder {
  /** The latest of what the terminal has said about itself. */
  readonly replies = new Watched('');
  readonly #utf8 = new StringDecoder('utf8');
  #pending = '';
  #afterReturn = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onKey: (key: Key) => void) {}

  feed(bytes: Buffer | string): void {
    this.stop();
    this.#pending += this.#utf8.write(Buffer.from(bytes));
    while (this.#pending) {
      const length = this.#pending.startsWith(ESC) ? this.#readEscape() : this.#readCharacter();
      if (length === 0) {
        const wait = this.#pending === ESC ? ESCAPE_WAIT_MS : SEQUENCE_WAIT_MS;
        // Input that arrived while we were busy is read before an immediate runs, and calls this off.
        const timer = (this.#timer = setTimeout(
          () => setImmediate(() => timer === this.#timer && this.#giveUp()),
          wait,
        ));
        return;
      }
      this.#pending = this.#pending.slice(length);
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #readCharacter(): number {
    const character = String.fromCodePoint(this.#pending.codePointAt(0) ?? 0);
    const isSecondHalf = character === '\n' && this.#afterReturn;
    this.#afterReturn = character === '\r';
    const control = CONTROLS[character];
    if (control && !isSecondHalf) this.onKey({ name: control });
    else if (!control && character < ' ')
      this.onKey({ name: `ctrl+${String.fromCharCode(character.charCodeAt(0) + 96)}` });
    else if (!control) this.onKey({ name: character === ' ' ? 'space' : character, text: character });
    return character.length;
  }

  /** The length consumed, or 0 while the sequence is incomplete. */
  #readEscape(): number {
    const pending = this.#pending;
    this.#afterReturn = false;
    if (pending.startsWith(PASTE_START)) {
      const end = pending.indexOf(PASTE_END);
      if (end >= 0) this.onKey({ name: 'paste', text: pending.slice(PASTE_START.length, end) });
      return end < 0 ? 0 : end + PASTE_END.length;
    }
    const rest = pending.slice(1);
    // The Linux console's F1 to F5: `[[A` to `[[E`.
    if (rest.startsWith('[[')) return rest.length > 2 ? 4 : 0;
    if (/^(\[[0-?]*[ -/]*|O)?$/.test(rest)) return 0;
    const [sequence, number = '', final = ''] = /^(?:\[(\d*)[0-?]*[ -/]*|O)([@-~])/.exec(rest) ?? [];
    const name = sequence ? SEQUENCES[final === '~' ? number + final : final] : 'escape';
    if (name) this.onKey({ name });
    else if (/[ctS]/.test(final)) this.replies.set(`${this.replies.get().slice(-200)}${ESC}${sequence}`);
    return 1 + (sequence?.length ?? 0);
  }

  #giveUp(): void {
    const pending = this.#pending;
    // A paste that stalls is delivered so far and stays open: the rest must never act as keys.
    const isPaste = pending.startsWith(PASTE_START);
    const cut = pending.lastIndexOf(ESC) > 0 ? pending.lastIndexOf(ESC) : pending.length;
    const text = pending.slice(PASTE_START.length, cut);
    this.#pending = isPaste && text ? PASTE_START + pending.slice(cut) : '';
    if (isPaste && text) this.onKey({ name: 'paste', text });
    else if (pending === ESC) this.onKey({ name: 'escape' });
  }
}
