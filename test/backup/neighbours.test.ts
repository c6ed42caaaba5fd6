import { expect, onTestFinished, test } from 'vitest';
import { practiceKey } from '../../src/demo/peers.js';
import { startPracticeMucua } from '../../src/demo/server.js';
import { advised } from '../support/advice.js';
import { scratchFolder } from '../support/mucua.js';
import { startNetwork } from '../support/network.js';

const FILES = Object.fromEntries(
  ['m/alfa.jpg', 'm/beta.jpg', 'm/gama.jpg', 'novo.jpg', 'reza.jpg', 'erro.jpg'].map((path) => [path, path]),
);
const find = ({ db }, title) => db.all('acervo').find((item) => item.title === title);
const shown = ({ db }) => Object.fromEntries(db.all('acervo').map((item) => [item.title, item.is_public]));

/** quintal, porto and serra are linked in a row. All have quintal's three items, and so does its backup. */
async function inARow() {
  const network = await startNetwork(['quintal', 'porto', 'serra'], { files: FILES });
  const { bbx, link, porto } = network;
  await link('quintal', 'porto');
  await link('porto', 'serra');
  await bbx('profiles use quintal');
  const syncAll = async () => {
    for (const name of ['porto', 'serra']) await bbx(`sync --all --profile ${name}`);
  };
  await bbx('upload m --yes');
  await syncAll();
  await bbx('backup create bag');
  async function loseDisk() {
    await network.quintal.close();
    const port = Number(new URL(network.quintal.url).port);
    const server = await startPracticeMucua({
      folder: scratchFolder(),
      empty: true,
      member: 'quintal',
      port,
    });
    onTestFinished(() => server.close());
    porto.db.put('keys', { smid: 'new', key: practiceKey(server.mucua) });
    return server.mucua;
  }
  return { ...network, syncAll, loseDisk };
}

test('what was deleted or hidden, and never synced, does not come back public with a new disk', async () => {
  const { bbx, quintal, porto, serra, loseDisk } = await inARow();
  quintal.db.remove('acervo', find(quintal, 'alfa').smid);
  await bbx('backup create');
  await bbx('upload novo.jpg reza.jpg --yes');
  // The neighbour has these two, which are newer than the backup.
  for (const title of ['novo', 'reza']) porto.db.put('acervo', find(quintal, title));
  porto.faults.set({ match: /sync/, do: 500, times: Infinity });
  await bbx(`midia delete ${find(quintal, 'beta').smid} ${find(quintal, 'novo').smid} --yes`);
  await bbx(`midia edit ${find(quintal, 'reza').smid} --private --yes`);
  porto.faults.set();
  const mucua = await loseDisk();

  const restored = await bbx('backup restore --yes --wait 0');
  expect(restored.code).toBe(0);
  for (const each of [mucua, porto, serra])
    expect(shown(each)).toEqual({ alfa: false, beta: false, gama: true, novo: false, reza: false });
  await bbx([...advised(restored, 'midia delete'), '--yes', '--no-keep']);
  expect(shown(mucua)).toEqual({ gama: true, reza: false });
});

test('a neighbour that is off, or has no profile, is named and does not fail the restore', async () => {
  const { bbx, quintal, porto, serra, syncAll } = await inARow();
  const { smid, galaxia_smid, mucua_smid } = find(quintal, 'alfa');
  await bbx(`midia edit ${smid} --private --yes`);
  await bbx('backup create');
  quintal.db.put('acervo', { ...find(quintal, 'alfa'), is_public: true, last_update: quintal.mucua.stamp() });
  await syncAll();
  await serra.close();
  quintal.db.put('rotas', { smid: 'r', name: 'ilha', uri: 'ssh://ilha.example/x', galaxia_smid, mucua_smid });

  const declined = await bbx('backup restore --as-of 0s', { terminal: true, answers: ['n'] });
  expect(declined.stderr).toMatch(/neighbours sync[^]*porto/);
  expect(shown(porto).alfa).toBe(true);
  const { code, json } = await bbx('backup restore --as-of 0s --yes --json');
  expect({ code, json }).toMatchObject({ code: 0, json: { not_synced: ['serra', 'ilha'] } });
  expect(shown(porto).alfa).toBe(false);
});

test('uploads that the disk took are named, and go again as private as they were', async () => {
  const { bbx, quintal, syncAll, loseDisk } = await inARow();
  await bbx('upload erro.jpg --yes');
  quintal.db.remove('acervo', find(quintal, 'erro').smid);
  await bbx('backup create');
  await bbx('upload novo.jpg --yes');
  await syncAll();
  await bbx('upload reza.jpg --private --yes');
  const mucua = await loseDisk();

  const { code, json } = await bbx('backup restore --yes --wait 0 --json');
  expect(code).toBe(0);
  expect(json.lost_uploads.flatMap(({ paths }) => paths)).toEqual(['reza.jpg', 'novo.jpg']);
  const upload = 'upload novo.jpg reza.jpg erro.jpg --yes --no-resend';
  expect((await bbx(upload)).code).toBe(0);
  expect(shown(mucua)).toEqual({ alfa: true, beta: true, gama: true, novo: true, reza: false });
  expect(mucua.blobOf(find(mucua, 'novo').content[0])).toBeDefined();
  mucua.db.remove('acervo', find(mucua, 'reza').smid);
  await bbx(upload);
  expect(find(mucua, 'reza')).toBeUndefined();
});

