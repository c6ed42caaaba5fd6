import type { Explanation } from '../../present/explain.js';
import type { Key } from '../terminal/key-decoder.js';
import { Watched } from './watched.js';

export interface Option<T> {
  label: string;
  value: T;
  /** Shown dimly at the right, such as a count. */
  note?: string;
  /** Other names that typing finds it by. */
  names?: readonly string[];
  /** The heading that it stands under, in a dialog of sections. */
  section?: string;
  /** Gives way once something is typed, so that Enter never takes it by mistake. */
  isUnfiltered?: boolean;
}

export interface ChoiceDialog<T = unknown> {
  kind: 'choice';
  title: string;
  /** Lines to read before choosing. */
  text?: string;
  options: Option<T>[];
  initial: number;
  /** A few answers to a question: typing does not filter them. */
  isQuestion?: boolean;
  /** What the typed text itself may stand for, offered after its matches. */
  typed?(text: string): Option<T> | undefined;
  close(option?: Option<T>): void;
}

export interface SectionsDialog<T = unknown> {
  kind: 'sections';
  title: string;
  options: Option<T>[];
  /** The option that a key stands for. Without this, typing filters the options. */
  byKey?(key: Key): Option<T> | undefined;
  close(option?: Option<T>): void;
}

export interface TextDialog {
  kind: 'text';
  title: string;
  text?: string;
  initial: string;
  isSecret?: boolean;
  /** Why `initial` was refused. */
  refusal?: Explanation;
  /** Values that Tab completes. They may arrive while one types. */
  known?: Watched<string[]>;
  close(text?: string): void;
}

export interface ReadingDialog {
  kind: 'reading';
  title: string;
  lines(width: number): string[];
  close(): void;
}

export type Dialog = ChoiceDialog | SectionsDialog | TextDialog | ReadingDialog;

/** Questions drawn over the screen. Each resolves with `undefined` when dismissed. */
export class Dialogs {
  readonly current = new Watched<(Dialog & { id: number }) | undefined>(undefined);
  #opened = 0;

  async choose<T>(
    title: string,
    options: Option<T>[],
    { current, ...looks }: { current?: T } & Pick<ChoiceDialog<T>, 'text' | 'isQuestion' | 'typed'> = {},
  ): Promise<T | undefined> {
    const initial = Math.max(
      0,
      options.findIndex(({ value }) => value === current),
    );
    const chosen = await this.#open<Option<T>>((close) => ({
      kind: 'choice',
      title,
      options,
      initial,
      ...looks,
      close,
    }));
    return chosen?.value;
  }

  async chooseInSections<T>(
    title: string,
    options: Option<T>[],
    byKey?: SectionsDialog<T>['byKey'],
  ): Promise<T | undefined> {
    const chosen = await this.#open<Option<T>>((close) => ({
      kind: 'sections',
      title,
      options,
      byKey,
      close,
    }));
    return chosen?.value;
  }

  ask(
    title: string,
    initial = '',
    looks: Pick<TextDialog, 'text' | 'isSecret' | 'known' | 'refusal'> = {},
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
