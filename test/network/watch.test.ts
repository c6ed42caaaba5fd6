import { expect, test } from 'vitest';
import { advised } from '../support/advice.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { startNetwork } from '../support/network.js';

const SYNC = 'sync --all --all-profiles';
const NIGHT = 'status --all-profiles --quiet';

/** Notes uploaded to porto and synced to quintal, which has a backup. */
async function linked(count = 3) {
  const files = Object.fromEntries(Array.from({ length: count }, (_, at) => [`m/n${at}.txt`, `${at}`]));
  const network = await startNetwork(undefined, { files: { ...files, 'novo.txt': 'n', 'mais.txt': 'm' } });
  const { bbx, link, quintal, porto } = network;
  await link('quintal', 'porto', '--all --yes');
  await bbx('upload m --yes --profile porto');
  await bbx(SYNC);
  const q = (line, options?) => bbx(`${line} --profile quintal`, options);
  const p = (line, options?) => bbx(`${line} --profile porto`, options);
  await q('pedidos add --all --yes');
  await q('sync --all --pedidos');
  await q('backup create bag');
  const smids = quintal.db.all('acervo').map(({ smid }) => smid);
  const colleague = newUser({ mucua: porto, as: 'ana', files: { 'dela.txt': 'd' } });
  return { ...network, q, p, smids, colleague };
}

test('the night’s status tells of items made public until its command has hidden them', async () => {
  const { bbx, q, p, smids, colleague, quintal } = await linked();
  expect((await p(`midia edit ${smids[0]} ${smids[1]} --private --yes`)).code).toBe(0);
  expect(quintal.db.get('acervo', smids[0]).is_public).toBe(false);
  await q('backup create bag');
  expect((await bbx(NIGHT)).stderr).toBe('');

  await colleague(`midia edit ${smids[0]} ${smids[1]} --public --yes`);
  await bbx(SYNC);
  await q('backup create bag');
  const night = await bbx(NIGHT);
  expect(night.stderr).toContain('made 2 private items public');
  await bbx(advised(night, 'midia edit'));
  expect(quintal.db.get('acervo', smids[1]).is_public).toBe(false);
  expect((await q('status --quiet')).stderr).toBe('');
});

test('changes leaves out what another profile did, and its undo commands work', async () => {
  const { bbx, q, p, smids, colleague, quintal } = await linked();
  await p('upload novo.txt --yes');
  await p(`midia edit ${smids[0]} --private --add-tag nossa --title Nossa`);
  await p(`midia attach ${smids[1]} mais.txt`);
  await p(`midia caption ${smids[1]} mais.txt Legenda`);
  await p(`midia delete ${smids[2]} --yes`);
  await colleague(`midia edit ${smids[0]} --title Lixo`);
  await bbx(SYNC);
  const changes = await q('changes');
  expect(changes.rows.map((row) => [row[1], row[4], row[5]])).toEqual([['edited', 'Lixo', 'title']]);
  await bbx(/nothing: bbx (.*)/.exec(changes.stderr)[1]);
  expect(quintal.db.get('acervo', smids[0])).toMatchObject({
    title: 'Nossa',
    is_public: false,
  });
});

test('many overwritten items are a mass change, which the pipe that changes prints puts right', async () => {
  const { bbx, q, p, smids, colleague, quintal } = await linked(12);
  const titles = () =>
    quintal.db
      .all('acervo')
      .map(({ title }) => title)
      .sort();
  const before = titles();
  await colleague(`midia edit ${smids.slice(2).join(' ')} --title Lixo --yes`);
  await colleague(`midia delete ${smids[1]} --yes`);
  await colleague('upload dela.txt --yes');
  await p(`midia edit ${smids[0]} --private`);
  await bbx(SYNC);
  await q('backup create bag');
  expect((await bbx(NIGHT)).stderr).toContain('Deleted: 1. Emptied: 0. Overwritten: 10.');

  const [, list, restore] = /: bbx (.*) \| bbx (.*)/.exec((await q('changes')).stderr);
  expect((await bbx(restore, { stdin: (await bbx(list)).raw })).code).toBe(0);
  expect(titles()).toEqual(['dela', ...before]);
  expect(quintal.db.get('acervo', smids[0]).is_public).toBe(false);
  await bbx(SYNC);
  expect((await bbx(NIGHT)).stderr).toBe('');
});

test('status fails and names the restore from the refused backup until the restore', async () => {
  const mucua = await startMucua();
  const items = Array.from({ length: 12 }, (_, at) =>
    mucua.addMidia(`Roda ${at}`, { files: { 'a.jpg': `${at}` } }),
  );
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  for (const { smid } of items) mucua.db.remove('acervo', smid);
  await bbx('backup create bag');
  const status = await bbx('status --quiet');
  expect(status.code).toBe(1);
  await bbx([...advised(status, 'backup restore'), '--yes']);
  expect(await bbx('status --quiet')).toMatchObject({ code: 0, stderr: '' });
});

test('a failed sync names the neighbour that has lost the key', async () => {
  const { q, porto } = await linked(1);
  for (const { smid } of porto.db.all('keys')) porto.db.remove('keys', smid);
  expect((await q('sync --json')).error).toMatchObject({
    kind: 'neighbour_lacks_key',
    next: expect.stringContaining('bbx --profile porto status'),
  });
});

test('a count of single copies has its age', async () => {
  const { p } = await linked(1);
  await p('upload novo.txt --yes');
  await p('copies');
  expect((await p('status')).stderr).toMatch(/no second copy at the last count, \w/);
});
