import { existsSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { advised } from '../support/advice.js';
import { FILE_READ, textsIn } from '../support/bags.js';
import { startNetwork } from '../support/network.js';

async function savedBackup() {
  const { bbx, quintal } = await startNetwork(undefined, { files: { 'roda.jpg': 'roda' } });
  await bbx('backup create disk/bag --profile quintal');
  expect((await bbx('config set backup-folder disk/bag --profile quintal')).code).toBe(0);
  return { bbx, quintal, bag: join(bbx.cwd, 'disk/bag') };
}

test('--all-profiles updates the saved backups, and passes over a profile with none', async () => {
  const { bbx, bag } = await savedBackup();
  await bbx('upload roda.jpg --profile quintal');
  const { code, rows } = await bbx('backup create --all-profiles');
  expect({ code, rows }).toMatchObject({ code: 0, rows: [['quintal', '0', 'ok', '1', '0']] });
  expect(textsIn(bag)).toEqual(['roda']);
  expect((await bbx('backup verify --profile quintal --json')).json).toMatchObject({ ok: true, items: 1 });
  expect((await bbx('backup create disk/bag --all-profiles')).code).toBe(2);
});

test('a mucua that this computer uploads to is never passed over in silence', async () => {
  const { bbx } = await savedBackup();
  await bbx('upload roda.jpg --profile porto');
  const jobs = ['backup create --all-profiles --quiet', 'status --all-profiles --max-backup-age 2d --quiet'];
  for (const job of jobs)
    expect(await bbx(job)).toMatchObject({ code: 3, stderr: expect.stringContaining('porto') });
  expect((await bbx(advised(await bbx('backup create --profile quintal'), 'backup create'))).code).toBe(0);
  for (const job of jobs) expect(await bbx(job)).toMatchObject({ code: 0, stderr: '' });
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
    stderr: expect.stringContaining('bbx --profile quintal backup create FOLDER'),
  });
  expect((await bbx('config set backup-folder . --json')).error.kind).toBe('backup_not_there');
});

test('a timer leaves the backup of a wiped mucua as it is, and the monitors hear of it', async () => {
  const { bbx, quintal } = await savedBackup();
  const concerns = async () =>
    (await bbx('status --profile quintal --json')).json.concerns.filter(({ kind }) =>
      kind.includes('backup'),
    );
  await bbx('upload roda.jpg --profile quintal');
  await bbx('backup create --profile quintal');
  quintal.db.remove('acervo', quintal.db.all('acervo')[0].smid);

  expect((await bbx('backup create --profile quintal --json')).error.kind).toBe('backup_looks_wiped');
  expect(await concerns()).toMatchObject([{ kind: 'backup_failed', level: 'warn' }]);
  expect((await bbx('history --failed --profile quintal')).stdout).toContain('backup create');
  expect((await bbx('backup restore disk/bag --yes --profile quintal')).rows[0][0]).toBe('restored');

  await bbx('backup create disk/bag --profile quintal');
  expect((await bbx('backup create --profile quintal')).code).toBe(0);
  expect(await concerns()).toEqual([]);
});

test('--max-backup-age fails on an old backup or none, but not for a profile that wants none', async () => {
  const { bbx } = await savedBackup();
  expect((await bbx('status --all-profiles --max-backup-age 2d')).code).toBe(0);
  expect((await bbx('status --profile porto --max-backup-age 2d')).stderr).toContain('never made');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 86_400_000 });
  const { code, stdout } = await bbx('status --all-profiles --max-backup-age 2d --format nagios');
  expect({ code, stdout }).toMatchObject({ code: 2, stdout: expect.stringContaining('backup is too old') });
});

test('a run whose listing was incomplete is a failure for the monitors too', async () => {
  const { bbx, quintal } = await savedBackup();
  const page = () =>
    Response.json({ items: [], item_count: 5, page_count: 1, page_number: 1, page_size: 100 });
  quintal.faults.set({ match: /acervo\/find/, do: page, times: Infinity });
  const { code, json } = await bbx('backup create --profile quintal --json');
  expect({ code, json }).toMatchObject({ code: 3, json: { limits: ['incomplete'] } });
  quintal.faults.set();
  expect((await bbx('status --profile quintal --json')).json.concerns).toContainEqual(
    expect.objectContaining({ kind: 'backup_failed' }),
  );
});

test('the first whole backup becomes the profile’s, and no later one replaces it', async () => {
  const { bbx } = await startNetwork(['quintal']);
  expect((await bbx('backup create some --tag jongo --json')).json.is_saved).toBe(false);
  expect((await bbx('backup create bag')).stderr).toContain('backup-folder');
  expect((await bbx('backup create other --json')).json.is_saved).toBe(false);
  expect((await bbx('backup create --all-profiles --json')).json.items).toMatchObject([
    { exit_code: 0, result: { folder: join(bbx.cwd, 'bag') } },
  ]);
});

test('a quiet timer says which files failed, and says it once', async () => {
  const { bbx, quintal } = await savedBackup();
  for (const name of 'abcde') writeFileSync(join(bbx.cwd, `${name}.jpg`), name);
  await bbx('upload a.jpg b.jpg c.jpg d.jpg e.jpg --profile quintal --yes');
  quintal.faults.set({ match: FILE_READ, do: () => new Response(null, { status: 404 }), times: Infinity });
  const { code, stderr } = await bbx('backup create --all-profiles --quiet');
  expect(code).toBe(3);
  expect(stderr).toMatch(/quintal: \w\.jpg/);
  expect(stderr.match(/^error/gm)).toHaveLength(1);
});
