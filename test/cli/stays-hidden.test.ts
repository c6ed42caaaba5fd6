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

test('mending a front matter does not act on a visibility that it always had', async () => {
  const text = (date) => `---\ndate: ${date}\npublic: true\nstatus: published\n---\nsegredo`;
  const { mucua, bbx, stored } = await curator({}, { 'a.md': text('2020-01-30') });
  const files = { 'a.md': text('2020-13-45') };
  const artigo = mucua.addArtigo('Reza', { is_public: false, status: 'draft', files });
  expect((await bbx(`artigo edit ${artigo.ref} --file a.md`)).code).toBe(0);
  expect(stored(artigo)).toMatchObject({ is_public: false, status: 'draft' });
});
