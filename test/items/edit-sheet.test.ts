import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const EDIT = 'midia edit --sheet s.csv';

async function archive(behaviour, files) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana', files });
  const path = join(bbx.cwd, 's.csv');
  return {
    mucua,
    bbx,
    save: (...lines) => writeFileSync(path, lines.join('\n')),
    correct: (from, to) => writeFileSync(path, readFileSync(path, 'utf8').replace(from, to)),
    stored: ({ smid }) => mucua.db.all('acervo').find((item) => item.smid === smid),
    puts: () => mucua.lines(/^PUT/),
  };
}

test('an untouched export changes nothing, whatever the mucua holds', async () => {
  const { mucua, bbx, save, puts } = await archive();
  mucua.addMidia('=SUM(1;2)', {
    description: ' a\r\nb\x1b[31m ',
    tags: ['a|b', '#c'],
    date: '31/02/2020',
    location: '-22,9',
  });
  mucua.addMidia('Canção'.normalize('NFD'), { date: '03/04/2019', author: '-', contributor: ['Silva, Ana'] });
  mucua.addMidia('#REF!', { date: '2019-04-03T10:00:00', location: '-22.9, -47.0', is_public: false });
  save((await bbx('search --all --csv')).raw);
  const run = await bbx(EDIT);
  expect([run.code, run.stdout, run.stderr, puts()]).toEqual([
    0,
    '',
    '3 items already match the sheet.\n',
    [],
  ]);
});

test('she sees the differences, agrees, and only that row is sent', async () => {
  const { mucua, bbx, save, stored, puts } = await archive();
  const roda = mucua.addMidia('Roda', { author: 'Rosa', rights: 'CC BY', tags: ['jongo'], is_public: false });
  const toque = mucua.addMidia('Toque');
  save('ref;título;autor;direitos', `${roda.ref};Roda de jongo;;-`, `${toque.smid};Toque;;`);

  expect((await bbx(`${EDIT} --dry-run`)).rows).toEqual([
    ['2', roda.ref, 'title', 'Roda', 'Roda de jongo'],
    ['2', roda.ref, 'rights', 'CC BY', ''],
  ]);
  expect((await bbx(`${EDIT} --json`)).error.kind).toBe('needs_flag');
  expect((await bbx(EDIT, { terminal: true, answers: ['n'] })).code).toBe(2);
  expect(puts()).toEqual([]);

  const run = await bbx(EDIT, { terminal: true, answers: ['y'] });
  expect(run.stdout).toContain('Row 2: Roda\n  Title\n    - Roda\n    + Roda de jongo\n');
  expect(run.stderr).toContain('One empty cell keeps its present value.');
  expect(run.stderr).toMatch(/░ 0\/1(?! ·)/);
  expect(stored(roda)).toMatchObject({
    title: 'Roda de jongo',
    author: 'Rosa',
    tags: ['jongo'],
    is_public: false,
  });
  expect(stored(roda).rights).toBeFalsy();
  expect([run.code, puts().length]).toEqual([0, 1]);
});

test('what someone changes after the comparison is kept, and a lost reply is not sent again', async () => {
  const { mucua, bbx, save, stored, puts } = await archive();
  const roda = mucua.addMidia('Roda');
  save('ref,title', `${roda.ref},Jongo`);
  mucua.faults.set(
    {
      match: /^GET .*midia/,
      skip: 1,
      do: () => void mucua.db.put('acervo', { ...stored(roda), author: 'Bento' }),
    },
    { match: /^PUT/, do: 'lose-reply' },
  );
  expect((await bbx(`${EDIT} --yes --json`)).json.results).toMatchObject([
    { result: 'updated', smid: roda.smid },
  ]);
  expect(stored(roda)).toMatchObject({ title: 'Jongo', author: 'Bento' });
  expect(puts()).toHaveLength(1);
});

test('each faulty row fails alone', async () => {
  const { mucua, bbx, save } = await archive({ ignores: ['mocambo'] });
  const [a, b, c, d, e] = [...'abcde'].map((title) => mucua.addMidia(title).ref);
  save(
    'ref,title,date,mocambo',
    `${a},A,31/02/2020,`,
    'gone,X,,',
    `${b},B,,`,
    `${c},C,,`,
    `${d},d,,Ipê`,
    `${e},E,,`,
    `${e},e,,`,
  );
  mucua.faults.set({ match: /^PUT/, do: 500 });
  const run = await bbx(`${EDIT} --yes --json`);
  expect(run.code).toBe(3);
  expect(run.json.results.map(({ row, reason, result }) => [row, reason ?? result])).toEqual([
    [2, expect.stringContaining('not a valid date')],
    [3, expect.stringContaining('gone')],
    [4, expect.stringContaining('500')],
    [5, 'updated'],
    [6, 'The mucua did not store: Mocambo.'],
    [7, expect.stringContaining('Rows 7, 8 name the same item')],
  ]);
});

test('with no usable row it exits 2 and says why', async () => {
  const { bbx, save } = await archive();
  save('smid,title', 'gone,X');
  expect(await bbx(EDIT)).toMatchObject({ code: 2, stderr: expect.stringMatching(/Row 2.*gone[^]*No row/) });
});

test('a long sheet is compared through the listing', async () => {
  const { mucua, bbx, save } = await archive();
  save('smid,title', ...Array.from({ length: 30 }, (_, n) => `${mucua.addMidia(`t${n}`).smid},t${n}`));
  expect((await bbx(EDIT)).stderr).toBe('30 items already match the sheet.\n');
  expect(mucua.lines(/acervo/)).toHaveLength(1);
});

test('a report with one title corrected changes nothing else, not even where a file was skipped', async () => {
  const files = { 'f/roda.txt': 'one', 'f/z-copia.txt': 'one', 'f/velha.txt': 'old', 'f/vazio.txt': '' };
  const { mucua, bbx, correct, stored, puts } = await archive({}, files);
  const old = mucua.addMidia('História antiga', {
    type: 'arquivo',
    is_public: false,
    author: 'Rosa',
    files: { 'velha.txt': 'old' },
  });
  const before = structuredClone(stored(old));
  expect((await bbx('upload f --author Zé --report s.csv --yes')).code).toBe(0);
  correct(/(roda\.txt,)roda/i, '$1Roda de jongo');
  const run = await bbx(`${EDIT} --yes`);
  expect(run.rows.map((row) => [row[2], row[4]])).toEqual([['title', 'Roda de jongo']]);
  expect([run.code, puts().length, stored(old)]).toEqual([0, 1, before]);
});
