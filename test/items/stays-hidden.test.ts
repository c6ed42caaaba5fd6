import { expect, test } from 'vitest';
import { SEND } from '../support/archive.js';
import { curator } from '../support/history.js';

const TEXTS = { 'secret.md': 'segredo', 'open.md': 'aberto' };
const refuse = (match) => ({
  match,
  times: 9,
  do: () => Response.json({ detail: 'no' }, { status: 422 }),
});

/** An artigo, and every text that a visitor could read before some request or at the end. */
async function watchedArtigo(text, is_public) {
  const tools = await curator({}, TEXTS);
  const { mucua, stored, filesOf } = tools;
  const artigo = mucua.addArtigo('Reza', { is_public, files: { 'a.md': text } });
  const shown = new Set();
  const look = () => void (stored(artigo).is_public && shown.add(filesOf(stored(artigo))[0][2]));
  const watch = (...rules) => mucua.faults.set(...rules, { match: /./, do: look, times: Infinity });
  watch();
  return { ...tools, artigo, watch, shown: () => (look(), [...shown]) };
}

test.each([
  ['segredo', false, '--file open.md --public'],
  ['aberto', true, '--file secret.md --private'],
])('a private text is never public during an edit or its undo: %s', async (text, is_public, flags) => {
  const { bbx, artigo, stored, filesOf, shown } = await watchedArtigo(text, is_public);
  expect((await bbx(`artigo edit ${artigo.ref} ${flags}`)).code).toBe(0);
  expect(stored(artigo).is_public).toBe(!is_public);
  expect((await bbx('undo --yes')).code).toBe(0);
  expect([stored(artigo).is_public, filesOf(stored(artigo))[0][2]]).toEqual([is_public, text]);
  expect(shown()).toEqual(['aberto']);
});

test('an artigo stays private when its new text is refused', async () => {
  const { bbx, artigo, watch, shown } = await watchedArtigo('segredo', false);
  watch(refuse(SEND));
  expect((await bbx(`artigo edit ${artigo.ref} --file open.md --public`)).code).not.toBe(0);
  expect(shown()).toEqual([]);
});

test('a text is not sent to an artigo that the mucua would not hide', async () => {
  const { bbx, artigo, stored, watch, shown } = await watchedArtigo('aberto', true);
  watch({ match: /^PUT/, do: () => Response.json(stored(artigo)) });
  expect((await bbx(`artigo edit ${artigo.ref} --file secret.md --private`)).code).toBe(5);
  expect(shown()).toEqual(['aberto']);
});

test('an undo that cannot take a private text back leaves the artigo private, until it can', async () => {
  const { bbx, artigo, stored, watch, shown } = await watchedArtigo('aberto', true);
  await bbx(`artigo edit ${artigo.ref} --file secret.md --private`);
  watch(refuse(SEND));
  expect((await bbx('undo --yes')).code).toBe(3);
  watch();
  expect([(await bbx('undo --yes')).code, stored(artigo).is_public]).toEqual([0, true]);
  expect(shown()).toEqual(['aberto']);
});

test('an undo that leaves a field written for members leaves the item private too', async () => {
  const { mucua, bbx, stored, change } = await curator();
  const roda = mucua.addMidia('Roda');
  await bbx(`midia edit ${roda.ref} --private --description gruta --author Zé`);
  change(roda, { description: 'a gruta, atrás da cachoeira' });
  expect((await bbx('undo --yes')).code).toBe(3);
  expect([stored(roda).is_public, stored(roda).author || null]).toEqual([false, null]);
});

