import { describe, expect, it, vi } from 'vitest';
import { widthOf } from '../../src/present/columns.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { KEYS, openScreens } from '../support/screens.js';

const searches = (mucua) =>
  mucua.requests.filter(({ line }) => line.endsWith('/find')).map(({ query }) => query);

/** Without what the catalogue asks for in the background. */
const pagesAsked = (mucua) => searches(mucua).filter((query) => query.pag_tamanho === '30');

async function archiveOf(count, options = {}) {
  const mucua = await startMucua();
  for (let number = 1; number <= count; number++) {
    const type = ['imagem', 'video', 'audio', 'arquivo'][number % 4];
    mucua.addMidia(`${number % 2 ? 'Jongo' : 'Canção'} ${String(number).padStart(3, '0')}`, {
      type,
      tags: [number % 2 ? 'roda' : 'voz'],
    });
  }
  const screen = await openScreens(mucua, options);
  await screen.sees(count ? / of \d+| item/ : /still empty/);
  return { mucua, screen };
}

describe('the archive screen', () => {
  it('opens on the newest items with one request, and shows a page a screenful at a time', async () => {
    const { mucua, screen } = await archiveOf(100);
    expect(screen.selected()).toContain('Canção 100');
    expect(screen.text()).toContain('1–10 of 100');
    expect(screen.text().split('\n')).toHaveLength(24);

    await screen.type('j'.repeat(10));
    expect(screen.selected()).toContain('Canção 090');
    expect(screen.text()).toContain('11–20 of 100');
    expect(mucua.lines()).toEqual(['GET /api/v2/acervo/find']);
  });

  it('offers at most three pages, and never turns past either end', async () => {
    const { mucua, screen } = await archiveOf(100);
    await screen.press('left');
    expect(screen.text()).toMatch(/ \[1\] 2 {2}3 ›/);
    await screen.press(...Array(12).fill('right'));
    await screen.sees(/91–100 of 100.*‹ 8 {2}9 \[10\]$/m);
    expect(searches(mucua).map((query) => query.pag_atual)).not.toContain('5');
  });

  it('searches 800 ms after typing stops, from three characters or when emptied', async () => {
    const { mucua, screen } = await archiveOf(6);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const criteria = () => screen.app.navigation.trail.visits[0].kept.criteria?.keywords;

    await screen.type('/jo');
    await vi.advanceTimersByTimeAsync(5000);
    await screen.type('n');
    await vi.advanceTimersByTimeAsync(799);
    expect(criteria()).toBeUndefined();
    await vi.advanceTimersByTimeAsync(1);
    expect(criteria()).toBe('jon');
    await screen.stopsSeeing(/Canção/);

    await screen.press('backspace', 'backspace', 'backspace');
    await vi.advanceTimersByTimeAsync(800);
    await screen.sees(/Canção 006/);
    await expect
      .poll(() => pagesAsked(mucua).map((query) => query.keywords))
      .toEqual([undefined, 'jon', undefined]);
  });

  it('searches at once on Enter, even for two letters sent in one read, and Esc clears', async () => {
    const { screen } = await archiveOf(6);
    await screen.type('/çã\r');
    await screen.stopsSeeing(/Jongo/);
    await screen.press('j');
    expect(screen.selected()).toContain('Canção 004');
    await screen.press('escape');
    await screen.sees(/search the archive[^]*Jongo 005/);
  });

  it('toggles a type, and filters by tag, place and creator', async () => {
    const { mucua, screen } = await archiveOf(8);
    await screen.press('3');
    await screen.sees(/\[3\]audio.*\n +audio[^]*1–2 of 2/);
    await screen.press('3');
    await screen.sees(/1–8 of 8/);

    await screen.press('t');
    await screen.choose('voz');
    await screen.sees(/#voz[^]*1–4 of 4/);
    await screen.press('f');
    await screen.choose('Galaxia');
    await screen.sees(/Cantorias/);
    await screen.choose('Cantorias');
    await screen.sees(/Galaxia: Cantorias[^]*Nothing found/);
    await screen.press('f');
    await screen.choose('Uploaded by');
    await screen.type('ana\r');
    await expect
      .poll(() => pagesAsked(mucua).at(-1))
      .toMatchObject({ hashtags: 'voz', creator: 'ana', galaxia_smid: mucua.db.all('galaxias')[1].smid });

    await screen.press('f');
    await screen.choose('Clear');
    await screen.sees(/1–8 of 8/);
  });

  it.each([
    ['Oldest first', 'Jongo 001'],
    ['Title, ascending', 'Canção 002'],
    ['Title, descending', 'Jongo 005'],
  ])('sorts: %s', async (order, first) => {
    const { screen } = await archiveOf(6);
    await screen.press('s');
    await screen.choose(order);
    await expect.poll(screen.selected).toContain(first);
  });

  it.each(['0', ''])('takes %j items per page as one', async (typed) => {
    const { screen } = await archiveOf(6);
    await screen.press('f');
    await screen.choose('Items per page');
    await screen.type(`\x15${typed}\r`);
    await screen.sees(/1–1 of 6/);
  });

  it('reads the website’s own address', async () => {
    const mucua = await startMucua();
    const { slug, smid } = mucua.db.all('mucuas')[0];
    for (const title of ['Roda a&b 1', 'Roda a&b 2', 'Roda a&b 3']) mucua.addMidia(title, { type: 'audio' });
    const screen = await openScreens(mucua, {
      route: `${mucua.url}/pt-BR/archive/a%26b/mucua/${slug}?types=audio&creator=bento&pag_atual=9&pag_tamanho=2`,
    });
    await screen.sees(/3–3 of 3/);
    expect(searches(mucua)[0]).toMatchObject({
      keywords: 'a&b',
      types: 'audio',
      creator: 'bento',
      mucua_smid: smid,
    });
  });

  it('never lets a late reply replace a newer search', async () => {
    const { mucua, screen } = await archiveOf(6);
    let release;
    mucua.faults.set({ match: /find/, do: 'delay', until: new Promise((resolve) => (release = resolve)) });
    await screen.type('/jongo\r');
    await expect.poll(() => searches(mucua)).toHaveLength(2);
    await screen.type('/\x15canção\r');
    await screen.sees(/1–3 of 3/);
    const before = screen.frames.length;
    release();
    await screen.press('r');
    await expect.poll(() => searches(mucua)).toHaveLength(4);
    await screen.sees(/1–3 of 3/);
    expect(screen.frames.slice(before).join()).not.toContain('Jongo');
  });

  it('keeps the search and moves once when an arrow arrives in pieces', async () => {
    const { screen } = await archiveOf(6, { route: 'archive/jongo' });
    await screen.type(KEYS.down.slice(0, 1));
    await screen.type(KEYS.down.slice(1));
    expect(screen.selected()).toContain('Jongo 003');
    expect(screen.text()).toContain('/ jongo');
  });

  it('draws hostile titles harmless and aligned, and marks what has no local copy', async () => {
    const mucua = await startMucua();
    for (const title of ['\x1b]52;c;AAAA\x07\x1b[31mRed\r\u202e', '🥁🎉 漢字', 'x'.repeat(500)])
      mucua.addMidia(title);
    mucua.addMidia('Longe', { is_local: false });
    const screen = await openScreens(mucua);
    await screen.sees(/Longe +no local copy/);
    for (const code of ['\x1b]', '\x1b[31m', '\x07', '\r', '\u202e'])
      expect(screen.raw()).not.toContain(code);
    const rows = screen
      .text()
      .split('\n')
      .filter((line) => line.includes('2024'));
    expect(rows.map(widthOf)).toEqual([79, 79, 79, 79]);
  });

  it('tells an empty archive from a failure, and tries again', async () => {
    const mucua = await startMucua();
    mucua.faults.set({ match: /find/, do: 'portal' });
    const screen = await openScreens(mucua);
    await screen.sees(/This is not the mucua[^]*r try again/);
    await screen.press('r');
    await screen.sees(/The archive is still empty/);
  });

  it('fits 60x15 with the selection in view', async () => {
    const { screen } = await archiveOf(40, { columns: 60, rows: 15 });
    await screen.type('j'.repeat(20));
    expect(screen.selected()).toContain('Canção 020');
    expect(screen.text().split('\n')).toHaveLength(15);
    expect(Math.max(...screen.text().split('\n').map(widthOf))).toBeLessThanOrEqual(60);
  });

  it('reopens at the same search and row after a dropped link, but not after quitting', async () => {
    const mucua = await startMucua();
    for (const title of ['Jongo 1', 'Jongo 2', 'Jongo 3', 'Outro']) mucua.addMidia(title);
    const user = newUser({ mucua });
    const first = await openScreens(mucua, { user });
    await first.type('/jongo\r');
    await first.sees(/1–3 of 3/);
    await first.press('j', 'j');
    await first.close();

    const second = await openScreens(mucua, { user });
    await expect.poll(second.selected).toContain('Jongo 1');
    expect(second.text()).toContain('/ jongo');
    await second.press('q');
    await second.close();
    await expect.poll((await openScreens(mucua, { user })).selected).toContain('Outro');
  });
});

it('the blog is one Tab away, and coming back asks for nothing', async () => {
  const { mucua, screen } = await archiveOf(3);
  mucua.addArtigo('Como fazer farinha', { author: 'Coletivo' });
  await screen.press('j', 'tab');
  await screen.sees(/search the blog[^]*Como fazer farinha +Coletivo/);
  await screen.type('\x1b[Z');
  expect(screen.selected()).toContain('Canção 002');
  expect(mucua.lines()).toEqual(['GET /api/v2/acervo/find', 'GET /api/v2/blog/find']);
});
