import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const BIN = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));
const { engines } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const HOW_TO_GET_NODE = `Install the package that carries its own Node. Build it on a computer that has a newer Node and the same kind of processor:
  npm run package -- --with-node
`;

test.each([
  ['18.19.0', engines.node.slice(2)],
  ['20.18.1', engines.node.slice(2)],
  ['22.2.0', '22.3'],
])('Node %s is told that %s is needed and how to get it, also for --version', async (found, needed) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${found}' });`;
  const bbx = newUser({ files: { 'old.cjs': pretend } });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(bbx.cwd, 'old.cjs'))}` };
  expect(await bbx.spawn(['--version'], { env }).ended).toMatchObject({
    code: 1,
    stdout: '',
    stderr: `bbx needs Node ${needed} or later, and this is Node ${found}.\n${HOW_TO_GET_NODE}`,
  });
});

test('where no byte can be written, a cache fails nothing, and what must be saved is named', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Canoas', { location: '-1.8,-55.9' });
  const { cwd, env, home } = newUser({
    mucua,
    as: 'ana',
    files: { 'a.txt': 'a', 'calm.cjs': "process.on('SIGXFSZ', () => {});" },
  });
  // A file size limit of 0 fails each write as a full disk does, once its signal is ignored.
  const run = (command) =>
    new Promise((resolve) => {
      const args = [
        '-c',
        'ulimit -f 0; exec "$@"',
        'sh',
        process.execPath,
        '-r',
        './calm.cjs',
        BIN,
        ...command.split(' '),
      ];
      execFile('/bin/sh', args, { cwd, env }, (error, stdout, stderr) =>
        resolve({ code: error ? (error.code ?? error.signal) : 0, stdout, stderr }),
      );
    });
  expect(await run('map show')).toMatchObject({ code: 0, stdout: expect.stringContaining('Canoas') });
  expect(await run('upload a.txt --dry-run')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('planned'),
  });
  for (const command of ['upload a.txt --yes', 'config set per-page 5'])
    expect(await run(command)).toMatchObject({ code: 1, stderr: expect.stringContaining(`on ${home}`) });
});

test('a limit on virtual memory is one sentence, and the SDK’s lines are short enough for a stack trace', async () => {
  const { cwd, env } = newUser({ mucua: await startMucua() });
  const args = ['-c', 'ulimit -v 4000000; exec "$@"', 'sh', process.execPath, BIN, 'galaxias', 'list'];
  const stderr = await new Promise((resolve) =>
    execFile('/bin/sh', args, { cwd, env }, (_, __, text) => resolve(text)),
  );
  // A Node that fits under the limit says nothing.
  expect(stderr).toMatch(/^(error: The limit on virtual memory.*\n.*\n)?$/);
  const sdk = readFileSync(new URL('../../dist/app/sdk.js', import.meta.url), 'utf8');
  expect(Math.max(...sdk.split('\n').map(({ length }) => length))).toBeLessThan(400);
});
