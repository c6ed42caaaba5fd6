import { Writable } from 'node:stream';
import { parse } from 'csv-parse/sync';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const titles = ({ json }) => json.items.map(({ title }) => title);
const numbered = (from, to) => Array.from({ length: to - from }, (_, index) => `Foto ${from + index}`);

async function archiveOf(names, behaviour) {
  const mucua = await startMucua(behaviour);
  return { mucua, items: names.map((title) => mucua.addMidia(title)), bbx: newUser({ mucua }) };
}

describe('search', () => {
  test('gives a table, tab-separated lines or one document, newest first', async () => {
    const { items, bbx } = await archiveOf(['Velha', 'Nova']);
    const { ref, smid, slug, created } = items[1];
    expect((await bbx('search')).rows[0]).toEqual([ref, 'imagem', 'Nova', created, '', 'local']);
    expect((await bbx('search --json')).json).toMatchObject({
      items: [{ ref, smid, slug, title: 'Nova', type: 'imagem', tags: [], created }, { title: 'Velha' }],
      item_count: 2,
      page_count: 1,
      source: 'live',
    });
    expect(await bbx('search', { terminal: true })).toMatchObject({
      stdout: expect.stringMatching(/Title.*Nova.*Velha/s),
      stderr: '2 items, page 1 of 1.\n',
    });
    expect(await bbx('search nada')).toMatchObject({
      code: 0,
      raw: '',
      stderr: 'Nothing found in the archive.\n',
    });
  });

  test.each(['a&b', '100%', 'música', 'c++', '#1?', '-22.9,-47.0'])('passes %s as typed', async (word) => {
    const { mucua, bbx } = await archiveOf([word, 'outra']);
    expect(titles(await bbx(['search', '--json', '--', word.normalize('NFD')]))).toEqual([word]);
    await bbx(['search', '--creator', word]);
    expect(mucua.requests.at(-1).query.creator).toBe(word);
  });

  test('keeps a wild title harmless and aligned, and whole in JSON', async () => {
    const title = `\x1b[2J\x07a\tb\n🥁 ${'长'.repeat(500)}`;
    const { bbx } = await archiveOf([title]);
    const shown = await bbx('search', { terminal: true, env: { NO_COLOR: '1' } });
    expect(shown.raw).not.toMatch(/[^\P{Cc}\n]/u);
    expect(Math.max(...shown.raw.split('\n').map((line) => stringWidth(line)))).toBeLessThanOrEqual(80);
    expect((await bbx('search')).rows.map((row) => row.length)).toEqual([6]);
    expect(titles(await bbx('search --json'))).toEqual([title]);
  });

  test('never shows what contradicts a filter that the mucua ignored', async () => {
    const { mucua, bbx } = await archiveOf(['Foto'], { ignores: ['types'] });
    mucua.addMidia('Canto', { type: 'audio' });
    const result = await bbx('search --type Áudio --json');
    expect([titles(result), result.stderr]).toEqual([['Canto'], expect.stringContaining('ignored a filter')]);
  });

  test('filters by a place given by name', async () => {
    const { mucua, bbx } = await archiveOf(['Aqui']);
    mucua.addMidia('Lá', { mucua_smid: mucua.db.all('mucuas')[1].smid });
    expect(titles(await bbx(['search', '--json', '--mucua', 'porto imaginario']))).toEqual(['Lá']);
    expect(await bbx('search --galaxia nenhuma --json')).toMatchObject({
      code: 5,
      error: { kind: 'unknown_galaxia' },
    });
  });

  test('--csv gives a sheet with one header, and says when it holds only a page', async () => {
    const { mucua, items, bbx } = await archiveOf(['=1+1', 'a;b "c"', 'Canção'], { pageCap: 2 });
    const rows = parse((await bbx('search --all --csv --order asc')).raw, { bom: true, columns: true });
    expect(rows.map(({ title }) => title)).toEqual(["'=1+1", 'a;b "c"', 'Canção']);
    expect(rows[2]).toMatchObject({
      ref: items[2].ref,
      link: expect.stringContaining(`${mucua.url}/en-US/midia/viveiro`),
    });
    expect((await bbx('search --csv --per-page 2')).stderr).toContain('--all');
    expect(parse((await bbx('search nada --all --csv')).raw, { bom: true })).toHaveLength(1);
  });
});

describe('paging', () => {
  test.each([1000, 7, 5, 3])('is as asked when the mucua caps pages at %i', async (pageCap) => {
    const { bbx } = await archiveOf(numbered(0, 23), { pageCap });
    for (const page of [1, 2, 3, 4]) {
      const result = await bbx(`search --json --order asc --per-page 10 --page ${page}`);
      expect(titles(result)).toEqual(numbered(0, 23).slice(page * 10 - 10, page * 10));
      expect(result.json).toMatchObject({ item_count: 23, page_count: 3 });
    }
  });

  test.each([
    ['comes', ({ mucua }) => mucua.addMidia('Nova')],
    ['goes', ({ mucua, items }) => mucua.db.remove('acervo', items.at(-1).smid)],
  ])('repeats and misses nothing when an item %s between pages', async (_, change) => {
    const archive = await archiveOf(numbered(0, 9), { pageCap: 3 });
    archive.mucua.faults.set({ match: /find/, skip: 1, do: () => void change(archive) });
    const result = await archive.bbx('search --all --json');
    expect(
      titles(result)
        .filter((title) => title !== 'Nova')
        .sort(),
    ).toEqual(numbered(0, 9));
    expect(result.stderr).toBe('');
  });

  test('fails on a mucua that serves the same page for ever', async () => {
    const { bbx } = await archiveOf(numbered(0, 5), { pageCap: 2, ignores: ['pag_atual'] });
    expect((await bbx('search --all --json')).error.kind).toBe('listing_broken');
  });

  test('stops, silently, when the reader has gone', async () => {
    const { mucua, bbx } = await archiveOf(numbered(0, 9), { pageCap: 3 });
    const stdout = new Writable({
      write: (_chunk, _encoding, done) => done(Object.assign(new Error(), { code: 'EPIPE' })),
    });
    expect(await bbx('search --all', { stdout: stdout.on('error', () => {}) })).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect(mucua.lines()).toHaveLength(1);
  });
});

test('tags come most used first', async () => {
  const { mucua, bbx } = await archiveOf([]);
  for (const tags of [['roda', 'jongo'], ['jongo']]) mucua.addMidia('Foto', { tags });
  expect((await bbx('tags')).rows).toEqual([
    ['jongo', '2'],
    ['roda', '1'],
  ]);
  expect((await bbx('tags --limit 1 --json')).json).toEqual({ items: [{ tag: 'jongo', count: 2 }] });
  expect((await bbx('tags --blog')).stderr).toContain('no tags');
});
