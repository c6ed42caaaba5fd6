import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gunzipSync } from 'node:zlib';
import { beforeAll, describe, expect, test } from 'vitest';
import { ROOT_COMMAND } from '../../src/cli/commands/table.js';
import { parseCommandLine } from '../../src/cli/parse.js';
import { VERSION } from '../../src/version.js';
import { publicNames } from '../released/names.js';

const ROOT = fileURLToPath(new URL('../..', import.meta.url));

describe.skipIf(spawnSync('dpkg-deb', ['--version']).error)('the Debian package', () => {
  let folder;
  const read = (path) => readFileSync(join(folder, path));

  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), 'bbx-test-'));
    execFileSync(process.execPath, ['--import=tsx', 'scripts/debian/build.ts', folder], { cwd: ROOT });
    execFileSync('dpkg-deb', ['--raw-extract', `bbx_${VERSION}_all.deb`, 'tree'], { cwd: folder });
    folder = join(folder, 'tree');
    return () => rmSync(join(folder, '..'), { recursive: true });
  });

  test('runs from its own files', () => {
    const argv = [join(folder, 'usr/share/bbx/bin/bbx.js'), 'search', 'jongo', '--demo', '--json'];
    const said = execFileSync(process.execPath, argv, {
      cwd: folder,
      env: { BBX_HOME: join(folder, 'home') },
    });
    expect(JSON.parse(said).item_count).toBeGreaterThan(0);
  });

  test('without Node, says how to get it', () => {
    const script = String(read('usr/bin/bbx')).replace('=/usr/local/bin/node', '=/nowhere');
    const run = (...args) =>
      spawnSync('/bin/sh', ['-c', script, 'bbx', ...args], { env: { PATH: folder }, encoding: 'utf8' });
    expect(run()).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^O bbx precisa[^]*--with-node/),
    });
    expect(run('--locale', 'en').stderr).toMatch(/^bbx needs Node 20.19/);
  });

  test('does not depend on the nodejs package, and enables no timer', () => {
    expect(String(read('DEBIAN/control'))).not.toContain('Depends');
    expect(String(read('DEBIAN/control'))).toMatch(
      /^Recommends: nodejs .*, libimage-exiftool-perl\nSuggests: ffmpeg/m,
    );
    expect(String(read('DEBIAN/postinst'))).not.toMatch(/enable|start/);
  });

  test.each(['sync', 'backup'])('the %s timer runs a command that bbx takes', (job) => {
    const [, line] = /^ExecStart=\/usr\/bin\/bbx (.*)/m.exec(read(`lib/systemd/system/bbx-${job}@.service`));
    expect(parseCommandLine(ROOT_COMMAND, line.split(' ')).path[1].name).toBe(job);
    expect(String(read(`lib/systemd/system/bbx-${job}@.timer`))).toContain('OnCalendar=');
  });

  test.each(['man1', 'pt_BR/man1'])('the pages in %s have every command', (section) => {
    const pages = join('usr/share/man', section);
    const text = readdirSync(join(folder, pages))
      .map((name) => gunzipSync(read(join(pages, name))))
      .join('')
      .replaceAll('\\-', '-');
    const commands = publicNames().filter((name) => /^bbx [\w -]+$/.test(name) && !name.includes('--'));
    expect(commands.length).toBeGreaterThan(50);
    expect(commands.filter((name) => !text.includes(`\\&${name} `))).toEqual([]);
  });
});