test('the upload that it advises has the flags of the lost one', async () => {
  const { bbx, loseDisk } = await inARow();
  await bbx(['upload', 'novo.jpg', 'reza.jpg', '--exclude', 'reza*', '--tags', 'a b,c', '--author', 'Rosa']);
  const mucua = await loseDisk();
  const restored = await bbx('backup restore --yes --wait 0');
  expect((await bbx(advised(restored, 'upload'))).code).toBe(0);
  expect(find(mucua, 'novo')).toMatchObject({ tags: ['a b', 'c'], author: 'Rosa' });
  expect(find(mucua, 'reza')).toBeUndefined();
});

test('a backup between the sync and the restore does not make it forget a lost upload', async () => {
  const { bbx, link, loseDisk } = await inARow();
  await bbx('upload novo.jpg --yes');
  const mucua = await loseDisk();
  await link('quintal', 'porto');
  await bbx('sync --all');
  expect((await bbx('backup create --json')).error.kind).toBe('backup_new_disk');
  const restored = await bbx('backup restore --yes --wait 0');
  expect((await bbx([...advised(restored, 'upload'), '--yes'])).code).toBe(0);
  expect(shown(mucua).novo).toBe(true);
});

test('a lost upload that somebody else was seen to hide goes again private', async () => {
  const { bbx, quintal, loseDisk } = await inARow();
  await bbx('upload novo.jpg --yes');
  await bbx('changes');
  quintal.db.put('acervo', {
    ...find(quintal, 'novo'),
    is_public: false,
    last_update: quintal.mucua.stamp(),
  });
  await bbx('changes');
  const mucua = await loseDisk();
  await bbx('backup restore --yes --wait 0');
  await bbx('upload novo.jpg --yes --no-resend');
  expect(shown(mucua).novo).toBe(false);
});

test('a record that comes back as local, without its file, is still named as a lost upload', async () => {
  const { bbx, link, syncAll, loseDisk } = await inARow();
  await bbx('upload novo.jpg --yes');
  await syncAll();
  const mucua = await loseDisk();
  await link('quintal', 'porto');
  // git-annex goes on counting the lost disk as a copy.
  const put = mucua.db.put.bind(mucua.db);
  mucua.db.put = (table, record) => put(table, table === 'acervo' ? { ...record, is_local: true } : record);
  for (const item of mucua.db.all('acervo')) mucua.db.put('acervo', item);

  const restored = await bbx('backup restore --yes --wait 0');
  expect((await bbx([...advised(restored, 'upload'), '--yes'])).code).toBe(0);
  expect(mucua.blobOf(find(mucua, 'novo').content[0])).toBeDefined();
});

test('a neighbour’s backup gives no rota or key, and serves once the two are linked again', async () => {
  const { bbx, link, loseDisk } = await inARow();
  await bbx('pedidos add --all --profile porto --yes');
  await bbx('pedidos process --profile porto');
  await bbx('backup create porto-bag --profile porto');
  const mucua = await loseDisk();

  const restore = 'backup restore porto-bag --yes --wait 0 --json';
  expect((await bbx(restore)).error.kind).toBe('backup_of_neighbour');
  expect([mucua.db.all('rotas'), mucua.db.all('keys'), shown(mucua)]).toEqual([[], [], {}]);
  await link('quintal', 'porto');
  expect((await bbx(restore)).code).toBe(0);
  expect(shown(mucua)).toEqual({ alfa: true, beta: true, gama: true });
  expect(mucua.blobOf(find(mucua, 'alfa').content[0])).toBeDefined();
});

test('going back over a colleague’s edit keeps this computer’s own, also when repeated', async () => {
  const { bbx, quintal, porto } = await inARow();
  const [alfa, beta] = ['alfa', 'beta'].map((title) => find(quintal, title).smid);
  const now = (smid) => quintal.db.get('acervo', smid);
  const [{ at }] = (await bbx('backup log --json')).json.items;
  await bbx(`midia edit ${alfa} --description Boa --add-tag jongo --profile porto`);
  quintal.db.put('acervo', porto.db.get('acervo', alfa));
  await bbx(`midia attach ${alfa} novo.jpg`);
  quintal.db.put('acervo', {
    ...now(alfa),
    title: 'Errado',
    tags: ['lixo'],
    last_update: quintal.mucua.stamp(),
  });
  await bbx(`midia edit ${alfa} --add-tag festa`);
  await bbx(`midia edit ${beta} --title Engano`);

  for (let run = 0; run < 2; run++) {
    expect((await bbx(`backup restore --as-of ${at} --yes`)).stderr).toContain('1 item keeps what');
    expect(now(alfa)).toMatchObject({ title: 'alfa', description: 'Boa', tags: ['jongo', 'festa'] });
    expect(now(alfa).content).toHaveLength(2);
    expect(now(beta).title).toBe('beta');
  }
});

