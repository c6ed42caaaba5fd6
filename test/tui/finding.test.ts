import { expect, it } from 'vitest';
import { wordsFor } from '../../src/present/i18n.js';
import { startMucua } from '../support/mucua.js';
import { openScreens, pasted } from '../support/screens.js';

it('finds an action by its command, and by its name in any language', async () => {
  const screen = await openScreens(await startMucua(), { as: 'ana' });
  const wanted = {
    sinc: 'Sync',
    sync: 'Sync',
    upload: 'Upload',
    login: 'Log in',
    keys: 'SSH keys bbx keys',
    chaves: 'SSH keys bbx keys',
    teclas: 'Show the keyboard’s keys',
    english: 'English',
    ingles: 'English',
    'rotas add': 'Add rota',
    ordenar: 'Sort',
    backup: 'Make or restore a backup',
  };
  await screen.press(':');
  for (const [typed, label] of Object.entries(wanted)) {
    await screen.type(`\x15${pasted(typed)}`);
    expect(screen.selected().replace(/ +/g, ' '), typed).toMatch(new RegExp(`^${label}`));
  }
});

it('shows the whole menu, and all the keys, at 80x24 in every language, floating over the screen', async () => {
  const screen = await openScreens(await startMucua({ seeded: true }), { as: 'ana' });
  await screen.sees(/1–10 of 72/);
  for (const locale of ['pt-BR', 'es-ES', 'it-IT', 'en-US']) {
    screen.app.words.set(wordsFor(locale));
    for (const key of ['?', 'm']) {
      await screen.press('escape', key);
      expect(screen.text(), `${key} in ${locale}`).toMatch(/╭─ \p{L}+ ─/u);
    }
  }
  expect(screen.text()).toMatch(/Look after the mucua[^]*Sync[^]*Pedidos[^]*Rotas[^]*SSH keys/);
  await screen.press('right');
  expect(screen.selected()).toMatch(/Status of the mucua|Upload files/);
  await screen.choose('Sync');
  await screen.sees(/▸ Sync every galaxia/);
  expect(screen.text()).toMatch(/\n Last \w+ │/);
  await screen.press('enter');
  await screen.sees(/Viveiro +✓[^]*Cantorias +✓/);
});

it('keeps the menu, the keys and the way out in a narrow footer, in every language', async () => {
  const screen = await openScreens(await startMucua(), { as: 'ana', columns: 60 });
  for (const [keys, wayOut] of [
    ['', 'q'],
    [':status\r', 'esc'],
  ]) {
    await screen.type(keys);
    for (const locale of ['pt-BR', 'es-ES', 'it-IT', 'en-US']) {
      screen.app.words.set(wordsFor(locale));
      const footer = () => screen.text().split('\n').at(-1).trim().split('  ');
      const { t } = screen.app.words.get();
      const wanted = [
        `m ${t('key.menu')}`,
        `? ${t('key.help')}`,
        `${wayOut} ${t(wayOut === 'q' ? 'key.quit' : 'key.back')}`,
      ];
      await expect.poll(footer).toEqual(expect.arrayContaining(wanted));
    }
  }
});

it('runs what is chosen under ?, by Enter or by its own key', async () => {
  const screen = await openScreens(await startMucua({ seeded: true }));
  await screen.sees(/1–10 of 72/);
  await screen.press('?');
  expect(screen.text()).toMatch(/On this screen +With the selected item[^]*Anywhere/);
  await screen.choose('gallery');
  expect(screen.app.navigation.current.get().visit.path).toBe('gallery');
  await screen.press('escape', '?', '3');
  await screen.sees(/▸.*♪ audio/);
  await screen.stopsSeeing(/▣ image/);
});

it('gives the rule for a rota’s name, keeps a refused key in its dialog, and copies our own', async () => {
  const screen = await openScreens(await startMucua(), { as: 'ana', route: 'rotas/new' });
  await screen.type('mucua vizinha\tssh://bbx@vizinha.example/dados\r');
  expect(screen.text().replace(/\s+/g, ' ')).toContain('digits, dots and hyphens, with no spaces.');

  await screen.press('escape');
  await screen.type(':keys\r');
  await screen.sees(/ssh-ed25519/);
  await screen.type(`a${pasted('ssh-ed25519 quebrada')}\r`);
  await screen.sees(/│ ssh-ed25519 quebrada[^]*│ ✗/);
  await screen.press('escape', 'y');
  const copied = Buffer.from(/52;c;([\w+/=]+)/.exec(screen.written())[1], 'base64').toString();
  expect(copied).toBe((await screen.user('keys show')).stdout.trim());
});
