import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { mucuaFolders } from '../../src/store/folders.js';
import { syncLogFile } from '../../src/store/small-files.js';
import { startAdmin } from '../support/admin.js';
import { memberOf } from '../support/mucua.js';

const SYNC = /POST .*galaxia\/sync/;

test('an admin joins the network, and brings the neighbour’s records and then their files', async () => {
  const { mucua, bbx } = await startAdmin({ seeded: true });
  expect((await bbx('sync')).stderr).toContain('the same number of items');
  await bbx('rotas add porto bbx@porto.example:viveiro');
  expect((await bbx('sync')).stderr).toMatch(
    /Viveiro synced in \d+ s: 2 more midias, 1 more article\. New here: “Canto dos remadores”, “Barcos no porto”, “Notícias do porto”\./,
  );

  const [item] = (await bbx('search remadores --tag vizinhança --json')).json.items;
  const client = await memberOf(mucua);
  const holders = async () =>
    (await client.copies.whereis(item))[0].copies.map(({ description }) => description);
  expect(await holders()).toEqual(['Porto Imaginário']);
  await expect(client.files.open(item, item.content[0])).rejects.toMatchObject({ kind: 'no_local_copy' });

  await bbx(`pedidos add ${item.ref}`);
  expect((await bbx('sync --pedidos --json')).json).toMatchObject({
    items: [{ name: 'Viveiro', result: 'synced', midias: 0 }],
    pedidos: { processed: 1, pending: 0 },
  });
  expect(await holders()).toEqual(['Quintal de Treino', 'Porto Imaginário']);
  const file = await client.files.open(item, item.content[0]);
  expect(file.size).toBeGreaterThan(0);
  await file.discard();
});

describe('sync', () => {
  test('is silent under --quiet, and shows a clock on a terminal', async () => {
    const { bbx, mucua } = await startAdmin();
    expect(await bbx('sync --all --pedidos --quiet')).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect(mucua.lines(SYNC)).toHaveLength(2);
    expect((await bbx('sync cantorias viveiro', { terminal: true })).stderr).toContain(
      'Syncing Viveiro (2 of 2)… 0 s',
    );
  });

  test('names what is new in its galaxia, but not an old item that a removal has uncovered', async () => {
    const { bbx, mucua } = await startAdmin();
    const old = Array.from({ length: 14 }, (_, index) => mucua.addMidia(`Antiga ${index}`));
    const during = (change) => mucua.faults.set({ match: SYNC, do: () => void change() });
    during(() => {
      for (const { smid } of old.slice(-2)) mucua.db.remove('acervo', smid);
      mucua.addMidia('Nova');
      mucua.addArtigo('Alheio', { galaxia_smid: mucua.db.all('galaxias')[1].smid });
    });
    expect((await bbx('sync --json')).json.items).toMatchObject([{ midias: -1, titles: ['Nova'] }]);
    during(() => [...'ABCD'].map((title) => mucua.addMidia(title)));
    expect((await bbx('sync')).stderr).toContain('4 more midias. Among the new: “D”, “C”, “B”.');
  });

  test('starts nothing when one name is wrong', async () => {
    const { bbx, mucua } = await startAdmin();
    expect((await bbx('sync viveiro nenhuma')).code).toBe(5);
    expect((await bbx('sync viveiro --all')).code).toBe(2);
    expect(mucua.lines(SYNC)).toEqual([]);
  });

  test('goes on after a galaxia fails', async () => {
    const { bbx, mucua } = await startAdmin();
    mucua.faults.set({ match: SYNC, do: 500 });
    const run = await bbx('sync --all');
    expect([run.code, run.rows.map((row) => row[1])]).toEqual([3, ['failed', 'synced']]);
    expect(run.stderr).toContain('Viveiro did not sync.');
  });

  test.each(['lose-reply', 'drop-reply', 'late'])(
    'sees that the work was done after %s, and does not resend',
    async (fault) => {
      const { bbx, mucua } = await startAdmin();
      mucua.faults.set({ match: SYNC, do: fault, seconds: 0.1 });
      expect(await bbx('sync --quiet')).toMatchObject({ code: 0, stderr: '' });
      expect(mucua.lines(SYNC)).toHaveLength(1);
    },
  );

  test('exits 6 when the galaxia cannot tell, and counts no good sync', async () => {
    const { bbx, mucua } = await startAdmin();
    mucua.faults.set({ match: SYNC, do: 504 });
    const run = await bbx('sync --wait 0.1 --json');
    expect([run.code, run.error.kind, run.json.items[0].result]).toEqual([6, 'sync_unconfirmed', 'unknown']);
    expect(mucua.lines(SYNC)).toHaveLength(1);
    expect((await bbx('status --json')).json.galaxias[0]).toMatchObject({
      last_sync: null,
      last_failure: 'sync_unconfirmed',
    });
  });

  test('on a mucua that stamps no sync, arrivals are the proof, and an upload here is none', async () => {
    const { bbx, mucua, addDistant } = await startAdmin({ seeded: true, quirks: ['quiet-sync'] });
    await bbx('rotas add porto bbx@porto.example:viveiro');
    mucua.faults.set({ match: SYNC, do: 'lose-reply' });
    expect((await bbx('sync --wait 0.1 --json')).json.items).toMatchObject([{ result: 'synced', midias: 2 }]);

    await bbx(`pedidos add ${addDistant('Longe').ref}`);
    mucua.faults.set({
      match: SYNC,
      do: () =>
        mucua.addMidia('Daqui', { created: mucua.state.stamp() }) && new Response('', { status: 504 }),
    });
    const run = await bbx('sync --pedidos --wait 0.1 --json');
    expect([run.code, run.json.items[0].result, run.json.pedidos.processed]).toEqual([6, 'unknown', 1]);
    expect(run.error.next).toMatch(/^Raise proxy_read_timeout/);
  });

  test('does not take a portal for success', async () => {
    const { bbx, mucua } = await startAdmin();
    mucua.faults.set({ match: SYNC, do: 'portal' });
    expect((await bbx('sync --json')).error.kind).toBe('not_the_mucua');
  });

  test('exits 4 without a role', async () => {
    const { bbx } = await startAdmin({}, { as: 'bento' });
    expect((await bbx('sync --all')).code).toBe(4);
  });
});

