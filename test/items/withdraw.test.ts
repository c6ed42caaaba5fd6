import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';

const allStoredBy = ({ home }) =>
  readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => `${name} ${readFileSync(join(parentPath, name), 'utf8')}`)
    .join('\n');
const publicTitles = (mucua) =>
  [...mucua.db.all('acervo'), ...mucua.db.all('blog')]
    .flatMap(({ is_public, title }) => (is_public ? title : []))
    .sort();

test('hides what mentions the whole words or holds the same bytes, and undo takes it back', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Canto', { author: 'Dona ZÉFA', files: { 'a.txt': 'canto' } });
  mucua.addMidia('Retrato', { files: { 'zefa_01.txt': 'retrato' } });
  mucua.addArtigo('Festa', { files: { 'a.md': 'A festa', 'b.txt': 'canto' } });
  mucua.addArtigo('Nota', { files: { 'a.md': 'Foi [lá](https://x.example/zefa).' } });
  mucua.addMidia('Josefa e Zefatur', { creator: 'zefa' });
  const bbx = newUser({ mucua, as: 'ana' });
  const everything = publicTitles(mucua);

  expect(await bbx('withdraw zefa --json')).toMatchObject({ code: 2, error: { kind: 'needs_flag' } });
  expect(await bbx('withdraw zefa --delete --yes --json')).toMatchObject({
    code: 2,
    error: { kind: 'withdraw_needs_refs' },
  });
  expect(publicTitles(mucua)).toEqual(everything);

  const { results, out_of_reach, history } = (await bbx('withdraw zefa --yes --json')).json;
  expect(Object.fromEntries(results.map(({ title, why, result }) => [title, `${why} ${result}`]))).toEqual({
    Canto: 'author hidden',
    Retrato: 'files hidden',
    Nota: 'text hidden',
    Festa: 'same_bytes hidden',
  });
  expect(out_of_reach.map(({ kind }) => kind)).toEqual([
    'inside_files',
    'mucuas',
    'git',
    'backups',
    'sticks',
  ]);
  expect(publicTitles(mucua)).toEqual(['Josefa e Zefatur']);
  expect((await bbx(`undo ${history} --yes`)).code).toBe(0);
  expect(publicTitles(mucua)).toEqual(everything);
});

test('erasing leaves only sums on this computer, and the file can come back only in private', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana' });
  const folder = scratchFolder({
    'Zefa canta.txt': 'a voz',
    'Roda.txt': 'a roda',
    'Zefa conta.md': '---\ntitle: Conto\n---\nEra Zefa.',
  });
  expect((await bbx(['upload', folder, '--yes'])).code).toBe(0);
  const all = (await bbx('search')).stdout;
  await bbx('midia edit - --add-tag velha --yes', { stdin: all });
  await bbx('catalog update');

  const { stdout: stdin } = await bbx('withdraw zefa --yes');
  for (const result of ['deleted', 'absent']) {
    const { code, rows } = await bbx('withdraw - --delete --no-keep --yes', { stdin });
    expect({ code, results: rows.map((row) => row[1]) }).toEqual({
      code: 0,
      results: [result, result],
    });
  }
  expect(allStoredBy(bbx).match(/.{0,200}zefa.{0,40}/gi)).toBeNull();
  expect((await bbx('imports list --json')).json.items).toHaveLength(1);
  expect((await bbx('undo --yes')).code).toBe(0);
  expect(mucua.db.all('acervo')).toMatchObject([{ title: 'Roda', tags: [] }]);

  await bbx(['upload', scratchFolder({ 'outra.txt': 'a voz' }), '--yes']);
  expect(mucua.db.all('acervo')).toHaveLength(2);
  expect(publicTitles(mucua)).toEqual(['Roda']);
});

test('a plain undo does not reach back to a withdrawal', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Zefa', { files: { 'a.txt': 'canto' } });
  const other = mucua.addMidia('Roda', { files: { 'b.txt': 'roda' } });
  const bbx = newUser({ mucua, as: 'ana' });
  const { history } = (await bbx('withdraw zefa --yes --json')).json;
  await bbx(`midia edit ${other.smid} --author Rosa`);
  expect((await bbx('undo --yes')).code).toBe(0);

  expect((await bbx('undo --yes --json')).error.kind).toBe('undo_would_publish');
  expect(publicTitles(mucua)).toEqual(['Roda']);
  await bbx(`undo ${history} --yes`);
  expect(publicTitles(mucua)).toHaveLength(2);
});
