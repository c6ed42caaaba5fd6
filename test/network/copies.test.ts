import { describe, expect, test } from 'vitest';
import { forEveryFile } from '../../src/domain/copies.js';
import { startAdmin } from '../support/admin.js';

/** Files stored here alone, here and in Porto, in Porto alone, and in Serra alone; and a text. */
async function startArchive(behaviour) {
  const admin = await startAdmin(behaviour);
  const { mucua, addDistant } = admin;
  const [, porto, serra] = mucua.db.all('mucuas').map(({ smid }) => smid);
  const items = {
    here: addDistant('Só aqui', { is_local: true }),
    twice: addDistant('Duas', { is_local: true, mucua_smid: porto }),
    away: addDistant('Longe'),
    serra: addDistant('Serra', { mucua_smid: serra }),
    text: mucua.addArtigo('Texto', { files: { 'texto.md': '# Texto' } }),
  };
  const titles = async (line) => (await admin.bbx(line)).rows.map((row) => row[1]).sort();
  return { ...admin, items, titles };
}

describe('copies', () => {
  test('counts each file, sums up on a terminal, and is remembered only when it covers everything', async () => {
    const { bbx, items, titles } = await startArchive();
    expect((await bbx(`copies ${items.twice.ref} --json`)).json.items).toMatchObject([
      {
        ref: items.twice.ref,
        title: 'Duas',
        file: 'a.jpg',
        copies: 2,
        here: true,
        holders: ['Quintal de Treino', 'Porto Imaginário'],
      },
    ]);
    expect(await titles('copies --blog')).toEqual(['Texto']);
    expect((await bbx('status --json')).json.single_copies).toBeNull();

    expect(await titles('copies --only-here')).toEqual(['Só aqui', 'Texto']);
    expect(await titles('copies --fewer-than 2')).toEqual(['Longe', 'Serra', 'Só aqui', 'Texto']);
    expect((await bbx('copies', { terminal: true })).stderr).toMatch(
      /5 files counted:\n +4 +with a single copy\n +2 +on Quintal de Treino \(here\)\n[^]* 1 +with two copies/,
    );
    expect((await bbx('status --json')).json).toMatchObject({ single_copies: 4, census: { files: 5 } });
  });

  test('does not count an untrusted copy, and gives no number for a text in git', async () => {
    const { bbx, titles } = await startArchive({ quirks: ['annex'] });
    const { items, summary } = (await bbx('copies --json')).json;
    expect(items.find(({ title }) => title === 'Serra')).toMatchObject({
      copies: 0,
      untrusted: ['Serra do Faz de Conta'],
    });
    expect(items.at(-1)).toMatchObject({ title: 'Texto', copies: null, kept: 'git', here: true });
    expect(summary).toMatchObject({ none: 1, one: 2, two: 1, in_git: 1, unknown: 0 });
    expect(await titles('copies --fewer-than 2')).not.toContain('Texto');
  });

  test('never shows what it could not count as zero or as safe', async () => {
    const { bbx, mucua, items } = await startArchive();
    mucua.faults.set({
      match: new RegExp(`${items.twice.smid}/whereis`),
      do: () => Response.json(7),
      times: 9,
    });
    for (const flag of ['--only-here', '--fewer-than 1']) {
      const run = await bbx(`copies ${flag}`);
      expect([run.code, run.rows.find((row) => row[1] === 'Duas')[3]]).toEqual([3, 'unknown']);
    }
    expect((await bbx('status --format nagios')).stdout).toContain('1 file could not be counted');
  });

  test('pairs a mucua’s own file names in order, and leaves out its thumbnail', () => {
    const listed = (file) => ({ file, copies: [], untrusted: [], kept: 'annex' });
    const content = ['a.jpg', 'b.jpg'].map((name) => ({ name, hash_sum: name }));
    const kept = (...names) =>
      forEveryFile(content, names.map(listed)).map(({ file, kept: how }) => `${file} ${how}`);
    expect(kept('x', '_thumb.jpg', 'y')).toEqual(['x annex', 'y annex']);
    expect(kept('b.jpg')).toEqual(['a.jpg unknown', 'b.jpg annex']);
  });
});

describe('pedidos add', () => {
  test('--fewer-than asks for the rare files that are not here, and --dry-run only says so', async () => {
    const { bbx, mucua, items } = await startArchive();
    expect((await bbx('pedidos add --fewer-than 1')).rows).toEqual([]);
    expect((await bbx('pedidos add --fewer-than 2 --dry-run')).rows.map((row) => row[1])).toEqual([
      'planned',
      'planned',
    ]);
    expect(mucua.db.all('pedidos')).toEqual([]);
    await bbx('pedidos add --fewer-than 2');
    expect(
      mucua.db
        .all('pedidos')
        .map(({ saber_smid }) => saber_smid)
        .sort(),
    ).toEqual([items.away.smid, items.serra.smid].sort());
    expect((await bbx('history --json')).json.items).toMatchObject([
      { command: 'pedidos add', result: 'done' },
    ]);
  });

  test('reads refs from a pipe, and an empty pipe or a bare place is never everything', async () => {
    const { bbx, mucua, items } = await startArchive();
    expect((await bbx('pedidos add - --fewer-than 2')).code).toBe(0);
    expect((await bbx('pedidos add --galaxia viveiro')).code).toBe(2);
    expect(mucua.db.all('pedidos')).toEqual([]);
    const run = await bbx('pedidos add -', { stdin: `${items.away.ref}\ta\n${items.away.ref}\tb\nnenhum\n` });
    expect([run.code, mucua.db.all('pedidos').length]).toEqual([3, 1]);
    expect(run.stderr).toContain('bbx sync --all');
  });
});

test('a galaxia whose pedidos fail does not stop the others', async () => {
  const { bbx, mucua, addDistant } = await startAdmin();
  addDistant('Um');
  addDistant('Dois', { galaxia_smid: mucua.db.all('galaxias')[1].smid });
  await bbx('pedidos add --all');
  mucua.faults.set({ match: /process/, do: 500 });
  const run = await bbx('pedidos process --json');
  expect([run.code, run.json]).toMatchObject([
    3,
    { processed: 1, pending: 1, failed: [{ galaxia: 'Viveiro' }] },
  ]);
  expect((await bbx('history --failed --json')).json.items).toMatchObject([
    { command: 'pedidos process', result: 'partial' },
  ]);
});
