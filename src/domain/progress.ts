import type { SaberKind } from './saber.js';

/** What is being done. Each has a text, `step.NAME`, in `locales`. */
export type Step =
  | 'waiting'
  | 'turn'
  | 'reading'
  | `listing_${SaberKind}`
  | 'texts'
  | 'documents'
  | 'choosing'
  | 'comparing'
  | 'pictures'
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

/** An estimate waits for this much to judge by. */
const LEAST_STEADY_MS = 4000;
const MOST_SWING = 2;
/** A file this large takes its time from the link's speed, and not from the mucua's replies. */
const LARGE_FILE_BYTES = 256_000;

/** The recent speed of a transfer, so that an old outage does not spoil the estimate. */
export class RateMeter {
  #samples: { at: number; bytes: number; done: number }[] = [];
  #latest: Progress | undefined;

  /** Its `bytes` may go back when a file starts again. */
  record(progress: Progress, at: number = performance.now()): void {
    const { bytes, done } = progress;
    if (bytes === undefined) return;
    if (bytes < (this.#latest?.bytes ?? 0)) this.#samples = [];
    this.#latest = progress;
    if (at - (this.#samples.at(-1)?.at ?? -Infinity) >= SAMPLE_MS) this.#samples.push({ at, bytes, done });
    while (at - (this.#samples[1]?.at ?? at) > WINDOW_MS) this.#samples.shift();
  }

  /** Each part is absent until there is enough to tell. */
  pace(now: number = performance.now()): Pace {
    const [first] = this.#samples;
    const { bytes = 0, totalBytes, done = 0, total = 1 } = this.#latest ?? {};
    if (!first || now - first.at < SAMPLE_MS * 2) return {};
    const moved = bytes - first.bytes;
    const bytesPerSecond = (moved * 1000) / (now - first.at);
    if (!totalBytes || moved === 0 || now - first.at < LEAST_STEADY_MS) return { bytesPerSecond };

    const halfway = this.#samples.findLast(({ at }) => at <= (first.at + now) / 2) ?? first;
    const halves = [halfway.bytes - first.bytes, bytes - halfway.bytes];
    const isSteady = Math.max(...halves) <= MOST_SWING * Math.min(...halves);
    // The speed of small files says nothing of the large ones that follow.
    const left = totalBytes - bytes;
    const sizeToCome = Math.min(LARGE_FILE_BYTES, left / Math.max(1, total - done));
    const isTypical = (moved / (done - first.done)) * MOST_SWING >= sizeToCome;
    return { bytesPerSecond, secondsLeft: isSteady && isTypical ? left / bytesPerSecond : undefined };
  }
}

export interface Pace {
  bytesPerSecond?: number;
  secondsLeft?: number;
}

/** From 0 to 1. Both the files and their bytes take time, so a transfer counts half of each. */
export function shareDone({ done, total, bytes = 0, totalBytes, fileBytes = 0, fileSize }: Progress): number {
  const byCount = (done + (fileSize ? fileBytes / fileSize : 0)) / (total || 1);
  return Math.min(1, totalBytes ? (bytes / totalBytes + Math.min(1, byCount)) / 2 : byCount);
}
