import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { lookUpMany } from '../../src/features/search/look-up.js';
import { select } from '../../src/features/search/select.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';
import { startMucua } from '../support/mucua.js';

const titles = ({ json }) => json.items.map(({ title }) => title);

async function archive(behaviour) {
  const mucua = await startMucua(behaviour);
  const items = [
    mucua.addMidia('Jongo', { author: 'Dona Conceição', tags: ['roda'], files: { 'a.jpg': 'a' } }),
    mucua.addMidia('Segredo', { is_public: false, author: ' ', files: { 'b.jpg': 'b' } }),
    mucua.addMidia('Longe', {
      is_local: false,
      status: 'draft',
      type: 'audio',
      created: '2025-06-01T12:00:00',
    }),
  ];
  return { mucua, items, bbx: newUser({ mucua, as: 'ana' }) };
}

describe('filters', () => {
  test.each([
    ['--author conceicao', ['Jongo']],
    ['--missing author', ['Longe', 'Segredo']],
    ['--missing author --missing files', ['Longe']],
    ['--visibility private', ['Segredo']],
    ['--status draft', ['Longe']],
    ['--copy local --type image', ['Segredo', 'Jongo']],
    ['--since 2025-03 --all', ['Longe']],
  ])('%s', async (flags, expected) => {
    const result = await (await archive()).bbx(`search --json ${flags}`);
    expect([titles(result), result.json.source]).toEqual([expected, 'live']);
  });

  test.each(['', '--all'])('never take a stale record for public %s', async (flag) => {
    const { mucua, items, bbx } = await archive();
    for (let index = 0; index < 9; index++) mucua.addMidia('Outra', { is_public: false });
    await bbx('catalog update');
    mucua.db.put('acervo', { ...mucua.db.get('acervo', items[0].smid), is_public: false });
    expect(titles(await bbx(`search --json --visibility public ${flag}`))).toEqual(['Longe']);
  });

  test('that rest on visibility do not turn to the copy in an outage', async () => {
    const { mucua, bbx } = await archive();
    await bbx('catalog update');
    mucua.faults.set({ match: /find/, do: 502, times: Infinity });
    for (const line of ['search --all --visibility public', 'download --all --site -o out'])
      expect(await bbx(`${line} --wait 0`)).toMatchObject({ code: 6, stdout: '' });
    expect((await bbx('search --all --visibility public --offline')).rows).toHaveLength(2);
  });

  test('work when the cache cannot be written, which only catalog update minds', async () => {
    const { bbx } = await archive();
    await bbx('catalog update');
    const [catalog] = readdirSync(bbx.home, { recursive: true }).filter(
      (path) => path.endsWith('/catalog') && !path.includes('locks'),
    );
    await bbx('catalog clear');
    writeFileSync(join(bbx.home, catalog), 'in the way');
    expect(titles(await bbx('search --json --status draft'))).toEqual(['Longe']);
    expect(await bbx('catalog update')).toMatchObject({ code: 1, stderr: expect.stringContaining(catalog) });
  });
});

describe('lists', () => {
  test('mark private items, and say when a pipe gets only a part', async () => {
    const { bbx } = await archive();
    expect((await bbx('search', { terminal: true })).stdout).toContain('(private) Segredo');
    const { rows, stderr } = await bbx('search --per-page 2 --quiet');
    expect([rows.length, stderr]).toEqual([2, expect.stringContaining('--all')]);
    expect((await bbx('search')).stderr).toBe('');
  });

  test('clean a sheet for a terminal, and keep it whole for a file', async () => {
    const { mucua, bbx } = await archive();
    mucua.addMidia('a\u202eb');
    expect((await bbx('search --csv', { terminal: true })).raw).not.toContain('\u202e');
    expect((await bbx('search --csv')).stdout).toContain('a\u202eb');
  });
});

describe('refs', () => {
  test('come from a pipe, once each, and filters only narrow them', async () => {
    const { items, bbx } = await archive();
    const stdin = `${(await bbx('search --copy local')).stdout}\r\n${items[0].ref}\n`;
    const refsFor = async (flags) =>
      (await bbx(`download - -o out ${flags}`, { stdin })).rows.map((row) => row[2]);
    expect(await refsFor('')).toEqual([items[1].ref, items[0].ref]);
    expect(await refsFor('--tag roda')).toEqual([items[0].ref]);
    expect(await refsFor('--type audio')).toEqual([]);
  });

  test('that are none mean nothing', async () => {
    const { bbx } = await archive();
    expect(await bbx('download - -o out --type imagem', { stdin: '\n' })).toMatchObject({
      code: 0,
      stdout: '',
    });
    expect((await bbx('download - -o out --all', { stdin: '' })).code).toBe(2);
    expect(existsSync(join(bbx.cwd, 'out'))).toBe(false);
  });

  test('by the hundred are found in the listing, in the order asked', async () => {
    const { mucua, bbx } = await archive();
    let refs;
    mucua.db.together(() => (refs = Array.from({ length: 250 }, () => mucua.addMidia('Foto').ref)));
    const connection = await connectionOf(bbx);
    const gone = refs[0].replace(/[^/]+$/, 'gone');
    const { items, missing } = await select(connection, { refs: [...refs, gone] });
    expect([[...items].map(({ ref }) => ref), missing.map(({ ref }) => ref)]).toEqual([refs, [gone]]);
    expect(mucua.lines().length).toBeLessThan(12);
    expect([...items]).toEqual((await lookUpMany(connection, refs)).items);
  });
});
