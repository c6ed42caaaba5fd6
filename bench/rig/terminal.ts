import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Command, Rig } from './rig.js';

/** Printed just before the program starts, so that making the terminal is not counted. */
const STARTING = '\0';
/** Asked before the first picture. */
const [WHAT_ARE_YOU, PLAIN_TERMINAL] = ['\x1b[c', '\x1b[?62;22c'];
const PATIENCE_MS = 20_000;
const QUIET_MS = 800;
/** The key hints, which are drawn last. */
const LAST_ROW = '\x1b[24';

/** A program on a real pseudo-terminal of 80x24, by util-linux's script. */
export class Terminal {
  readonly #child: ChildProcessWithoutNullStreams;
  #received = Buffer.alloc(0);
  #startedAt = NaN;

  constructor(rig: Rig, { argv, env, cwd }: Command) {
    const quoted = argv.map((word) => `'${word.replaceAll("'", "'\\''")}'`).join(' ');
    const line = `stty rows 24 cols 80; printf '\\000'; exec ${quoted}`;
    this.#child = rig.start({
      argv: ['script', '--quiet', '--command', line, '/dev/null'],
      env: { ...env, TERM: 'xterm-256color', SHELL: '/bin/sh' },
      cwd,
    });
    this.#child.stdout.on('data', (chunk: Buffer) => {
      if (chunk.includes(STARTING)) this.#startedAt = performance.now();
      if (chunk.includes(WHAT_ARE_YOU)) this.type(PLAIN_TERMINAL);
      this.#received = Buffer.concat([this.#received, chunk.subarray(chunk.indexOf(STARTING) + 1)]);
    });
  }

  /** Sent by the program so far. */
  get bytes(): number {
    return this.#received.length;
  }

  get output(): Buffer {
    return this.#received;
  }

  /** Milliseconds from the program's start until its first frame is whole. */
  async firstFrame(): Promise<number> {
    await this.receives(LAST_ROW);
    return performance.now() - this.#startedAt;
  }

  async receives(text: string, from = 0): Promise<void> {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    while (!this.#received.includes(text, from)) {
      await once(this.#child.stdout, 'data', { signal }).catch(() => {
        throw new Error(`Never saw ${JSON.stringify(text)} in ${JSON.stringify(this.#received.toString())}`);
      });
    }
  }

  /** Resolves once the program has fallen quiet. */
  async settles(quietMs = QUIET_MS): Promise<void> {
    const deadline = performance.now() + PATIENCE_MS;
    for (let before = -1; before !== this.bytes; await sleep(quietMs)) {
      if (performance.now() > deadline) throw new Error('The screen never came to rest.');
      before = this.bytes;
    }
  }

  type(keys: string): void {
    this.#child.stdin.write(keys);
  }

  /** All that the keys cause to be drawn. */
  async bytesFor(keys: string, quietMs?: number): Promise<number> {
    const before = this.bytes;
    this.type(keys);
    await this.settles(quietMs);
    if (this.bytes === before) throw new Error(`${JSON.stringify(keys)} drew nothing.`);
    return this.bytes - before;
  }

  /** From the keys until `text` is drawn anew. */
  async millisecondsFor(keys: string, text: string): Promise<number> {
    const [before, started] = [this.bytes, performance.now()];
    this.type(keys);
    await this.receives(text, before);
    return performance.now() - started;
  }

  async bytesDuring(milliseconds: number): Promise<number> {
    const before = this.bytes;
    await sleep(milliseconds);
    return this.bytes - before;
  }

  async quit(keys: string): Promise<void> {
    this.type(keys);
    await once(this.#child, 'exit', { signal: AbortSignal.timeout(PATIENCE_MS) });
  }
}
