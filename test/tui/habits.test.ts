import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

test('on a mucua with every habit, a visitor signs up', async () => {
  const mucua = await startMucua({ quirks: QUIRKS });
  const screen = await openScreens(mucua);
  await screen.type(':Create an account');
  await screen.press('enter');
  await screen.sees(/Password again/);
  await screen.type('dandara\tsenha longa\tsenha longa');
  await screen.press('ctrl+s');
  await expect.poll(() => mucua.db.all('mocambolas').map(({ username }) => username)).toContain('dandara');
  await screen.sees(/✓/);
});

test('on a mucua with every habit, a midia is published, and downloaded without the thumbnail', async () => {
  const mucua = await startMucua({ quirks: QUIRKS });
  const { smid, ref } = mucua.addMidia('Roda', {
    status: 'draft',
    files: { 'a.txt': 'a', '_thumb.jpg': 't' },
  });
  const screen = await openScreens(mucua, { as: 'ana', route: `midia/${ref}` });
  await screen.sees(/a\.txt/);
  expect(screen.text()).not.toContain('_thumb');

  await screen.press('e');
  await screen.sees(/\[ Save \]/);
  await screen.moveTo('Status');
  await screen.press('right', 'ctrl+s');
  await screen.sees(/Status +published[^]*Copy/);
  expect(mucua.db.get('acervo', smid).status).toBe('published');

  await screen.press('d');
  await screen.sees(/Into which folder/);
  await screen.press('enter');
  await screen.sees(/1 file saved/);
  const saved = readdirSync(join(screen.user.cwd, 'baobaxia')).filter((name) => !name.startsWith('.'));
  expect(saved.sort()).toEqual(['a.txt', 'index.csv']);
});
