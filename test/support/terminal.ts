import { PassThrough } from 'node:stream';
import { expect, onTestFinished } from 'vitest';
import { main } from '../../src/main.js';
import { recordingStream } from './bbx.js';
import { glass } from './glass.js';

/** The whole program on a make-believe terminal, down to the bytes. `answer` is what it says of itself. */
export function atTerminal(user, args = [], env = {}, { typedAhead = '', answer = '\x1b[?62;22c' } = {}) {
  const screen = glass();
  const stdin = Object.assign(new PassThrough(), {
    isTTY: true,
    isRaw: false,
    setRawMode: (raw) => (stdin.isRaw = raw),
  });
  const stdout = recordingStream(true, (bytes) => {
    screen.write(bytes);
    if (bytes.includes('\x1b[c')) stdin.write(answer);
  });
  const hangUp = new AbortController();
  const host = {
    env: { TERM: 'xterm', ...user.env, ...env },
    cwd: user.cwd,
    stdin,
    stdout,
    stderr: recordingStream(true),
    signal: hangUp.signal,
  };
  stdin.write(typedAhead);
  const exit = main(['--slow', ...args], host);
  onTestFinished(() => (hangUp.abort(), exit));
  const sees = (wanted) => expect.poll(screen.text).toMatch(wanted);
  async function bytesFor(keys, wanted) {
    const before = Buffer.byteLength(stdout.text());
    stdin.write(keys);
    await sees(wanted);
    return Buffer.byteLength(stdout.text()) - before;
  }
  return { screen, stdin, stdout, stderr: host.stderr, exit, hangUp, sees, bytesFor };
}