test('what left a private item does not come back once the item is public', async () => {
  const { mucua, bbx, artigo, history, stored, shown } = await watchedArtigo('segredo', false);
  const album = mucua.addMidia('Álbum', { is_public: false, files: { 'a.jpg': 'a', 'b.jpg': 'segredo' } });
  await bbx(`artigo edit ${artigo.ref} --file open.md`);
  await bbx(`midia detach ${album.ref} b.jpg --yes`);
  const actions = await history();
  await bbx(`artigo edit ${artigo.ref} --public`);
  await bbx(`midia edit ${album.ref} --public`);
  for (const { id } of actions) expect((await bbx(`undo ${id} --yes`)).code).toBe(3);
  expect([shown(), stored(album).content.length]).toEqual([['aberto'], 1]);

  await bbx(`midia edit ${album.ref} --private`);
  expect([(await bbx(`undo ${actions[0].id} --yes`)).code, stored(album).content.length]).toEqual([0, 2]);
});

test('the question says that a replaced text would be public again', async () => {
  const { bbx, artigo } = await watchedArtigo('segredo', true);
  await bbx(`artigo edit ${artigo.ref} --file open.md`);
  expect((await bbx('undo --dry-run')).stderr).toContain('1 item or file becomes public again.');
});

test('mending a front matter does not act on a visibility that it always had', async () => {
  const text = (date) => `---\ndate: ${date}\npublic: true\nstatus: published\n---\nsegredo`;
  const { mucua, bbx, stored } = await curator({}, { 'a.md': text('2020-01-30') });
  const files = { 'a.md': text('2020-13-45') };
  const artigo = mucua.addArtigo('Reza', { is_public: false, status: 'draft', files });
  expect((await bbx(`artigo edit ${artigo.ref} --file a.md`)).code).toBe(0);
  expect(stored(artigo)).toMatchObject({ is_public: false, status: 'draft' });
});

test('a sheet says how many private items it would make public', async () => {
  const { mucua, bbx, change } = await curator();
  const roda = mucua.addMidia('Roda', { files: { 'a.jpg': 'a' } });
  await bbx(`download ${roda.ref} -o old`);
  change(roda, { is_public: false });
  expect((await bbx('midia edit --sheet old/index.csv --yes')).code).toBe(3);
  const { stderr } = await bbx('midia edit --sheet old/index.csv --force --dry-run');
  expect(stderr).toContain('1 private item becomes public.');
});

async function backedUpMidia() {
  const tools = await curator();
  const roda = tools.mucua.addMidia('Roda', { files: { 'a.jpg': 'a' } });
  await tools.bbx('backup create bag');
  const all = () => tools.mucua.db.all('acervo');
  return { ...tools, roda, all, visibilities: () => all().map(({ is_public }) => is_public) };
}

test('an item that a restore brought back gets no twin from an undo of its deletion', async () => {
  const { bbx, roda, history, all, visibilities } = await backedUpMidia();
  await bbx(`midia delete ${roda.ref} --yes`);
  const [{ id }] = await history();
  await bbx('backup restore bag --yes');
  await bbx(`midia edit ${all()[0].smid} --private`);
  expect([(await bbx(`undo ${id} --yes`)).code, visibilities()]).toEqual([3, [false]]);
});

test('an item that was hidden after the backup is restored private', async () => {
  const { mucua, bbx, roda, visibilities } = await backedUpMidia();
  await bbx(`midia edit ${roda.ref} --private`);
  mucua.db.remove('acervo', roda.smid);
  const { stderr } = await bbx('backup restore bag --yes');
  expect(visibilities()).toEqual([false]);
  expect(stderr).toContain('1 item was public in the backup, but');
});

test('a backup that holds an item before and after it came back restores only the later', async () => {
  const { mucua, bbx, roda, change, all, visibilities } = await backedUpMidia();
  await bbx(`midia delete ${roda.ref} --yes`);
  await bbx('undo --yes');
  change(all()[0], { is_public: false });
  await bbx('backup create bag');
  await bbx('history clear --yes');
  await bbx('backup restore bag --include-deleted --yes');
  expect(visibilities()).toEqual([false]);
  mucua.db.remove('acervo', all()[0].smid);
  await bbx('backup restore bag --include-deleted --yes');
  expect(visibilities()).toEqual([false]);
});
