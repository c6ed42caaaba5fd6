import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { filesIn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

async function watched(count = 3) {
  const mucua = await startMucua();
  const items = Array.from({ length: count }, (_, index) =>
    mucua.addMidia(`Roda ${index}`, { description: `História ${index}`, files: { 'a.jpg': `${index}` } }),
  );
  const bbx = newUser({ mucua, as: 'ana', files: { 'b.jpg': 'b' } });
  const change = ({ smid }, fields) =>
    mucua.db.put('acervo', { ...mucua.db.get('acervo', smid), last_update: mucua.state.stamp(), ...fields });
  return { mucua, bbx, items, change, now: ({ smid }) => mucua.db.get('acervo', smid) };
}

test('it names what others did, once, with the old values, and nothing of our own', async () => {
  const { mucua, bbx, items, change } = await watched(4);
  expect((await bbx('changes')).stderr).toContain('from now on');
  await bbx(`midia edit ${items[2].ref} --title Nossa`);
  await bbx(`midia attach ${items[2].ref} b.jpg`);
  change(items[0], { description: 'Lixo' });
  change(items[3], { is_local: false });
  mucua.db.remove('acervo', items[1].smid);
  const nova = mucua.addArtigo('Nova');

  const byKind = ({ json }) => Object.fromEntries(json.items.map((each) => [each.kind, each]));
  const first = await bbx('changes --json');
  expect(first.json.items).toHaveLength(3);
  expect(byKind(first)).toMatchObject({
    added: { ref: nova.ref },
    edited: { ref: items[0].ref, fields: [{ name: 'description', before: 'História 0', after: 'Lixo' }] },
    deleted: {
      title: 'Roda 1',
      fields: expect.arrayContaining([{ name: 'description', before: 'História 1', after: null }]),
    },
  });
  expect((await bbx('changes')).rows).toEqual([]);
  expect((await bbx('changes --since 1h --offline --json')).json.items).toEqual(first.json.items);
  expect((await bbx(`undo ${byKind(first).deleted.id} --yes --json`)).error.kind).toBe('change_needs_backup');
});

test('undo takes an edit back, leaves a later one alone, and keeps hidden what got a new file', async () => {
  const { mucua, bbx, items, change, now } = await watched();
  await bbx('catalog update');
  change(items[0], { description: '', title: 'Lixo' });
  change(items[1], { is_public: false, content: [mucua.state.keepBytes('segredo.jpg', Buffer.from('s'))] });
  const ids = Object.fromEntries((await bbx('changes')).rows.map(([ref, , id]) => [ref, id]));
  change(items[0], { title: 'Depois' });

  expect((await bbx(`undo ${ids[items[0].ref]} --json`)).error.kind).toBe('needs_flag');
  expect((await bbx(`undo ${ids[items[0].ref]} --yes --json`)).json.results).toMatchObject([
    { left: ['title'] },
  ]);
  expect(now(items[0])).toMatchObject({ title: 'Depois', description: 'História 0' });
  expect((await bbx(`undo ${ids[items[1].ref]} --yes`)).code).toBe(3);
  expect(now(items[1]).is_public).toBe(false);
});

test('a backup finds a mass deletion, status warns, and the refs restore it', async () => {
  const { mucua, bbx, items, change } = await watched(14);
  await bbx('backup create bag');
  const [[good]] = (await bbx('backup log bag')).rows;
  for (const item of items.slice(0, 8)) change(item, { description: '' });
  for (const { smid } of items.slice(8, 10)) mucua.db.remove('acervo', smid);
  await bbx('backup create bag');
  expect((await bbx('status --format nagios')).stdout).toContain('Deleted: 2. Emptied: 8.');
  expect((await bbx('status --quiet')).stderr).toContain('Deleted: 2. Emptied: 8.');
  expect((await bbx('status --format prometheus')).stdout).toMatch(/^bbx_mass_changed_items\{.*\} 10$/m);

  const { raw: stdin } = await bbx('changes');
  expect((await bbx(`backup restore bag - --as-of ${good} --yes`, { stdin })).code).toBe(0);
  const descriptions = (all) => all.map(({ description }) => description).sort();
  expect(descriptions(mucua.db.all('acervo'))).toEqual(descriptions(items));
  expect((await bbx('changes')).rows).toEqual([]);
});

test('a visitor sees no change of an item that is private now, and a logout erases it', async () => {
  const { mucua, items, change } = await watched();
  const bbx = newUser({ mucua });
  await bbx(`login ${mucua.url} --username ana --password-stdin`, { stdin: 'semente' });
  await bbx('changes');
  change(items[0], { description: 'Segredo' });
  change(items[1], { description: 'Aberta' });
  await bbx('changes');
  change(items[0], { is_public: false });
  expect((await bbx('changes --since 1h')).rows).toHaveLength(3);

  await bbx('logout');
  expect((await bbx('changes --since 1h')).rows.map(([ref]) => ref)).toEqual([items[1].ref]);
  const stored = filesIn(bbx.home).map((path) => readFileSync(join(bbx.home, path), 'utf8'));
  expect(stored.join()).not.toMatch(/Segredo|História 0/);
});

test('the screen shows an edit, and takes it back', async () => {
  const { mucua, bbx, items, change, now } = await watched();
  await bbx('changes');
  change(items[0], { description: 'Lixo' });
  const screens = await openScreens(mucua, { user: bbx, route: 'changes' });
  await screens.sees(/Roda 0 +edited/);
  await screens.press('u');
  await screens.sees(/Take this edit back/);
  await screens.choose('Undo');
  await expect.poll(() => now(items[0]).description).toBe('História 0');
});
