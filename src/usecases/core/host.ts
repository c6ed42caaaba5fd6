import type { Environment } from '../../store/folders.js';

export type InputStream = NodeJS.ReadableStream &
  AsyncIterable<Uint8Array> & { isTTY?: boolean; setRawMode?: (raw: boolean) => unknown };
export type OutputStream = NodeJS.WritableStream & { isTTY?: boolean; columns?: number; rows?: number };

export interface PracticeServer {
  url: string;
  account: { username: string; password: string };
  close(): Promise<void>;
}

/** The process as bbx sees it. Tests hand in their own. */
export interface Host {
  env: Environment;
  cwd: string;
  stdin: InputStream;
  stdout: OutputStream;
  stderr: OutputStream;
  /** Fires on Ctrl+C, SIGTERM and a hang-up. */
  signal: AbortSignal;
  startPractice(options: { folder: string; port?: number; reset?: boolean }): Promise<PracticeServer>;
}

export function isOverSsh(env: Environment): boolean {
  return Boolean(env.SSH_CONNECTION || env.SSH_TTY || env.SSH_CLIENT);
}
