import { expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

it('says why the last sync failed, syncs again, and counts the single copies', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Única', { files: { 'a.jpg': 'a' } });
  const user = newUser({ mucua, as: 'ana' });
  mucua.faults.set({ match: /galaxia\/sync/, do: 500 });
  await user('sync');

  const screen = await openScreens(mucua, { user, route: 'status' });
  await screen.sees(
    /▸ Viveiro +✗ failed[^]*The sync of .* failed\. The mucua failed[^]*Last backup +none[^]*Recent failures .*Viveiro/,
  );
  await screen.press('h');
  await screen.sees(/Recent failures[^]*▸ .*Viveiro[^]*✗ The mucua failed/);
  await screen.press('escape', 's');
  await screen.sees(/▸ Viveiro +✓/);
  expect(mucua.lines(/galaxia\/sync/)).toHaveLength(2);
  await screen.press('c');
  await screen.sees(/Single copies +1 of 1/);
  await screen.press('l');
  await screen.sees(/Only the chosen items[^]*▸ Única/);
});

it('gives no tick to the news that files have a single copy', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Única', { files: { 'a.jpg': 'a' } });
  const screen = await openScreens(mucua, { as: 'ana', route: 'status' });
  await screen.sees(/not counted yet/);
  await screen.press('c');
  await screen.sees(/\n +1 file has fewer than two copies/);
});

it('names in one sentence the galaxias that a sync left as they were', async () => {
  const screen = await openScreens(await startMucua({ seeded: true }), { as: 'ana', route: 'status' });
  await screen.sees(/▸ Viveiro/);
  await screen.press('a');
  await screen.sees(/✓ Synced, with as many items as before: Viveiro, Cantorias\./);
});

it('tries a new rota from the rotas’ own screen', async () => {
  const mucua = await startMucua();
  const screen = await openScreens(mucua, { as: 'ana', route: 'rotas' });
  await screen.sees(/no rotas/);
  await screen.press('a');
  await screen.type('vizinha\tssh://bbx@vizinha.example/dados\r');
  await screen.sees(/not tried yet[^]*s sync/);
  await screen.press('s');
  await screen.sees(/Viveiro synced/);
  expect(mucua.lines(/galaxia\/sync/)).toHaveLength(1);
});
