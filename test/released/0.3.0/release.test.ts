// `home` and `backup` are as release 0.3.0 wrote them, apart from the token. Never edit them, or `names.txt`.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { likenessOf } from '../../../src/files/picture/likeness.js';
import { mucuaFolders } from '../../../src/store/folders.js';
import { Likenesses } from '../../../src/store/likenesses.js';
import { itemsOn, textsOn } from '../../support/archive.js';
import { newUser } from '../../support/bbx.js';
import { startMucua } from '../../support/mucua.js';
import { openScreens } from '../../support/screens.js';
import { publicNames } from '../names.js';

const copy = (path, to) => cpSync(new URL(path, import.meta.url), to, { recursive: true });
const shownOn = (mucua) => Object.fromEntries(itemsOn(mucua).map((item) => [item.title, item.is_public]));

// The history and the changes forget with age.
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2026-12-31T12:00Z'), shouldAdvanceTime: true });
});

it('keeps every command, flag, error kind and SDK export', () => {
  const names = readFileSync(new URL('names.txt', import.meta.url), 'utf8').split('\n');
  expect(names.length).toBeGreaterThan(700);
  expect(publicNames()).toEqual(expect.arrayContaining(names.filter(Boolean)));
});

describe('with no link, it opens', () => {
  let bbx;
  beforeEach(() => copy('home', (bbx = newUser()).home));

  it('the settings and the login', async () => {
    expect((await bbx('profiles list --json')).json.items).toMatchObject([{ name: 'casa', username: 'ana' }]);
    const settings = Object.fromEntries((await bbx('config get')).rows);
    expect(settings).toMatchObject({
      locale: 'it-IT',
      pictures: 'blocks',
      'backup-folder': '/srv/rel/backup',
    });
  });

  it('the history, the journal, and what cleaning took out', async () => {
    const commands = (await bbx('history')).rows.map((row) => row[2]);
    expect(commands).toEqual(['withdraw', 'midia delete', 'midia edit', 'sync', 'upload']);
    expect((await bbx('imports list --json')).json.items).toMatchObject([{ state: 'done', uploaded: 6 }]);
    expect((await bbx('imports show --json')).json.taken_out).toMatchObject([
      { path: 'f/festa.md', texts: [expect.stringContaining('contou Rosa Dias')] },
    ]);
  });

  it('the catalogue, and what others changed', async () => {
    expect((await bbx('search --offline --json bento')).json.items).toMatchObject([
      { title: 'Roda de sábado' },
    ]);
    expect((await bbx('changes --offline --since 2d --json')).json.items).toMatchObject([
      { kind: 'edited', fields: [{ name: 'author', after: 'Bento' }] },
    ]);
  });

  it('a draft', async () => {
    const screen = await openScreens(undefined, {
      user: bbx,
      route: 'createartigo',
      choices: { offline: true },
    });
    await screen.sees('O baobá');
  });
});

describe('on a mucua', () => {
  let mucua, bbx;
  beforeEach(async () => {
    mucua = await startMucua();
    const files = { 'f/tia Zefa.txt': 'nova', 'f/outro.txt': 'canto\n', 'f/Rosa.txt': 'rosa' };
    bbx = newUser({ mucua, as: 'ana', files });
  });
  const withState = () =>
    copy(
      'home/state/mucuas/mucua.example-d560acb2',
      mucuaFolders({ state: join(bbx.home, 'state'), cache: '' }, mucua.url).state,
    );

  it('what was withdrawn still goes private', async () => {
    withState();
    await bbx('upload f --yes --resend');
    expect(shownOn(mucua)).toEqual({ 'tia Zefa': false, outro: false, Rosa: true });
  });

  it('a hidden picture is still known by its looks', async () => {
    withState();
    const [known] = new Likenesses([
      mucuaFolders({ state: join(bbx.home, 'state'), cache: '' }, mucua.url),
    ]).all();
    const bag = join(import.meta.dirname, 'backup/data/acervo/Viveiro/2026-12');
    const folder = readdirSync(bag).find((name) => name.startsWith('mata'));
    expect(known.likeness).toBe(await likenessOf(join(bag, folder, 'mata.png')));
  });

  it('what a deletion kept comes back', async () => {
    withState();
    const [id] = (await bbx('history')).rows.find((row) => row[2] === 'midia delete');
    mucua.db.put('mucuas', { ...mucua.db.all('mucuas')[0], smid: 'NPT3KftezMMeD' });
    expect((await bbx(`undo ${id} --yes`)).code).toBe(0);
    expect(textsOn(mucua)).toEqual(['velha\n']);
  });

  it('the backup is intact, and gives each of its two runs', async () => {
    copy('backup', join(bbx.cwd, 'bag'));
    expect((await bbx('backup verify bag')).code).toBe(0);
    expect((await bbx('backup restore bag --yes')).code).toBe(0);
    const others = { mata: false, 'reza privada': false, 'canto de Zefa Lima': false, 'A festa': true };
    expect(shownOn(mucua)).toEqual({ ...others, 'Roda de sábado': true });
    const [, { at }] = (await bbx('backup log bag --json')).json.items;
    expect((await bbx(`backup restore bag --as-of ${at} --yes`)).code).toBe(0);
    expect(shownOn(mucua)).toEqual({ ...others, roda: true, velha: false });
  });
});
