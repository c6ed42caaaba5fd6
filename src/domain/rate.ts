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

/** From 0 to 1: by bytes where their total is known, else by files. */
export function shareDone({ files, totalFiles, bytes, totalBytes }: TransferProgress): number {
  return Math.min(1, totalBytes ? bytes / totalBytes : files / (totalFiles || 1));
}

export interface TransferProgress {
  /** Files finished. */
  files: number;
  totalFiles: number;
  bytes: number;
  /** Unknown for most downloads. */
  totalBytes?: number;
  /** The file under way. */
  name?: string;
  fileBytes?: number;
  fileSize?: number;
}
