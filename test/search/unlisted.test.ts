import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { itemsOn } from '../support/archive.js';

test('where searches list no private item, nothing is gone until reading it fails', async () => {
  const { bbx, mucua } = await startAdmin(
    { quirks: ['public-find', 'absent-500'] },
    { files: { 'meu.txt': 'meu' } },
  );
  const [hidden, deleted] = ['a', 'b', 'c', 'd', 'e', 'f'].map((name) =>
    mucua.addMidia(name, { files: { 'x.bin': name } }),
  );
  await bbx('upload meu.txt --private');
  await bbx('backup create copia');
  await bbx('catalog update');
  mucua.db.put('acervo', { ...mucua.db.get('acervo', hidden.smid), is_public: false });
  mucua.db.remove('acervo', deleted.smid);

  for (const command of ['catalog update', 'catalog update --full']) {
    await bbx(command);
    const { items } = (await bbx('search --offline --json')).json;
    expect(items.map(({ title }) => title).sort()).toEqual(['a', 'c', 'd', 'e', 'f', 'meu']);
  }
  const backup = await bbx('backup create copia --prune --yes --json');
  expect(backup.json).toMatchObject({ items: 6 });
  expect(backup.stderr).toMatch(/private/);
  await bbx('upload meu.txt --private');
  expect(itemsOn(mucua)).toHaveLength(6);
  expect((await bbx('doctor')).stdout).toContain('lists no private item');
});
