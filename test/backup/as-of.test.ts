import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { WRITE } from '../support/archive.js';
import { archiveOn } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

/** A good day is backed up, then a bad one. */
async function spoiled(behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const { db, state } = mucua;
  const file = (name, text) => state.keepBytes(name, Buffer.from(text));
  const change = (table, { smid }, fields) =>
    db.put(table, { ...db.get(table, smid), last_update: state.stamp(), ...fields });
  const roda = mucua.addMidia('Roda', {
    description: 'A boa história',
    tags: ['jongo'],
    content: [{ ...file('capa.jpg', 'capa'), caption: 'Dona Exemplo' }, file('verso.jpg', 'verso')],
  });
  const relato = mucua.addArtigo('Relato', { files: { 'texto.md': '# Bom' } });
  const reza = mucua.addMidia('Reza', { description: 'Antiga', files: { 'reza.mp3': 'reza' } });
  const festa = mucua.addMidia('Festa', { files: { 'festa.jpg': 'festa' } });
  const rito = mucua.addMidia('Rito', { files: { 'rito.jpg': 'rito' } });
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  const good = archiveOn(mucua);

  change('acervo', roda, {
    description: 'Lixo',
    tags: [],
    author: 'Vândalo',
    content: [roda.content[1], file('capa.jpg', 'outra'), file('spam.jpg', 'spam')],
  });
  change('blog', relato, { content: [file('texto.md', '# Ruim')] });
  change('acervo', reza, { description: 'Nova', is_public: false });
  change('acervo', rito, { is_public: false });
  db.remove('acervo', festa.smid);
  const nova = mucua.addMidia('Nova', { files: { 'nova.jpg': 'nova' } });
  await bbx('backup create bag');
  db.remove('acervo', rito.smid);
  const [, { at }] = (await bbx('backup log bag --json')).json.items;
  const byTitle = () => Object.fromEntries(archiveOn(mucua).map((item) => [item.title, item]));
  return {
    mucua,
    bbx,
    at,
    good: Object.fromEntries(good.map((item) => [item.title, item])),
    byTitle,
    roda,
    festa,
    nova,
  };
}

test.each(['md5', 'opaque'])(
  'a day comes back in place, shows each difference first, and can be undone (%s sums)',
  async (hash) => {
    const { mucua, bbx, at, good, byTitle, roda } = await spoiled({ hash });
    const bad = byTitle();
    const declined = await bbx(`backup restore bag --as-of ${at}`, { terminal: true, answers: ['n'] });
    expect(declined.stdout).toMatch(/- Lixo\s+\+ A boa história/);
    expect(mucua.lines(WRITE)).toEqual([]);

    const { code, json } = await bbx(`backup restore bag --as-of ${at} --yes --json`);
    expect({ code, first: json.results[0] }).toMatchObject({
      code: 0,
      first: { result: 'restored', old_ref: roda.ref, new_ref: roda.ref, not_stored: [] },
    });
    expect(byTitle()).toEqual({
      ...good,
      Reza: { ...good.Reza, is_public: 'false' },
      Festa: { ...good.Festa, is_public: 'false' },
      Rito: { ...good.Rito, is_public: 'false' },
      Nova: bad.Nova,
    });

    const writes = mucua.lines(WRITE).length;
    expect((await bbx(`backup restore bag --as-of ${at}`)).code).toBe(0);
    expect(mucua.lines(WRITE)).toHaveLength(writes);
    expect((await bbx('undo --yes')).code).toBe(0);
    expect(byTitle()).toEqual(bad);
  },
);

test('--keep-visibility publishes what was deleted, and never what was hidden since', async () => {
  const { bbx, at, byTitle } = await spoiled({ quirks: QUIRKS });
  expect((await bbx(`backup restore bag --as-of ${at} --keep-visibility --yes`)).code).toBe(0);
  expect(byTitle()).toMatchObject({
    Roda: { description: 'A boa história' },
    Relato: { files: [['texto.md', '# Bom', '']] },
    Festa: { is_public: 'true' },
    Reza: { is_public: 'false' },
    Rito: { is_public: 'false' },
  });
});

test('piped refs narrow it, a newer item among them is left alone, and --quiet still gives the rows', async () => {
  const { mucua, bbx, at, byTitle, roda, festa, nova } = await spoiled();
  const stdin = [roda, festa, nova, mucua.addMidia('Hoje')].map(({ ref }) => `${ref}\tedited\n`).join('');
  const { code, rows } = await bbx(`backup restore bag - --as-of ${at} --yes --quiet`, { stdin });
  expect({ code, rows: rows.map((row) => row.slice(0, 2)) }).toEqual({
    code: 0,
    rows: [
      ['restored', roda.ref],
      ['restored', festa.ref],
    ],
  });
  expect(byTitle().Reza.description).toBe('Nova');
  expect((await bbx('backup restore bag --as-of 2020 --json')).error.kind).toBe('backup_too_young');
});

test('an edit that is still on its way is waited for, and then taken back', async () => {
  const mucua = await startMucua();
  const { ref } = mucua.addMidia('Roda');
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  const held = [];
  mucua.faults.set({ match: /^PUT/, do: 'late', until: { then: (land) => held.push(land) } });
  expect((await bbx(`midia edit ${ref} --title Lixo --wait 0`)).code).not.toBe(0);
  // It lands only once the restore has looked at the item.
  mucua.faults.set({ match: /^GET .*acervo\/midia/, skip: 1, do: () => void held.pop()() });
  expect((await bbx('backup restore bag --as-of 0s --yes')).rows[0][0]).toBe('restored');
  expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Roda' }]);
});

test('a file that stays rotten is a failure in every run, until git annex fsck has cleared it', async () => {
  const mucua = await startMucua({ quirks: QUIRKS });
  const { smid, content } = mucua.addMidia('Roda', { files: { 'roda.jpg': 'roda' } });
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  writeFileSync(mucua.state.blobOf(content[0]).path, 'rota');
  mucua.db.remove('acervo', smid);
  for (let run = 0; run < 2; run++)
    expect(await bbx('backup restore bag --yes')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('git annex fsck'),
    });
  mucua.state.drop(content[0]);
  expect((await bbx('backup restore bag --yes')).code).toBe(0);
  expect(archiveOn(mucua)).toMatchObject([{ files: [['roda.jpg', 'roda', '']] }]);
});
