import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { onTestFinished } from 'vitest';
import { main } from '../../src/main.js';
import { checkAdvice } from './advice.js';
import { scratchFolder } from './mucua.js';

const BIN = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));

export function recordingStream(isTTY, onText = () => {}) {
  const chunks = [];
  const stream = new Writable({
    write(chunk, _encoding, done) {
      chunks.push(chunk);
      onText(chunk.toString());
      done();
    },
  });
  return Object.assign(
    stream,
    { isTTY, text: () => Buffer.concat(chunks).toString() },
    isTTY && { columns: 80, rows: 24 },
  );
}

/**
 * A user with a home of their own, who reads English. `bbx(args)` runs a command in this process;
 * `bbx.spawn(args)` runs the built program. `as` logs them in to `mucua` through the variables.
 */
export function newUser({ mucua, as, env = {}, files = {} } = {}) {
  const cwd = scratchFolder(files);
  const secrets = scratchFolder({ ana: 'semente\n', bento: 'raiz\n' });
  const home = scratchFolder();
  const userEnv = {
    BBX_HOME: home,
    BBX_LOCALE: 'en',
    ...(mucua && { BBX_SERVER: mucua.url }),
    ...(as && { BBX_USERNAME: as, BBX_PASSWORD_FILE: join(secrets, as) }),
    ...env,
  };

  /** `answers` are typed at a terminal, one for each prompt; `stdin` is piped. */
  async function bbx(
    args,
    { terminal = false, stdin = '', answers = [], env: extra = {}, signal, stdout: given } = {},
  ) {
    const input = Object.assign(new PassThrough(), { isTTY: terminal });
    if (!terminal) input.end(stdin);
    const pending = [...answers];
    const stdout = given ?? recordingStream(terminal);
    const stderr = recordingStream(terminal, (text) => {
      if (/[:\]] $/.test(text) && pending.length > 0) setImmediate(() => input.write(`${pending.shift()}\r`));
    });
    const argv = typeof args === 'string' ? args.split(' ').filter(Boolean) : args;
    const code = await main(argv, {
      env: { ...userEnv, ...extra },
      cwd,
      stdin: input,
      stdout,
      stderr,
      signal: signal ?? new AbortController().signal,
    });
    const result = resultOf(code, stdout.text?.() ?? '', stderr.text());
    checkAdvice(argv, result);
    return result;
  }

  function spawnBbx(args, { env: extra = {} } = {}) {
    const child = spawn(process.execPath, [BIN, ...args], {
      cwd,
      env: { ...userEnv, ...extra },
      stdio: ['ignore', 'pipe', 'pipe'],
    });
    onTestFinished(() => child.kill('SIGKILL'));
    const [stdout, stderr] = [
      child.stdout.pipe(recordingStream(false)),
      child.stderr.pipe(recordingStream(false)),
    ];
    const ended = once(child, 'close').then(([code]) => resultOf(code, stdout.text(), stderr.text()));
    return { child, ended, stdout: stdout.text };
  }

  return Object.assign(bbx, { cwd, home, env: userEnv, spawn: spawnBbx });
}

function resultOf(code, raw, rawErrors) {
  const stderr = stripVTControlCharacters(rawErrors).replaceAll('\r', '');
  const result = {
    code,
    /** Standard output with its terminal codes. */
    raw,
    stdout: stripVTControlCharacters(raw),
    stderr,
    get json() {
      return JSON.parse(raw);
    },
    /** The `error` of a `--json` failure. */
    get error() {
      return JSON.parse(stderr.trim().split('\n').at(-1)).error;
    },
    /** Piped output, split at tabs. */
    get rows() {
      return raw
        .split('\n')
        .filter(Boolean)
        .map((line) => line.split('\t'));
    },
  };
  // Hidden, so that printing a failed expectation does not parse what is not JSON.
  return Object.defineProperties(result, { json: { enumerable: false }, error: { enumerable: false } });
}
