// `home` and `backup` are as release 0.2.0 wrote them, apart from the token. Never edit them, or `names.txt`.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, it, vi } from 'vitest';
import { mucuaFolders } from '../../../src/store/folders.js';
import { itemsOn, textsOn } from '../../support/archive.js';
import { newUser } from '../../support/bbx.js';
import { startMucua } from '../../support/mucua.js';
import { openScreens } from '../../support/screens.js';
import { publicNames } from '../names.js';

const here = (path) => new URL(path, import.meta.url);

// The history forgets with age.
beforeEach(() =>
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-12-29T12:00Z'), shouldAdvanceTime: true }),
);

function returningUser() {
  const user = newUser();
  cpSync(here('home'), user.home, { recursive: true });
  return user;
}

/** The same state, as if it were that of a mucua that a test can reach. */
async function userOfLiveMucua() {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana' });
  const { state } = mucuaFolders({ state: join(bbx.home, 'state'), cache: '' }, mucua.url);
  cpSync(here('home/state/mucuas/mucua.example-d560acb2'), state, { recursive: true });
  return { mucua, bbx };
}

it('every command, flag, error kind and SDK export is still there', () => {
  const released = readFileSync(here('names.txt'), 'utf8').trim().split('\n');
  const present = new Set(publicNames());
  expect(released.length).toBeGreaterThan(600);
  expect(released.filter((name) => !present.has(name))).toEqual([]);
});

it('opens the settings and the login', async () => {
  const bbx = returningUser();
  expect((await bbx('profiles list --json')).json.items).toEqual([
    { name: 'casa', server: 'http://mucua.example', current: true, username: 'ana' },
  ]);
  expect(Object.fromEntries((await bbx('config get')).rows)).toMatchObject({
    locale: 'es-ES',
    'strip-location': 'true',
    'backup-folder': '/srv/rel/backup',
  });
});

it('opens the journals and the history', async () => {
  const bbx = returningUser();
  expect((await bbx('imports list --json')).json.items).toMatchObject([
    { id: '9299f7ab', state: 'done', uploaded: 1 },
    { id: '05b4535e', state: 'done', uploaded: 2 },
  ]);
  expect((await bbx('history')).rows.map(([, , command, result]) => `${command} ${result}`)).toEqual([
    'midia delete done',
    'midia edit done',
    'sync done',
    'upload done',
    'upload done',
  ]);
  expect((await bbx('history show 1e4255a1')).stdout).toMatch(/roda[^]*Roda de sábado/);
});

it('opens the catalogue', async () => {
  const { json } = await returningUser()('search --offline --json sabado');
  expect(json).toMatchObject({ source: 'cache', items: [{ title: 'Roda de sábado', tags: ['jongo'] }] });
});

it('opens a draft', async () => {
  const screen = await openScreens(undefined, {
    user: returningUser(),
    route: 'createartigo',
    choices: { offline: true },
  });
  await screen.sees('O baobá');
});

it('opens what status reports', async () => {
  const { bbx } = await userOfLiveMucua();
  expect((await bbx('status --json')).json).toMatchObject({
    single_copies: 3,
    last_backup: { whole: true },
    galaxias: expect.arrayContaining([
      expect.objectContaining({ last_sync: expect.stringMatching(/^2026-12-29T05/) }),
    ]),
  });
});

it('brings back what a deletion kept', async () => {
  const { mucua, bbx } = await userOfLiveMucua();
  mucua.db.put('mucuas', { ...mucua.db.all('mucuas')[0], smid: 'rZcRWjJyLxAXb' });
  expect((await bbx('undo 8fc3e349 --yes')).code).toBe(0);
  expect(itemsOn(mucua)).toMatchObject([{ title: 'reza', is_public: false }]);
  expect(textsOn(mucua)).toEqual(['reza\n']);
});

it('checks and restores a backup', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana' });
  cpSync(here('backup'), join(bbx.cwd, 'bag'), { recursive: true });
  expect((await bbx('backup verify bag')).code).toBe(0);
  expect((await bbx('backup restore bag --yes')).code).toBe(0);
  expect(Object.fromEntries(itemsOn(mucua).map(({ title, is_public }) => [title, is_public]))).toEqual({
    roda: true,
    reza: false,
    'A festa': true,
  });
});
