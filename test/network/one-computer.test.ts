import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startNetwork } from '../support/network.js';
import { xmp, xmpList } from '../support/tagged-files.js';

const shown = ({ db }) =>
  db
    .all('acervo')
    .flatMap(({ title, is_public }) => (is_public ? title : []))
    .sort();
const smidOf = ({ db }, title) => db.all('acervo').find((item) => item.title === title).smid;

/** porto took the upload. quintal, which is in use, has it by sync. */
async function linked() {
  const files = {
    'd/casa.dat': 'casa',
    'd/roda.dat': 'roda',
    'd/roda.dat.xmp': xmp(xmpList('Iptc4xmpExt:PersonInImage', 'Zefa Lima')),
    'e/tia Zefa.dat': 'nova',
    'e/igual.dat': 'roda',
  };
  const network = await startNetwork(undefined, { files });
  await network.bbx('upload d --profile porto');
  await network.link('quintal', 'porto');
  await network.bbx('profiles use quintal');
  return network;
}

test('hiding reaches the neighbours at once, and names one that is off', async () => {
  const { bbx, quintal, porto } = await linked();
  expect((await bbx(`midia edit ${smidOf(quintal, 'casa')} --private --quiet`)).code).toBe(0);
  expect(shown(porto)).toEqual(['roda']);
  await porto.close();
  const { code, stderr } = await bbx(`midia edit ${smidOf(quintal, 'roda')} --private`);
  expect([code, stderr]).toEqual([0, expect.stringContaining('bbx --profile porto sync --all')]);
});

test('what was deleted does not come back through another profile', async () => {
  const { bbx, quintal } = await linked();
  await bbx(`midia delete ${smidOf(quintal, 'casa')} --yes --profile porto`);
  expect(shown(quintal)).toEqual(['roda']);
  expect([(await bbx('upload d')).code, shown(quintal)]).toEqual([3, ['roda']]);
  expect([(await bbx('upload d --resend')).code, shown(quintal)]).toEqual([0, ['casa', 'roda']]);
});

test('a withdrawal knows every profile’s uploads, and holds for them all', async () => {
  const { bbx, quintal, porto } = await linked();
  const { withdrawal } = (await bbx('withdraw Zefa Lima --yes --json')).json;
  expect([shown(quintal), shown(porto)]).toEqual([['casa'], ['casa']]);
  await bbx(`withdraw ${withdrawal} --delete --no-keep --yes`);
  await bbx('upload e --profile porto');
  expect(porto.db.all('acervo')).toMatchObject([{ title: 'casa' }, { title: 'tia Zefa', is_public: false }]);
});

test.each([false, true])(
  'a bad edit shows on a profile that never saw what another sent or hid, even if that one saw it first: %s',
  async (sawFirst) => {
    const { bbx, quintal, porto } = await linked();
    await bbx('changes');
    await bbx(['upload', 'e/tia Zefa.dat', '--private', '--author', 'Bento', '--profile', 'porto']);
    await bbx(`midia edit ${smidOf(porto, 'casa')} --private --author Rosa --profile porto`);
    const colleague = newUser({ mucua: porto, as: 'ana' });
    const { stdout: stdin } = await colleague('search --all');
    expect((await colleague('midia edit - --public --author Fulano --yes', { stdin })).code).toBe(0);
    await bbx('sync --all');
    if (sawFirst) await bbx('changes --profile porto');

    const { items } = (await bbx('changes --json')).json;
    for (const { id } of items) await bbx(`undo ${id} --yes`);
    const authors = quintal.db.all('acervo').map(({ title, author }) => [title, author || null]);
    expect(Object.fromEntries(authors)).toEqual({ casa: 'Rosa', roda: null, 'tia Zefa': 'Bento' });
    expect(shown(quintal)).toEqual(['roda']);
  },
);
