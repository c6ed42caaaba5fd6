import { execFile } from 'node:child_process';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { replaceFile } from '../../src/files/whole-file.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';

const BIN = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));

test('a file is replaced through its link, and keeps its mode', () => {
  const folder = scratchFolder({ 'a.csv': 'old' });
  const [file, link] = [join(folder, 'a.csv'), join(folder, 'link.csv')];
  fs.chmodSync(file, 0o640);
  fs.symlinkSync(file, link);
  replaceFile(link, 'new');
  expect({
    text: fs.readFileSync(file, 'utf8'),
    mode: fs.statSync(file).mode & 0o777,
    names: fs.readdirSync(folder),
  }).toEqual({ text: 'new', mode: 0o640, names: ['a.csv', 'link.csv'] });
});

test('when the disk takes only part of a file, the old one stays and the command fails', async () => {
  const mucua = await startMucua();
  for (const name of 'abc')
    mucua.addMidia(name, { description: 'x'.repeat(600), files: { [`${name}.bin`]: name } });
  const bbx = newUser({ mucua, files: { 'calm.cjs': "process.on('SIGXFSZ', () => {});" } });
  await bbx('download --all -o copia --yes');
  await bbx('config set per-page 7');
  mucua.addMidia('d', { files: { 'd.bin': 'd' } });
  const settings = fs
    .readdirSync(bbx.home, { recursive: true })
    .find((path) => path.endsWith('settings.json'));
  const paths = [join(bbx.cwd, 'copia/index.csv'), join(bbx.home, settings)];
  const profiles = { long: { server: `http://127.0.0.1:1/${'a'.repeat(2000)}` } };
  fs.writeFileSync(paths[1], JSON.stringify({ ...JSON.parse(fs.readFileSync(paths[1], 'utf8')), profiles }));
  const before = paths.map((path) => fs.readFileSync(path, 'utf8'));

  // Past a file size limit, a write is cut short as on a full disk.
  for (const command of ['download --all -o copia --yes', 'config set per-page 5']) {
    const args = ['-c', 'ulimit -f 2; exec "$@"', 'sh', process.execPath, '-r', './calm.cjs', BIN];
    const error = await new Promise((resolve) =>
      execFile('/bin/sh', [...args, ...command.split(' ')], { cwd: bbx.cwd, env: bbx.env }, resolve),
    );
    expect(error).toMatchObject({ code: 1, message: expect.stringMatching(/index\.csv|settings\.json/) });
  }
  expect(paths.map((path) => fs.readFileSync(path, 'utf8'))).toEqual(before);
  expect(fs.readdirSync(join(bbx.cwd, 'copia')).filter((name) => name.endsWith('.tmp'))).toEqual([]);
});
