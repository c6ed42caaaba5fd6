import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { itemsOn, LISTING, resultsOf, SEND, textsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const FILES = { 'caixa/a.jpg': 'aaa', 'caixa/b.jpg': 'bb' };

async function ana(behaviour = {}, files = FILES) {
  const mucua = await startMucua(behaviour);
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

test.each(['md5', 'opaque'])(
  '--no-resend leaves out what was deleted, even with no cache (%s)',
  async (hash) => {
    const { mucua, bbx } = await ana({ hash });
    await bbx('upload caixa');
    mucua.db.remove('acervo', itemsOn(mucua)[0].smid);
    rmSync(join(bbx.home, 'cache'), { recursive: true });
    const { code, rows } = await bbx('upload caixa --no-resend');
    expect([code, rows[0][1], rows[0][4], textsOn(mucua)]).toEqual([
      0,
      'ignored',
      expect.stringContaining('deleted since'),
      ['bb'],
    ]);

    expect(resultsOf(await bbx('upload caixa --resend --json'))['caixa/a.jpg']).toBe('uploaded');
    expect(resultsOf(await bbx('upload caixa --no-resend --json'))['caixa/a.jpg']).toBe('skipped');
    await bbx('imports undo --yes');
    expect(resultsOf(await bbx('upload caixa --no-resend --json'))['caixa/a.jpg']).toBe('ignored');
  },
);

test('--no-resend still sends a file that the mucua never kept', async () => {
  const { mucua, bbx } = await ana();
  mucua.faults.set({
    match: SEND,
    skip: 1,
    do: () => void mucua.db.remove('acervo', itemsOn(mucua)[0].smid),
  });
  expect((await bbx('upload caixa --no-resend')).code).toBe(0);
  expect(textsOn(mucua)).toEqual(['aaa', 'bb']);
});

test('without it, a deleted file fails until somebody says --resend, and a terminal asks', async () => {
  const { mucua, bbx } = await ana();
  await bbx('upload caixa');
  mucua.db.remove('acervo', itemsOn(mucua)[0].smid);
  await bbx('upload caixa', { terminal: true, answers: ['n'] });
  expect(textsOn(mucua)).toEqual(['bb']);
  expect(await bbx('upload caixa --yes')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/caixa\/a\.jpg.*somebody deleted it/),
  });
  expect(textsOn(mucua)).toEqual(['bb']);
  await bbx('upload caixa --resend');
  expect(textsOn(mucua)).toEqual(['aaa', 'bb']);
  await bbx('imports undo --yes');
  expect(await bbx('upload caixa')).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/caixa\/a\.jpg.*you undid/),
  });
});

test('a long listing is announced, and --quick does without it', async () => {
  const { mucua, bbx } = await ana({}, { ...FILES, 'c.jpg': 'c' });
  mucua.addMidia('a', { files: { 'other name.jpg': 'aaa' } });
  for (let index = 0; index < 2001; index++) mucua.addMidia(`N ${index}`, { files: {} });
  const quick = await bbx('upload caixa --quick');
  expect(quick.rows.map((row) => row[1])).toEqual(['skipped', 'uploaded']);
  expect([mucua.lines(LISTING).length, quick.stderr]).toEqual([3, expect.not.stringContaining('listing')]);

  mucua.db.put('acervo', { ...itemsOn(mucua).find(({ title }) => title === 'b'), title: 'Renamed' });
  expect((await bbx('upload caixa --quick')).rows.map((row) => row[1])).toEqual(['skipped', 'skipped']);
  expect((await bbx('upload c.jpg')).stderr).toMatch(/2,003 items, up to about 2 MB.*--quick/s);
});

test('where a published midia takes no file, it is published after its last one', async () => {
  const { mucua, bbx } = await ana({ quirks: QUIRKS, sealsPublished: true });
  const command = 'upload caixa --group folder --status published';
  mucua.faults.set({ match: SEND, skip: 1, do: 413 });
  expect([(await bbx(command)).code, itemsOn(mucua)[0].status]).toEqual([3, 'draft']);
  expect([(await bbx(command)).code, itemsOn(mucua)[0].status, textsOn(mucua)]).toEqual([
    0,
    'published',
    ['aaa', 'bb'],
  ]);
  await bbx('imports undo --yes');
  expect(itemsOn(mucua)).toEqual([]);
});

test('a report in another folder finds a file with a Latin-1 name', async () => {
  const { mucua, bbx } = await ana({}, { 'd/a.jpg': 'a' });
  writeFileSync(Buffer.concat([Buffer.from(bbx.cwd), Buffer.from('/d/canção.jpg', 'latin1')]), 'old');
  mkdirSync(join(bbx.cwd, 'reports'));
  await bbx('upload d --dry-run --report reports/r.csv');
  expect((await bbx('upload --sheet reports/r.csv')).code).toBe(0);
  expect(textsOn(mucua)).toEqual(['a', 'old']);
});

test.each([
  ['its folder', { 'c/privado/x.jpg': 'same' }],
  ['a sidecar', { 'c/outra/x.jpg': 'same', 'c/outra/.picasa.ini': '[x.jpg]\nhidden=yes\n' }],
])('a copy that %s hides makes the file private, or is named if it is already public', async (_, hidden) => {
  const files = { 'c/festa/x.jpg': 'same', 'c/festa/y.jpg': 'sane', ...hidden };
  const { mucua, bbx } = await ana({}, files);
  expect((await bbx('upload c --folder-tags')).code).toBe(0);
  expect(itemsOn(mucua).map(({ title, is_public }) => `${title} ${is_public}`)).toEqual([
    'x false',
    'y true',
  ]);

  const { smid } = mucua.db.put('acervo', { ...itemsOn(mucua)[0], is_public: true });
  expect((await bbx('upload c --folder-tags')).stderr).toMatch(new RegExp(`warning: .*public.*${smid}`, 's'));
});

test.each(['md5', 'opaque'])(
  'verify and undo follow an item that an undo brought back (%s)',
  async (hash) => {
    const { mucua, bbx } = await ana({ hash });
    const [[, , smid]] = (await bbx('upload caixa')).rows;
    await bbx(`midia delete ${smid} --yes`);
    await bbx('undo --yes');
    expect([textsOn(mucua), (await bbx('imports verify')).code]).toEqual([['aaa', 'bb'], 0]);
    await bbx('undo --yes');
    expect(itemsOn(mucua)).toEqual([]);
  },
);
