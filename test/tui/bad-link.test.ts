import { describe, expect, it, vi } from 'vitest';
import { midiasLayer } from '../../src/features/map/map.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

const always = (fault, match = /./) => ({ match, do: fault, times: Infinity });

describe('when the link goes', () => {
  it('answers a search that was made before, with no catalogue, and claims no copy for another', async () => {
    const mucua = await startMucua();
    const user = newUser({ mucua });
    mucua.addMidia('Jongo');
    await user('search jongo --quick --json');
    mucua.faults.set(always('reset'));
    const again = await user('search jongo --json --wait 0');
    expect(JSON.parse(again.stdout)).toMatchObject({ source: 'cache', items: [{ title: 'Jongo' }] });

    const screen = await openScreens(mucua, { user, route: 'archive/jongo' });
    await screen.sees(/▸ Jongo[^]*catalogue, made/);
    await screen.type('/ novo\r');
    await screen.sees(/✗/);
    expect(screen.text()).not.toContain('catalogue, made');
  });

  it('draws an artigo and the map that were read before, while a silent mucua is still awaited', async () => {
    const mucua = await startMucua({ seeded: true });
    const user = newUser({ mucua });
    const { ref } = mucua.addArtigo('Farinha', {
      files: { 'texto.md': '# Farinha\n\nArranque a mandioca.' },
    });
    await user(`artigo show ${ref}`);
    await user('search --blog --json');
    await user('map list');
    mucua.faults.set(always('silence'));

    const screen = await openScreens(mucua, { user, route: `blog/${ref}` });
    await screen.sees(/Arranque a mandioca/);
    expect(screen.text().match(/Farinha/g)).toHaveLength(1);
    await screen.press('tab');
    await screen.sees(/Mucuas +3[^]*Midias +9/);
  });

  it('copies the catalogue from the menu, waiting out an outage and saying so', async () => {
    const mucua = await startMucua();
    for (let number = 0; number < 101; number++) mucua.addMidia(`Canção ${number}`);
    const screen = await openScreens(mucua, { route: 'about', choices: { waitSeconds: 60 } });
    mucua.faults.set({ ...always('reset', /acervo\/find/), skip: 1 });
    await screen.press('m');
    await screen.choose('Copy the catalogue');
    await screen.sees(/Catalogue · .* · no connection, trying again/);
    mucua.faults.set();
    await screen.sees(/Catalogue copied: 101 items/);
    expect((await screen.user('search cancao 100 --offline')).stdout).toContain('Canção 100');
  });
});

it('says in slow mode what a search left out and what the rest costs, and fetches it on C', async () => {
  const mucua = await startMucua();
  for (const title of ['Jongo', 'Reza', 'Canção']) mucua.addMidia(title);
  // Every reply seems to have taken two seconds.
  vi.spyOn(performance, 'eventLoopUtilization').mockReturnValue({ idle: 2000, active: 0, utilization: 0 });
  const screen = await openScreens(mucua, { route: 'archive/cancao' });
  await screen.sees(/not\s+searched[^]*“C”[^]*3\s+records,\s+up\s+to\s+\d+\sB/);
  expect(screen.text()).not.toContain('Canção');
  await screen.press('C');
  await screen.sees(/▸ Canção/);
  expect(screen.text()).not.toContain('“C”');
});

it('gives up on the midias’ layer when its catalogue would take too long', async () => {
  const mucua = await startMucua();
  for (let number = 0; number < 201; number++) mucua.addMidia(`Canção ${number}`);
  const { app } = await openScreens(mucua, { route: 'about' });
  await expect(midiasLayer(app.connection, { mostSeconds: 0 })).rejects.toMatchObject({
    kind: 'catalog_slow',
  });
  expect(mucua.requests.filter(({ line }) => line.includes('acervo/find'))).toHaveLength(1);
});

describe('a failure', () => {
  it('names a step that can be taken in the screens', async () => {
    const screen = await openScreens(await startMucua(), { choices: { offline: true } });
    await screen.sees(/no catalogue[^]*“Copy the catalogue” in the menu/);
  });

  it('is shown whole with its next step, over the screen and only until the next key', async () => {
    const mucua = await startMucua({ seeded: true });
    const screen = await openScreens(mucua, { columns: 60, rows: 15 });
    await screen.sees(/1–6 of 72/);
    mucua.faults.set(always('reset'));
    await screen.press('t');
    await screen.sees(/✗[^]*\(\w+\)[^]*later\. *\n.*enter open/);
    expect(screen.text().split('\n')).toHaveLength(15);
    await screen.press('down');
    expect(screen.text()).toMatch(/1–6 of 72/);
  });
});

it('fills a wide terminal with the credits and tags, and shows a whole edit form at 80x24', async () => {
  const mucua = await startMucua({ seeded: true });
  await (await openScreens(mucua, { columns: 100 })).sees(/Title +Type +Author +Tags/);
  const screen = await openScreens(mucua, { as: 'ana' });
  await screen.sees(/1–10 of/);
  await screen.press('enter', 'e');
  await screen.sees(/Title \*[^]*Community/);
});

it('says which galaxia a sync is waiting for', async () => {
  const mucua = await startMucua();
  const screen = await openScreens(mucua, { route: `galaxia/${mucua.home.galaxia_smid}`, as: 'ana' });
  mucua.faults.set(always('silence', /galaxia\/sync/));
  await screen.sees(/Rotas/);
  await screen.moveTo('Sync');
  await screen.press('enter');
  await screen.sees(/Sync · .* · 1\/1 · the mucua is working on Viveiro/);
});
