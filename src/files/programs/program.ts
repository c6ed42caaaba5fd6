/** The one way to find and run a program that only some flag or key needs. No shell is ever involved. */
import { type ChildProcess, spawn, type StdioOptions } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { codeOf, Failure } from '../../domain/failure.js';
import { type TimeLimit, watch } from './time-limit.js';

/** Each with its Debian package. */
export const PROGRAMS = {
  exiftool: 'libimage-exiftool-perl',
  ffmpeg: 'ffmpeg',
  'yt-dlp': 'yt-dlp',
  mpv: 'mpv',
  ffplay: 'ffmpeg',
} as const;

export type ProgramName = keyof typeof PROGRAMS;

/** ffprobe comes with ffmpeg. */
type Command = ProgramName | 'ffprobe';

type Environment = Readonly<Record<string, string | undefined>>;

/** What cron leaves when it sets no PATH. */
const USUAL_PATH = '/usr/local/bin:/usr/bin:/bin';
const KEPT_CHARACTERS = 4_000_000;

export interface ProgramOptions {
  env: Environment;
  cwd?: string;
  signal?: AbortSignal;
}

export interface Ended {
  /** `null` when a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

/** Its full path. Relative folders of PATH are passed over, since the current one may be a stranger's disk. */
export function findProgram(name: Command, env: Environment): string | undefined {
  const folders = (env.PATH ?? USUAL_PATH).split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function requireProgram(name: Command, env: Environment): string {
  const path = findProgram(name, env);
  if (!path)
    throw new Failure('program_missing', {
      program: name,
      package: PROGRAMS[name === 'ffprobe' ? 'ffmpeg' : name],
    });
  return path;
}

/** For a program that is talked to, or that takes the terminal. Listen for its `error` event. */
export function startProgram(
  name: Command,
  args: readonly string[],
  { env, cwd, signal, stdio = 'pipe' }: ProgramOptions & { stdio?: StdioOptions },
): ChildProcess {
  // The program has no use for the mucua's password or token.
  const plain = Object.fromEntries(Object.entries(env).filter(([key]) => !key.startsWith('BBX_')));
  return spawn(requireProgram(name, env), args, { env: plain, cwd, signal, stdio });
}

/** Runs it to its end. A bad exit code is for the caller to judge, and a good one proves nothing. */
export function runProgram(
  name: Command,
  args: readonly string[],
  options: ProgramOptions,
  limit: TimeLimit,
): Promise<Ended> {
  return new Promise((done, fail) => {
    const child = startProgram(name, args, { stdio: ['ignore', 'pipe', 'pipe'], ...options });
    const said = { stdout: '', stderr: '' };
    let fault: unknown;
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream]?.setEncoding('utf8').on('data', (text: string) => {
        said[stream] = (said[stream] + text).slice(-KEPT_CHARACTERS);
      });
    }
    const stop = watch(limit, (seconds) => {
      fail(new Failure('program_stuck', { program: name, seconds }));
      child.kill('SIGKILL');
      // A program that it started may hold them open.
      for (const stream of child.stdio) stream?.destroy();
    });
    child.on('error', (error) => (fault = error));
    child.on('close', (code) => {
      stop();
      if (options.signal?.aborted) fail(new Failure('interrupted', {}));
      else if (fault) fail(new Failure('program_broken', { program: name, detail: codeOf(fault) ?? '' }));
      else done({ code, ...said });
    });
  });
}

/** A program's last word, which is where it says what went wrong. */
export function lastLine(text: string): string {
  return (text.trim().split('\n').at(-1) ?? '').trim().slice(0, 300);
}
