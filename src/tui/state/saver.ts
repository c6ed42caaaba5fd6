const PAUSE_MS = 400;

/** Puts off small saves until typing pauses, and makes them all at once when the screens must end. */
export class Saver {
  readonly #pending = new Map<string, () => void>();
  readonly #cleanUps: (() => void)[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Replaces any save waiting under the same name. */
  soon(name: string, save: () => void): void {
    this.#pending.set(name, save);
    this.#timer ??= setTimeout(this.flush, PAUSE_MS);
  }

  /** Runs `cleanUp` once the saves asked for by then have all succeeded. */
  afterNextFlush(cleanUp: () => void): void {
    this.#cleanUps.push(cleanUp);
    this.#timer ??= setTimeout(this.flush, PAUSE_MS);
  }

  readonly flush = (): void => {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const cleanUps = this.#cleanUps.splice(0);
    for (const [name, save] of this.#pending) {
      this.#pending.delete(name);
      try {
        save();
      } catch (error) {
        cleanUps.length = 0;
        this.onError(error);
      }
    }
    for (const cleanUp of cleanUps) cleanUp();
  };
}
