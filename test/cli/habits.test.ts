import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { startAdmin } from '../support/admin.js';
import { itemsOn, resultsOf, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';

function picture(shade) {
  const png = new PNG({ width: 4, height: 4 });
  png.data.fill(shade);
  return PNG.sync.write(png);
}

const FILES = { 'caixa/roda.png': picture(200), 'caixa/roda_thumb.jpg': 'mine', 'caixa/toque.txt': 'toque' };
const namesOf = ({ content }) => content.map(({ path }) => path);

/** Every habit at once. `ok` runs a command that must succeed. */
async function start(behaviour = {}) {
  const { bbx, mucua, addDistant } = await startAdmin({ quirks: QUIRKS, ...behaviour }, { files: FILES });
  async function ok(command, options) {
    const run = await bbx(command, options);
    expect([command, run.code, run.code ? run.stderr : '']).toEqual([command, 0, '']);
    return run;
  }
  const holding = (name) => itemsOn(mucua).find((item) => namesOf(item).includes(name));
  return { bbx, mucua, addDistant, ok, holding };
}

test('someone signs up, logs in and edits the profile', async () => {
  const { mucua } = await start();
  const bbx = newUser({ mucua });
  const stdin = 'uma senha longa\n';
  expect((await bbx('mocambolas create dandara --password-stdin', { stdin })).code).toBe(0);
  expect((await bbx('mocambolas create dandara --password-stdin --json', { stdin })).error.kind).toBe(
    'username_taken',
  );
  expect((await bbx('login --username dandara --password-stdin', { stdin })).code).toBe(0);
  expect((await bbx('mocambolas edit --name Dandara')).code).toBe(0);
  expect((await bbx('mocambolas show ninguem --json')).error.kind).toBe('unknown_mocambola');
});

test('an item is found by a word, or by its smid wherever it lives', async () => {
  const { bbx, mucua, ok } = await start();
  const far = {
    galaxia_smid: mucua.db.all('galaxias').at(-1).smid,
    mucua_smid: mucua.db.all('mucuas').at(-1).smid,
  };
  const [{ smid }, other] = [mucua.addMidia('Jongo', far), mucua.addMidia('Outra', far)];
  expect((await ok(`midia show ${smid} --json`)).json.title).toBe('Jongo');
  expect(mucua.lines(/find/)).toEqual([]);
  expect((await bbx('midia show nenhum --json')).error.kind).toBe('not_found');
  // A sibling's error does not beat a hit.
  mucua.faults.set({ match: new RegExp(`/${mucua.home.mucua_smid}/acervo/midia/`), do: 400, times: 9 });
  expect((await ok(`midia show ${other.smid} --json`)).json.title).toBe('Outra');
  expect((await ok('search Jongo --json')).json.items).toMatchObject([{ smid }]);
});

test('files are sent, looked at, edited, published, fetched, verified and undone', async () => {
  const { bbx, mucua, ok, holding } = await start();
  await ok('upload caixa --yes');
  const { smid } = holding('roda.png');
  await ok(`midia show ${smid} --picture`);
  expect(namesOf(holding('roda.png'))).toEqual(['roda.png', 'roda_thumb.jpg']);
  expect(Object.values(resultsOf(await ok('upload caixa --yes --json')))).toEqual(Array(3).fill('skipped'));

  const text = holding('toque.txt');
  await ok(`midia edit ${text.smid} --title Toque --status published`);
  expect(holding('toque.txt')).toMatchObject({ title: 'Toque', status: 'published' });
  expect((await bbx(`midia edit ${text.smid} --status draft --public`)).code).toBe(5);

  await ok('download --all -o copia --yes');
  expect(
    readdirSync(join(bbx.cwd, 'copia'))
      .filter((name) => !name.startsWith('.'))
      .sort(),
  ).toEqual(['index.csv', 'roda.png', 'roda_thumb.jpg', 'toque.txt']);
  expect(readFileSync(join(bbx.cwd, 'copia/roda.png'))).toEqual(FILES['caixa/roda.png']);

  const id = (await ok('imports list')).rows.at(-1)[0];
  await ok(`imports verify ${id}`);
  mucua.db.remove('acervo', text.smid);
  const verified = await bbx(`imports verify ${id}`);
  expect(verified.rows.map((row) => row[1]).sort()).toEqual(['missing', 'proven', 'proven']);
  await ok(`imports undo ${id} --yes`);
  expect(itemsOn(mucua)).toEqual([]);
});

test('what is sent as published gets its files first, where a published midia takes none', async () => {
  const { mucua, ok } = await start({ sealsPublished: true });
  await ok('upload caixa --yes --status published');
  expect(itemsOn(mucua).map(({ status, content }) => [status, content.length])).toEqual(
    Array(3).fill(['published', 1]),
  );
});

test('an artigo is written and published', async () => {
  const { mucua, ok } = await start();
  await ok('artigo new --file - --title Relato', { stdin: 'Foi assim.\n' });
  const [{ smid }] = itemsOn(mucua);
  await ok(`artigo edit ${smid} --status published`);
  expect(itemsOn(mucua)).toMatchObject([{ status: 'published' }]);
  expect((await ok(`artigo show ${smid}`)).stdout).toContain('Foi assim.');
  expect((await ok(`artigo whereis ${smid}`)).rows).toEqual([['Relato.md', '', '', 'git']]);
  expect((await ok(`artigo whereis ${smid}`, { terminal: true })).stdout).toContain('kept in git');
});

test('the thumbnail goes with the file that it shows, and with no other', async () => {
  const { mucua, ok } = await start();
  const { smid } = mucua.addMidia('Roda', {
    files: { 'a.jpg': 'a', '_thumb.jpg': 't', 'b.jpg': 'b', 'c.jpg': 'c' },
  });
  await ok(`midia detach ${smid} c.jpg --yes`);
  expect(namesOf(mucua.db.get('acervo', smid))).toEqual(['a.jpg', '_thumb.jpg', 'b.jpg']);
  await ok(`midia detach ${smid} a.jpg --yes`);
  expect(namesOf(mucua.db.get('acervo', smid))).toEqual(['b.jpg']);
});

test.each(['md5', 'opaque'])(
  'only its bytes tell the mucua’s thumbnail from a file of that name (%s)',
  async (hash) => {
    const { bbx, mucua, ok } = await start({ hash });
    const looked = mucua.addMidia('Vista', { files: { 'a.png': picture(1) } });
    const sent = mucua.addMidia('Enviada', { files: { 'b.png': picture(2), 'b_thumb.jpg': 'mine' } });
    await ok(`midia show ${looked.smid} --picture`);
    expect(namesOf(mucua.db.get('acervo', looked.smid))).toEqual(['a.png', 'a_thumb.jpg']);
    await ok('download --all -o copia --yes');
    expect(readdirSync(join(bbx.cwd, 'copia')).filter((name) => /^[ab]/.test(name))).toEqual([
      'a.png',
      'b.png',
      'b_thumb.jpg',
    ]);
    await ok(`midia attach ${looked.smid} caixa/toque.txt`);
    await ok(`midia detach ${looked.smid} a.png --yes`);
    await ok(`midia detach ${sent.smid} b.png --yes`);
    expect(itemsOn(mucua).map(namesOf)).toEqual([['toque.txt'], ['b_thumb.jpg']]);
  },
);

test('an address is no copy, and a track is kept in git', async () => {
  const { mucua, ok, holding } = await start();
  await ok('upload https://example.org/a.mp3 --yes');
  expect((await ok(`midia whereis ${holding('a.mp3').smid}`)).rows).toHaveLength(1);
  const { smid } = mucua.addMidia('Trilha', { files: { 'trilha.gpx': '<gpx/>' } });
  expect((await ok(`midia whereis ${smid}`)).rows).toEqual([['trilha.gpx', '', '', 'git']]);
});

test('a sync brings a record, and a pedido its file', async () => {
  const { mucua, ok } = await start({ seeded: true });
  await ok('rotas add rio ssh://bbx@rio.example/dados');
  const before = new Set(mucua.db.all('acervo').map(({ smid }) => smid));
  await ok('sync');
  const { smid } = mucua.db.all('acervo').find((item) => !before.has(item.smid));
  expect((await ok(`midia whereis ${smid}`)).rows.map((row) => row[3])).toEqual(['remote']);
  await ok(`pedidos add ${smid}`);
  await ok('pedidos process');
  expect((await ok(`download ${smid} -o copia`)).rows[0][0]).toBe('downloaded');
});

test('an untrusted copy is shown as such', async () => {
  const { mucua, addDistant, ok } = await start();
  const { smid, name } = mucua.db.all('mucuas')[2];
  const { ref } = addDistant('Longe', { mucua_smid: smid });
  expect((await ok(`midia whereis ${ref}`)).rows).toEqual([['a.jpg', name, smid, 'untrusted']]);
  expect((await ok(`midia whereis ${ref}`, { terminal: true })).stdout).toContain(`${name} (untrusted)`);
});

test('a file that the mucua lost is called missing', async () => {
  const { bbx, mucua, ok } = await start();
  const { ref } = mucua.addMidia('Roda', { content: [{ path: 'a.jpg', hash_sum: 'lost' }] });
  const { code, stderr } = await bbx(`download ${ref} -o copia`);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/a\.jpg is missing[^]*pedidos add --force/);
  await ok(`pedidos add --force ${ref}`);
  expect(mucua.db.all('pedidos')).toHaveLength(1);
});

test('a write by `bbx api` waits for its turn, and is in the history without its query', async () => {
  const { bbx, mucua, ok } = await start();
  const { smid } = mucua.addMidia('Roda');
  let release;
  mucua.faults.set({ match: /^PUT/, do: 'delay', until: new Promise((resolve) => (release = resolve)) });
  const editing = bbx(`midia edit ${smid} --title Outra`);
  await expect.poll(() => mucua.lines(WRITE)).toHaveLength(1);
  const calling = bbx('api POST /{g}/{m}/rota?segredo=1 -f name=rio -f uri=a@b:c');
  await expect
    .poll(() => readdirSync(bbx.home, { recursive: true }).filter((path) => /write-next\/.*json$/.test(path)))
    .toHaveLength(1);
  expect(mucua.lines(WRITE)).toHaveLength(1);
  release();
  expect([(await editing).code, (await calling).code]).toEqual([0, 0]);
  const { raw } = await ok('history --json');
  expect(raw).toMatch(/POST \/\w+\/\w+\/rota/);
  expect(raw).not.toContain('segredo');
});
