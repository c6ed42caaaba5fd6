import { Watched } from './watched.js';

export interface Option<T> {
  label: string;
  value: T;
  /** Shown dimly at the right, such as a count. */
  note?: string;
}

export interface ChoiceDialog {
  kind: 'choice';
  title: string;
  /** Lines to read before choosing. */
  text?: string;
  options: Option<unknown>[];
  initial: number;
  /** At the left edge, as the side menu. */
  isSide?: boolean;
  close(index?: number): void;
}

export interface TextDialog {
  kind: 'text';
  title: string;
  text?: string;
  initial: string;
  isSecret?: boolean;
  close(text?: string): void;
}

export interface ReadingDialog {
  kind: 'reading';
  title: string;
  lines(width: number): string[];
  close(): void;
}

export type Dialog = ChoiceDialog | TextDialog | ReadingDialog;

/** Questions drawn over the screen. Each resolves with `undefined` when dismissed. */
export class Dialogs {
  readonly current = new Watched<(Dialog & { id: number }) | undefined>(undefined);
  #opened = 0;

  async choose<T>(
    title: string,
    options: Option<T>[],
    { current, ...looks }: { current?: T } & Pick<ChoiceDialog, 'text' | 'isSide'> = {},
  ): Promise<T | undefined> {
    const initial = Math.max(
      0,
      options.findIndex(({ value }) => value === current),
    );
    const index = await this.#open<number>((close) => ({
      kind: 'choice',
      title,
      options,
      initial,
      ...looks,
      close,
    }));
    return index === undefined ? undefined : options[index]?.value;
  }

  ask(
    title: string,
    initial = '',
    looks: Pick<TextDialog, 'text' | 'isSecret'> = {},
  ): Promise<string | undefined> {
    return this.#open((close) => ({ kind: 'text', title, initial, ...looks, close }));
  }

  async show(title: string, lines: ReadingDialog['lines']): Promise<void> {
    await this.#open((close) => ({ kind: 'reading', title, lines, close }));
  }

  #open<T>(create: (close: (answer?: T) => void) => Dialog): Promise<T | undefined> {
    this.current.get()?.close();
    return new Promise((resolve) => {
      const dialog = create((answer) => {
        this.current.set(undefined);
        resolve(answer);
      });
      this.current.set({ ...dialog, id: ++this.#opened });
    });
  }
}
