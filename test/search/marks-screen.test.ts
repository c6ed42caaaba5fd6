import { describe, expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

async function archiveOf(fields, options = {}) {
  const mucua = await startMucua();
  for (const [title, each] of Object.entries(fields).reverse())
    mucua.addMidia(title, { files: { 'a.jpg': title }, tags: ['roda'], ...each });
  const screen = await openScreens(mucua, { as: 'ana', ...options });
  await screen.sees(/▸ /);
  const stored = (field) =>
    Object.fromEntries(mucua.db.all('acervo').map((item) => [item.title, item[field]]));
  return { mucua, screen, stored };
}
const FIVE = { Um: {}, Dois: {}, Três: {}, Quatro: {}, Cinco: {} };

describe('marks', () => {
  it('are counted, listed and named while out of sight, and Esc clears them', async () => {
    const { screen } = await archiveOf(FIVE);
    await screen.type('   /nada\r');
    await screen.sees(/● 3 marked[^]*Nothing found/);
    await screen.type('ldois\r');
    await screen.type('d');
    await screen.sees(/Download 2 items.*\n.*• Um.*\n.*• Três/);
    await screen.press('escape', 'escape');
    expect(screen.text()).not.toContain('marked');
    expect(screen.text()).toContain('/ nada');
  });

  it('outlive a dropped link, also in another section, and still act', async () => {
    const { mucua, screen, stored } = await archiveOf(FIVE, { route: 'archive?pag_tamanho=2' });
    await screen.type('  ');
    await screen.sees(/▸ Três/);
    await screen.close();
    const again = await openScreens(mucua, { as: 'ana', user: screen.user });
    await again.sees(/● 2 marked[^]*▸ Três/);
    await again.press('e');
    await again.choose('Add tags');
    await again.type('festa\r');
    await again.choose('Add tags: festa');
    await again.sees(/2 items changed/);
    expect(stored('tags')).toMatchObject({ Um: ['roda', 'festa'], Dois: ['roda', 'festa'], Três: ['roda'] });

    const other = await openScreens(mucua, { user: newUser({ mucua }) });
    await other.sees(/▸ Um/);
    await other.press('space', 'tab');
    await other.close();
    const later = await openScreens(mucua, { user: other.user });
    await later.type('\x1b[Z');
    await later.sees(/● 1 marked[^]*●Um/);
  });

  it('make a whole result private, and Ctrl+Z takes it back', async () => {
    const { screen, stored } = await archiveOf(
      { ...FIVE, Seis: { is_public: false } },
      { route: 'archive?pag_tamanho=2' },
    );
    await screen.press('a');
    await screen.sees(/● 6 marked/);
    await screen.type('eprivate\r');
    await screen.sees(/Edit 6 items\?[^]*• Um[^]*• Três[^]*and 3 more/);
    await screen.choose('Make private');
    await screen.sees(/Um +private[^]*5 items changed\. ctrl\+z undoes it/);
    expect(Object.values(stored('is_public'))).toEqual(Array(6).fill(false));
    await screen.press('ctrl+z');
    await screen.sees('5 items or files become public again.');
    await screen.choose('Undo');
    await expect.poll(() => Object.values(stored('is_public')).filter(Boolean)).toHaveLength(5);
    expect(stored('is_public').Seis).toBe(false);
  });

  it('set any field, and keep a refused value in its dialog', async () => {
    const { screen, stored } = await archiveOf({ Um: {}, Dois: {} });
    await screen.type('aedate\rontem\r');
    await screen.sees(/│ ontem[^]*not a valid date/);
    await screen.type('\x151987\r');
    await screen.choose('Date: 1987');
    await screen.sees(/2 items changed/);
    expect(stored('date')).toEqual({ Um: '1987', Dois: '1987' });
  });

  it('are undone after a question in the reader’s language', async () => {
    const { screen } = await archiveOf({ Um: { status: 'draft' } });
    await screen.type(' epublished\r');
    await screen.sees(/Edit 1 item\?/);
    await screen.choose('Set as published');
    await screen.sees(/1 item changed/);
    await screen.type(':portugues\r\x1a');
    await screen.sees(/publicado → rascunho/);
  });

  it('say that a copy was asked for, and show state in colour', async () => {
    const { screen } = await archiveOf({ Longe: { is_local: false }, Segredo: { is_public: false }, Um: {} });
    await screen.press('c', 'end');
    await screen.sees(/Longe +copy requested/);
    const { waiting, private: hidden } = screen.app.terminal.style;
    expect(screen.raw()).toContain(waiting(' copy requested'));
    expect(screen.raw()).toContain(hidden(' private'));
  });

  it('hide an item that was made public after it was marked', async () => {
    const { mucua, screen, stored } = await archiveOf({ Um: { is_public: false } });
    await screen.press('space');
    mucua.db.put('acervo', { ...mucua.db.all('acervo')[0], is_public: true });
    await screen.type('eprivate\r');
    await screen.choose('Make private');
    await screen.sees(/1 item changed/);
    expect(stored('is_public')).toEqual({ Um: false });
  });

  it('are deleted with their files kept, and come back from the history', async () => {
    const { mucua, screen, stored } = await archiveOf({ Um: {}, Dois: {}, Três: {} });
    await screen.type('  x');
    await screen.sees(/Delete 2 items\?/);
    await screen.choose('Delete');
    await screen.sees(/2 items deleted/);
    expect(Object.keys(stored('title'))).toEqual(['Três']);
    await screen.type(':history\r');
    await screen.sees(/▸ .*Um/);
    await screen.press('enter');
    expect(screen.text()).toMatch(/Dois/);
    await screen.press('escape', 'u');
    await screen.choose('Undo');
    const bytes = () =>
      Object.values(stored('content'))
        .flat()
        .map((file) => String(mucua.bytesOf(file)))
        .sort();
    await expect.poll(bytes).toEqual(['Dois', 'Três', 'Um']);
  });
});

it('asks again before deleting what cannot be kept, and a stray Enter deletes nothing', async () => {
  const { screen, stored } = await archiveOf({ Longe: { is_local: false } });
  await screen.press('x');
  await screen.choose('Delete');
  await screen.sees(/The files have not been kept/);
  await screen.press('enter');
  await screen.sees(/0 items deleted/);
  expect(stored('title')).toEqual({ Longe: 'Longe' });
  await screen.press('x');
  await screen.choose('Delete');
  await screen.sees(/The files have not been kept/);
  await screen.choose('Delete for good');
  await screen.sees(/“Longe” was deleted/);
  await screen.press('ctrl+z');
  await screen.choose('Undo');
  await screen.sees(/1 change undone\. “Longe” is back/);
});

it('does not offer the action before to a Ctrl+Z that comes while a deletion is under way', async () => {
  const { mucua, screen } = await archiveOf({ Um: {}, Dois: {} });
  await screen.press('x');
  await screen.choose('Delete');
  await screen.sees(/“Um” was deleted/);
  await screen.sees(/▸ Dois/);
  let release;
  mucua.faults.set({
    match: /^GET/,
    do: 'delay',
    until: new Promise((resolve) => (release = resolve)),
    times: 99,
  });
  await screen.press('x');
  await screen.choose('Delete');
  await screen.press('ctrl+z');
  await screen.sees(/A change is still under way/);
  release();
  await screen.sees(/“Dois” was deleted/);
  await screen.press('ctrl+z');
  await screen.sees(/Undo this\?[^]*· Dois[^]*The item comes back/);
});

it('says before a download what has no local copy, and asks for it', async () => {
  const { mucua, screen } = await archiveOf({ Perto: { is_public: false }, Longe: { is_local: false } });
  await screen.type('ad');
  await screen.sees(/1 item has no local copy.*\n.*• Longe/);
  await screen.choose('Ask for copies');
  await screen.sees(/Download 1 item[^]*• Perto[^]*1 is private/);
  await expect.poll(() => mucua.db.all('pedidos')).toHaveLength(1);
});
