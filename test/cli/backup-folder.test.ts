import { existsSync, mkdirSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { textsIn } from '../support/bags.js';
import { startNetwork } from '../support/network.js';

async function savedBackup() {
  const { bbx } = await startNetwork(undefined, { files: { 'roda.jpg': 'roda' } });
  await bbx('backup create disk/bag --profile quintal');
  expect((await bbx('config set backup-folder disk/bag --profile quintal')).code).toBe(0);
  return { bbx, bag: join(bbx.cwd, 'disk/bag') };
}

test('--all-profiles updates the saved backups, and passes over a profile with none', async () => {
  const { bbx, bag } = await savedBackup();
  await bbx('upload roda.jpg --profile quintal');
  const { code, rows } = await bbx('backup create --all-profiles');
  expect([code, rows]).toEqual([0, [['quintal', '0', 'ok', '1', '0']]]);
  expect(textsIn(bag)).toEqual(['roda']);
  expect((await bbx('backup create disk/bag --all-profiles')).code).toBe(2);
});

test('with the disk unplugged, nothing is written where it was mounted', async () => {
  const { bbx, bag } = await savedBackup();
  renameSync(bag, join(bbx.cwd, 'away'));
  mkdirSync(bag);
  expect((await bbx('backup create --profile quintal --json')).error.kind).toBe('backup_not_there');
  expect(existsSync(join(bag, 'data'))).toBe(false);
});

test('a timer with no folder to use fails, and so does saving a folder that holds no backup', async () => {
  const { bbx } = await startNetwork(['quintal']);
  expect(await bbx('backup create --all-profiles')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('bbx config set backup-folder'),
  });
  expect((await bbx('config set backup-folder . --json')).error.kind).toBe('backup_not_there');
});
