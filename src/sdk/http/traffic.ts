import { EventEmitter, once } from 'node:events';

const READS_AT_ONCE = 6;

/** What the requests to one mucua know together: how it is coping, and when it was last heard. */
export class Traffic {
  /** When any reply last brought bytes, by `performance.now()`. */
  heardAt = -Infinity;
  #width: number;
  #lastTurn = 0;
  readonly #answers = new EventEmitter().setMaxListeners(0);

  constructor(readonly most: number = READS_AT_ONCE) {
    this.#width = most;
  }

  /** How many reads to have under way now. Trouble halves it, and answers slowly bring it back. */
  get width(): number {
    return Math.floor(this.#width);
  }

  troubled(): void {
    this.#width = Math.max(1, this.#width / 2);
  }

  answered(): void {
    this.#width = Math.min(this.most, this.#width + 1 / (2 * this.#width));
    this.#lastTurn = 0;
    this.#answers.emit('answer');
  }

  /** Requests that wait out an outage try `gapMs` apart, as one would alone. The first answer releases them all. */
  async turn(gapMs: number, deadline: number, signal: AbortSignal | undefined): Promise<void> {
    const now = performance.now();
    const at = Math.min(deadline, Math.max(now, this.#lastTurn + gapMs));
    this.#lastTurn = Math.max(this.#lastTurn, at);
    if (at <= now) return;
    const due = new AbortController();
    const timer = setTimeout(() => due.abort(), at - now);
    const over = signal ? AbortSignal.any([signal, due.signal]) : due.signal;
    await once(this.#answers, 'answer', { signal: over }).catch(() => undefined);
    clearTimeout(timer);
  }
}