test('going back hides what was hidden after the backup, and mends an item that is newer than it', async () => {
  const { bbx, quintal, porto } = await inARow();
  const spoil = (title, fields) =>
    quintal.db.put('acervo', { ...find(quintal, title), ...fields, last_update: quintal.mucua.stamp() });
  await bbx('upload novo.jpg --yes');
  // One hiding is this computer's, through another profile. It only saw the other.
  await bbx(`midia edit ${find(porto, 'alfa').smid} --private --profile porto`);
  spoil('beta', { is_public: false });
  await bbx('changes');
  const asOf = new Date().toISOString();
  spoil('alfa', { tags: ['lixo'] });
  spoil('beta', { is_public: true });
  spoil('novo', { title: 'Errado' });

  const { stdout: stdin } = await bbx('changes');
  expect((await bbx(`backup restore - --as-of ${asOf} --yes`, { stdin })).code).toBe(0);
  expect(shown(quintal)).toEqual({ alfa: false, beta: false, gama: true, novo: true });
});

test('a new disk gets this computer’s unsynced edits, and not what it deleted', async () => {
  const { bbx, quintal, syncAll, loseDisk } = await inARow();
  await bbx('upload reza.jpg --yes');
  await bbx('backup create');
  const edit = (title) => bbx(`midia edit ${find(quintal, title).smid} --description Boa`);
  await bbx('upload novo.jpg --yes');
  await bbx(`midia delete ${find(quintal, 'beta').smid} --yes`);
  await syncAll();
  for (const title of ['alfa', 'novo', 'reza']) await edit(title);
  const mucua = await loseDisk();

  expect((await bbx('backup restore --yes --wait 0 --json')).json.left_deleted).toBe(1);
  const described = mucua.db
    .all('acervo')
    .map(({ title, description }) => `${title} ${description ?? ''}`.trim());
  expect(described.sort()).toEqual(['alfa Boa', 'gama', 'novo Boa', 'reza Boa']);
});

test('a deleted item is not made again without the files that another profile’s backup has', async () => {
  const { bbx, quintal, porto, syncAll } = await inARow();
  await bbx('backup create porto-bag --profile porto');
  await bbx(`midia delete ${find(quintal, 'alfa').smid} --yes`);
  await syncAll();

  const refused = await bbx('backup restore --profile porto --yes');
  expect([refused.code, find(porto, 'alfa')]).toEqual([3, undefined]);
  expect((await bbx([...advised(refused, 'backup restore'), '--yes'])).code).toBe(0);
  await syncAll();
  expect((await bbx('backup restore --profile porto --yes')).code).toBe(0);
  expect(porto.db.all('acervo').filter(({ title }) => title === 'alfa')).toMatchObject([{ content: [{}] }]);
});

test('one command restores all that another profile’s backup has, however many', async () => {
  const { bbx, quintal, syncAll } = await inARow();
  await bbx('upload novo.jpg --yes');
  await syncAll();
  await bbx('backup create');
  await bbx('backup create porto-bag --profile porto');
  await bbx('midia delete - --yes', { stdin: (await bbx('search --all')).stdout });

  const { stderr } = await bbx('backup restore --profile porto --yes');
  await bbx(`${/To restore all .*: bbx (.*)/.exec(stderr)[1]} --yes`);
  expect(Object.keys(shown(quintal)).sort()).toEqual(['alfa', 'beta', 'gama', 'novo']);
});

test('an item that somebody else deleted comes back with this computer’s later edit, by the advice of changes', async () => {
  const { bbx, quintal } = await inARow();
  await bbx(`midia edit ${find(quintal, 'alfa').smid} --description Boa`);
  await bbx('changes');
  quintal.db.remove('acervo', find(quintal, 'alfa').smid);
  const { stdout: stdin, stderr } = await bbx('changes');
  const [, asOf] = /backup restore .* --as-of (\S+)/.exec(stderr);
  await bbx(`backup restore - --as-of ${asOf} --yes`, { stdin });
  expect(find(quintal, 'alfa').description).toBe('Boa');

  await bbx('backup create');
  await bbx(`midia edit ${find(quintal, 'alfa').smid} --public`);
  expect((await bbx('backup restore --yes')).code).toBe(0);
});

test('a text or an attachment that the disk took is named', async () => {
  const { bbx, quintal, syncAll, loseDisk } = await inARow();
  const { stdout: ref } = await bbx('artigo new --title Relato --file -', { stdin: 'Antes' });
  await bbx('backup create');
  await syncAll();
  await bbx(`artigo edit ${ref.trim()} --file -`, { stdin: 'Depois' });
  await bbx(`midia attach ${find(quintal, 'alfa').smid} novo.jpg`);
  await loseDisk();
  const { stderr } = await bbx('backup restore --yes --wait 0');
  expect(stderr).toMatch(/2 attachments or texts .*\(Relato, .*novo\.jpg \(alfa, /);
});
