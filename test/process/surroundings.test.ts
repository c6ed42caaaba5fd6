import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';

const { engines } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));

test.each([
  ['18.19.0', engines.node.slice(2)],
  ['20.18.1', engines.node.slice(2)],
  ['22.2.0', '22.3'],
])('Node %s is told in one sentence that %s is needed, also for --version', async (found, needed) => {
  const pretend = `Object.defineProperty(process.versions, 'node', { value: '${found}' });`;
  const bbx = newUser({ files: { 'old.cjs': pretend } });
  const env = { NODE_OPTIONS: `--require ${JSON.stringify(join(bbx.cwd, 'old.cjs'))}` };
  expect(await bbx.spawn(['--version'], { env }).ended).toMatchObject({
    code: 1,
    stdout: '',
    stderr: `bbx needs Node ${needed} or later, and this is Node ${found}.\n`,
  });
});
