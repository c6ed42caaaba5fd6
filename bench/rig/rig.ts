import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import type { AddressInfo, Server, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const LOOPBACK = '127.0.0.1';

export interface Command {
  argv: string[];
  env?: Record<string, string>;
  cwd?: string;
  stdin?: string;
}

export interface Outcome {
  milliseconds: number;
  stdout: string;
  stderr: string;
}

/** One benchmark's files, processes and servers. None outlives it. */
export class Rig {
  readonly #root = mkdtempSync(join(tmpdir(), 'bbx-bench-'));
  readonly #stoppers = new Set<() => void>();

  constructor() {
    process.on('exit', this.close);
  }

  folder(): string {
    return mkdtempSync(join(this.#root, 'files-'));
  }

  /** The child inherits only PATH: a proxy variable would lead it off the machine, and others slow Node's start. */
  start({ argv: [program = '', ...args], env, cwd = this.#root }: Command): ChildProcessWithoutNullStreams {
    const clean = { PATH: process.env.PATH, HOME: this.#root, LANG: 'C.UTF-8', ...env };
    const child = spawn(program, args, { env: clean, cwd, detached: true });
    const stop = (): void => {
      if (child.pid) process.kill(-child.pid, 'SIGKILL');
    };
    this.#stoppers.add(stop);
    child.on('exit', () => this.#stoppers.delete(stop));
    child.stdin.on('error', () => undefined);
    return child;
  }

  /** Fails unless the command succeeds. */
  async run(command: Command): Promise<Outcome> {
    const child = this.start(command);
    // Only now: forking this large process is no part of the command, and would flatter every ratio.
    const started = performance.now();
    child.stdin.end(command.stdin);
    const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
    const milliseconds = performance.now() - started;
    if (child.exitCode !== 0) throw new Error(`${command.argv.join(' ')} failed:\n${stderr}${stdout}`);
    return { milliseconds, stdout, stderr };
  }

  async time(command: Command): Promise<number> {
    return (await this.run(command)).milliseconds;
  }

  /** Also gives the peak resident memory, by GNU time. */
  async weigh(command: Command): Promise<Outcome & { megabytes: number }> {
    const outcome = await this.run({ ...command, argv: ['time', '--format', '%M', ...command.argv] });
    const kibibytes = Number(outcome.stderr.trim().split('\n').at(-1));
    return { ...outcome, megabytes: (kibibytes * 1024) / 1e6 };
  }

  /** Gives the server's address. */
  async listen(server: Server): Promise<string> {
    server.on('connection', (socket: Socket) => this.#stoppers.add(() => socket.destroy()));
    this.#stoppers.add(() => server.close());
    await once(server.listen(0, LOOPBACK), 'listening');
    return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  }

  readonly close = (): void => {
    process.off('exit', this.close);
    for (const stop of this.#stoppers) stop();
    this.#stoppers.clear();
    rmSync(this.#root, { recursive: true, force: true, maxRetries: 5 });
  };
}
