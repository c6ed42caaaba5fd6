import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const BIN = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));
const hasScript = /util-linux/.test(spawnSync('script', ['--version']).stdout ?? '');

test.runIf(hasScript)(
  'the built program opens in a pseudo-terminal, takes keys, and restores it',
  async () => {
    const mucua = await startMucua();
    mucua.addMidia('Roda', { description: 'Tambores', files: { 'a.txt': 'a' } });
    const { env } = newUser({ mucua });
    const child = spawn(
      'script',
      ['--quiet', '--return', '--command', 'stty rows 24 cols 80; exec "$NODE" "$BIN"', '/dev/null'],
      {
        env: {
          ...env,
          PATH: process.env.PATH,
          // Ink takes it as a call for React's developer tools.
          DEV: 'true',
          SHELL: '/bin/sh',
          TERM: 'xterm-256color',
          NODE: process.execPath,
          BIN,
        },
      },
    );
    onTestFinished(() => child.kill('SIGKILL'));
    let drawn = '';
    child.stdout.on('data', (chunk) => (drawn += chunk));

    await expect.poll(() => drawn).toContain('Roda');
    child.stdin.write('\r');
    await expect.poll(() => drawn).toContain('Tambores');
    child.stdin.write('q');
    expect(await once(child, 'close')).toEqual([0, null]);
    expect(drawn.match(/\[\?1049[hl]/g)).toEqual(['[?1049h', '[?1049l']);
  },
);
