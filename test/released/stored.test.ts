// `home` is a BBX_HOME as release 0.1.0 wrote it. Never edit it: a later release adds its own beside it.
import { cpSync } from 'node:fs';
import { expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { openScreens } from '../support/screens.js';

function returningUser() {
  const user = newUser({ env: { BBX_LOCALE: '' } });
  cpSync(new URL('home', import.meta.url), user.home, { recursive: true });
  return user;
}

it('opens the settings and the login', async () => {
  const bbx = returningUser();
  expect((await bbx('profiles list --json')).json.items).toEqual([
    { name: 'casa', server: 'https://mucua.example', current: true, username: 'ana' },
  ]);
  expect((await bbx('config get')).rows).toEqual(
    expect.arrayContaining([
      ['locale', 'it-IT'],
      ['per-page', '12'],
    ]),
  );
});

it('opens a journal', async () => {
  expect((await returningUser()('imports list --json')).json.items).toMatchObject([
    { id: 'd5378650', state: 'done', uploaded: 2 },
  ]);
});

it('opens the catalogue', async () => {
  const { json } = await returningUser()('search --blog --offline --json sabado');
  expect(json).toMatchObject({
    source: 'cache',
    items: [{ title: 'A roda de jongo de sábado', tags: ['jongo', 'tambor'] }],
  });
});

it('opens a draft', async () => {
  const screen = await openScreens(undefined, {
    user: returningUser(),
    route: 'createartigo',
    choices: { offline: true },
  });
  await screen.sees(/O baobá[^]*3 words · Era uma vez/);
});
