import type { SaberKind } from './saber.js';

/** What is being done. Each has a text, `step.NAME`, in `locales`. */
export type Step =
  | 'waiting'
  | 'turn'
  | 'reading'
  | `listing_${SaberKind}`
  | 'texts'
  | 'choosing'
  | 'comparing'
  | 'checking'
  | 'sending'
  | 'saving'
  | 'comparing_backup'
  | 'closing_backup'
  | 'editing'
  | 'removing'
  | 'undoing'
  | 'counting'
  | 'syncing'
  | 'pedidos';

export interface Progress {
  step: Step;
  done: number;
  total?: number;
  /** What is under way. */
  name?: string;
  /** Only in a transfer. Its total is unknown for most downloads. */
  bytes?: number;
  totalBytes?: number;
  fileBytes?: number;
  fileSize?: number;
  /** For a listing, once there is enough to judge by. */
  secondsLeft?: number;
}

/** All that a use case says while it works. Its results are return values. */
export type WorkEvent =
  | ({ is: 'progress' } & Progress)
  /** A reply was lost, and bbx watches the mucua for this long. */
  | { is: 'doubt'; seconds: number; mayResend: boolean };

const WINDOW_MS = 10_000;
const SAMPLE_MS = 200;

/** The recent speed of a transfer, so that an old outage does not spoil the estimate. */
export class RateMeter {
  #samples: { at: number; bytes: number }[] = [];
  #bytes = 0;

  /** `bytes` is the running total. It may go back when a file starts again. */
  record(bytes: number, at: number = performance.now()): void {
    if (bytes < this.#bytes) this.#samples = [];
    this.#bytes = bytes;
    if (at - (this.#samples.at(-1)?.at ?? -Infinity) >= SAMPLE_MS) this.#samples.push({ at, bytes });
    while (at - (this.#samples[1]?.at ?? at) > WINDOW_MS) this.#samples.shift();
  }

  /** `undefined` until there is enough to tell. */
  get bytesPerSecond(): number | undefined {
    const first = this.#samples[0];
    const elapsed = first ? performance.now() - first.at : 0;
    return first && elapsed >= SAMPLE_MS * 2 ? ((this.#bytes - first.bytes) * 1000) / elapsed : undefined;
  }
}

/** From 0 to 1: by bytes where their total is known, else by count. */
export function shareDone({ done, total, bytes = 0, totalBytes }: Progress): number {
  return Math.min(1, totalBytes ? bytes / totalBytes : done / (total || 1));
}