describe('status', () => {
  test('fails until a sync, and again when it is old or in the future', async () => {
    const { bbx, mucua } = await startAdmin({ quirks: ['quiet-sync'] });
    const watch = () => bbx('status --max-age 2h --quiet');
    expect(await watch()).toMatchObject({ code: 1, stderr: expect.stringContaining('never been synced') });
    await bbx('sync');
    expect(await watch()).toMatchObject({ code: 0, stdout: '', stderr: '' });
    expect((await bbx('status --max-age 2h --galaxia cantorias')).code).toBe(1);

    const log = syncLogFile(mucuaFolders({ state: join(bbx.home, 'state'), cache: '' }, mucua.url));
    for (const hours of [-3, 24]) {
      const time = new Date(Date.now() + hours * 3_600_000).toISOString();
      log.write({
        galaxias: { [mucua.home.galaxia_smid]: { name: 'Viveiro', lastGood: time, lastAttempt: time } },
      });
      expect(await watch()).toMatchObject({
        code: 1,
        stderr: expect.stringContaining('Viveiro has not synced since'),
      });
    }
  });

  test('counts pending pedidos, and still knows the last sync when the mucua is down', async () => {
    const { bbx, mucua, addDistant } = await startAdmin();
    await bbx(`pedidos add ${addDistant('Longe').ref}`);
    await bbx('sync');
    expect((await bbx('status')).rows).toContainEqual(['pedidos', '1']);
    expect((await bbx('status', { terminal: true })).stdout).toMatch(/Cantorias +never synced from here/);
    await mucua.close();
    const run = await bbx('status --json --wait 0');
    expect(run.code).toBe(1);
    expect(run.json).toMatchObject({
      ok: false,
      reachable: false,
      galaxias: [{ last_sync: expect.any(String) }, { last_sync: null }],
    });
  });

  test('names an import until it is finished', async () => {
    const { bbx, mucua } = await startAdmin({}, { files: { 'nota.txt': 'nota' } });
    mucua.faults.set({ match: /upload/, do: 413 });
    const { import: id } = (await bbx('upload nota.txt --yes --json')).json;
    expect((await bbx('status --json')).json).toMatchObject({ ok: true, unfinished_imports: [id] });
    await bbx('upload nota.txt --yes');
    expect((await bbx('status --json')).json.unfinished_imports).toEqual([]);
  });

  test.each([undefined, 'bento'])('is healthy for %s, who may not list pedidos', async (as) => {
    const { bbx } = await startAdmin({}, { as });
    expect((await bbx('status --json')).json).toMatchObject({ ok: true, pending_pedidos: null });
  });
});
