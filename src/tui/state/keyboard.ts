import type { Key } from '../terminal/key-decoder.js';
import { Watched } from './watched.js';

/** In the order in which they are offered a key. */
const LAYERS = ['overlay', 'drop', 'field', 'screen', 'global'] as const;
export type Layer = (typeof LAYERS)[number];

/** The parts of the list that `?` shows, in its order. */
export const KEY_SECTIONS = ['screen', 'move', 'item', 'global'] as const;

/** What a key does. The footer and `?` are derived from these records. */
export interface Binding {
  /** Key names; `text` stands for any key that types something. */
  keys: string[];
  /** Without one, the binding is not listed. */
  label?: string;
  /** Offered in the footer, and not only under `?`. */
  hint?: boolean;
  /** How the keys are written, when their names will not do. */
  shown?: string;
  /** Its part of `?`. Unless given, `global` for that layer and `screen` for the others. */
  section?: (typeof KEY_SECTIONS)[number];
  /** The command that does the same, for the palette to find it by. */
  command?: string;
  when?: boolean;
  /** Decides in place of `keys`. */
  takes?(key: Key): boolean;
  /** Works even under an overlay. */
  always?: boolean;
  run(key: Key): unknown;
}

export interface KeyHelp {
  keys: string;
  label: string;
  hint: boolean;
  isGlobal: boolean;
}

export interface Action extends KeyHelp {
  section: (typeof KEY_SECTIONS)[number];
  binding: Binding;
}

const SYMBOLS: Record<string, string> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'esc',
  pageup: 'pgup',
  pagedown: 'pgdn',
};

/** The one dispatcher. It hands out one key at a time, each after the last has taken effect. */
export class Keyboard {
  /** The keys that apply now. */
  readonly help = new Watched<KeyHelp[]>([]);
  /** Resolves once React has drawn what the last key did. The frame supplies it. */
  settle: () => Promise<void> = () => Promise.resolve();
  /** When the last key came, by `performance.now()`. */
  pressedAt = -Infinity;
  readonly #owners = new Map<object, { layer: Layer; bindings: Binding[] }>();
  readonly #queue: Key[] = [];
  #held: Promise<unknown> | undefined;
  #draining: Promise<void> | undefined;

  constructor(private readonly onError: (error: unknown) => void) {}

  bind(owner: object, layer: Layer, bindings: Binding[]): void {
    this.#owners.set(owner, { layer, bindings });
    this.#describe();
  }

  unbind(owner: object): void {
    this.#owners.delete(owner);
    this.#describe();
  }

  press(key: Key): void {
    this.pressedAt = performance.now();
    this.#queue.push(key);
    this.#draining ??= this.#drain().finally(() => (this.#draining = undefined));
  }

  /** Keys typed ahead wait for `work`, so that they reach the screen they were meant for. */
  hold(work: Promise<unknown>): void {
    this.#held = Promise.allSettled([this.#held, work]);
  }

  /** Resolves when every key pressed so far has acted. */
  async idle(): Promise<void> {
    await this.#draining;
    await this.#waitForHolds();
  }

  async #drain(): Promise<void> {
    await this.#waitForHolds();
    for (let key = this.#queue.shift(); key; key = this.#queue.shift()) {
      this.#dispatch(key).catch(this.onError);
      await this.settle();
      await this.#waitForHolds();
    }
  }

  async #waitForHolds(): Promise<void> {
    while (this.#held) {
      const held = this.#held;
      await held;
      if (this.#held === held) this.#held = undefined;
      await this.settle();
    }
  }

  async #dispatch(key: Key): Promise<void> {
    const takes = ({ keys, takes: decides }: Binding): boolean =>
      decides?.(key) ?? (keys.includes(key.name) || (key.text !== undefined && keys.includes('text')));
    await this.#active()
      .find(({ binding }) => takes(binding))
      ?.binding.run(key);
  }

  #active(): { layer: Layer; binding: Binding }[] {
    const owners = [...this.#owners.values()];
    const isModal = owners.some(({ layer }) => layer === 'overlay');
    return LAYERS.flatMap((layer) =>
      owners
        .filter((owner) => owner.layer === layer)
        .flatMap(({ bindings }) => bindings)
        .filter(({ when = true, always }) => when && (!isModal || layer === 'overlay' || always))
        .map((binding) => ({ layer, binding })),
    );
  }

  /** What can be done now. */
  get actions(): Action[] {
    const taken = new Set<string>();
    return this.#active().flatMap(({ layer, binding }) => {
      const { keys, label, hint = false, shown } = binding;
      const free = keys.filter(
        (name) => !taken.has(name) && !(taken.has('text') && (name.length === 1 || name === 'space')),
      );
      keys.forEach((name) => taken.add(name));
      if (!label || free.length === 0) return [];
      const written = shown ?? free.map((name) => SYMBOLS[name] ?? name).join(' ');
      const isGlobal = layer === 'global';
      const section = binding.section ?? (isGlobal ? 'global' : 'screen');
      return [{ keys: written, label, hint, isGlobal, section, binding }];
    });
  }

  #describe(): void {
    const help = this.actions.map(({ binding, section, ...listed }) => listed);
    if (JSON.stringify(help) !== JSON.stringify(this.help.get())) this.help.set(help);
  }
}
