import { describe, expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { bytesSource } from '../../src/sdk/index.js';
import { MAX_QUICK_LISTING } from '../../src/sdk/listed-ids.js';
import { memberOf, startMucua } from '../support/mucua.js';

const FIND = /acervo\/find/;
const kindOf = (promise) =>
  promise.then(
    () => 'none',
    ({ kind }) => kind,
  );
const namesOf = ({ content }) => content.map(({ name, path }) => name ?? path);

async function start(behaviour = {}) {
  const mucua = await startMucua({ quirks: QUIRKS, ...behaviour });
  const idOf = (smid) => ({ kind: 'midia', ...mucua.home, smid });
  const add = (title, fields) => idOf(mucua.addMidia(title, fields).smid);
  const fill = (count) => mucua.db.together(() => Array.from({ length: count }, (_, n) => add(`m${n}`)));
  return { mucua, client: await memberOf(mucua), idOf, add, fill };
}

describe('a 500 for what is absent', () => {
  test('is settled by a listing, which is read whole only once', async () => {
    const { mucua, client, idOf, add, fill } = await start();
    const oldest = add('Velha');
    fill(250);
    for (const smid of ['a', 'b', 'c'])
      expect(await kindOf(client.saberes.get(idOf(smid)))).toBe('not_found');
    expect(mucua.lines(FIND)).toHaveLength(3 + 1 + 1);
    mucua.db.remove('acervo', oldest.smid);
    expect(await kindOf(client.saberes.get(oldest))).toBe('not_found');
  });

  test('never hides an item that is listed, even one that came since the last listing', async () => {
    const { mucua, client, idOf, add, fill } = await start();
    fill(150);
    await kindOf(client.saberes.get(idOf('a')));
    const synced = add('Antiga', { created: '2001-01-01T00:00:00' });
    mucua.faults.set({ match: /midia\//, do: 500 });
    expect(await client.saberes.get(synced)).toMatchObject({ title: 'Antiga' });
    mucua.faults.set({ match: /midia\//, do: 500, times: 99 });
    expect(await kindOf(client.saberes.get(synced))).toBe('server_error');
  });

  test('stays an error when the listing fails too', async () => {
    const { mucua, client, idOf } = await start();
    mucua.faults.set({ match: FIND, do: 500, times: 99 });
    expect(await kindOf(client.saberes.get(idOf('a')))).toBe('server_error');
  });

  test('costs one page in a large archive, unless it must be proven', async () => {
    const { mucua, client, idOf, add, fill } = await start();
    const oldest = add('Velha');
    fill(MAX_QUICK_LISTING);
    expect(await kindOf(client.saberes.get(idOf('a')))).toBe('not_found');
    expect(mucua.lines(FIND)).toHaveLength(1);
    mucua.faults.set({ match: new RegExp(oldest.smid), do: 500 });
    expect(await client.saberes.get(oldest)).toMatchObject({ title: 'Velha' });
    // A damaged record is not taken for a deleted one by whoever needs proof.
    mucua.faults.set({ match: new RegExp(oldest.smid), do: 500, times: 99 });
    const { saberes } = client.using({ asMember: true });
    expect([await kindOf(saberes.get(oldest)), await kindOf(saberes.get(idOf('a')))]).toEqual([
      'server_error',
      'not_found',
    ]);
    // On a mucua that knows how to say 404, a 500 is never an absence.
    mucua.behaviour.quirks = [];
    mucua.faults.set({ match: new RegExp(oldest.smid), do: 500, times: 99 });
    expect(await kindOf(client.saberes.get(oldest))).toBe('server_error');
  });

  test('is understood for a null, an upload, a mocambola, a galaxia and a mucua', async () => {
    const { mucua, client, idOf } = await start();
    mucua.faults.set({ match: /midia\/a$/, do: () => Response.json(null) });
    const calls = [
      client.saberes.get(idOf('a')),
      client.saberes.attach(idOf('b'), bytesSource('a.txt', Buffer.from('a'))),
      client.mocambolas.get(mucua.home, 'an'),
      client.galaxias.get('nenhuma'),
      client.mucuas.get({ ...mucua.home, mucua_smid: 'nenhuma' }),
    ];
    expect(await Promise.all(calls.map(kindOf))).toEqual(Array(5).fill('not_found'));
  });
});

test.each([
  [[], 404],
  [QUIRKS, 500],
])('a file that fails is told from its record (%#)', async (quirks, status) => {
  const { mucua, client, add } = await start({ quirks });
  const file = { name: 'a.jpg', hash_sum: 'lost' };
  const content = [{ path: 'a.jpg', hash_sum: 'lost' }];
  await expect(client.files.open(add('Aqui', { content }), file)).rejects.toMatchObject({
    kind: 'bytes_missing',
    facts: { name: 'a.jpg', status },
  });
  expect(await kindOf(client.files.open(add('Longe', { content, is_local: false }), file))).toBe(
    'no_local_copy',
  );
  expect(await kindOf(client.files.open(add('Vazia'), file))).toBe('not_found');
  const artigo = mucua.addArtigo('Texto', { content: [{ path: 'a.md', hash_sum: 'lost' }] });
  expect(await kindOf(client.files.text(await client.saberes.get({ ...artigo, kind: 'artigo' })))).toBe(
    'bytes_missing',
  );
});

test('the mucua’s thumbnail is no file, and survives a PUT; other names stay', async () => {
  const { mucua, client, add } = await start({ quirks: ['thumb-file'] });
  const id = add('Roda', { extra: 1, files: { 'a.jpg': 'a', '_thumb.jpg': 't', 'roda_thumb.jpg': 'r' } });
  const before = await client.saberes.get(id);
  expect(namesOf(before)).toEqual(['a.jpg', 'roda_thumb.jpg']);
  const content = before.content.toReversed().map((file) => ({ ...file, caption: file.name }));
  const after = await client.saberes.update(before, {}, content);
  expect(after.content.map(({ caption }) => caption)).toEqual(['roda_thumb.jpg', 'a.jpg']);
  expect(namesOf(mucua.db.get('acervo', id.smid))).toEqual(['roda_thumb.jpg', 'a.jpg', '_thumb.jpg']);
  expect(after.raw.extra).toBe(1);

  await client.saberes.attach(id, bytesSource('_thumb.jpg', Buffer.from('mine')));
  expect(namesOf(await client.saberes.get(id))).toContain('thumb.jpg');
  expect(namesOf(await client.saberes.get(add('Só', { files: { '_thumb.jpg': 'only' } })))).toEqual([
    '_thumb.jpg',
  ]);
});

test('a status goes through the publish call only when the PUT leaves it alone', async () => {
  const { mucua, client, add } = await start({ quirks: [] });
  const set = async (id, status) =>
    (await client.saberes.update(await client.saberes.get(id), { status })).status;
  expect(await set(add('Um', { status: 'draft' }), 'published')).toBe('published');
  expect(mucua.lines(/publish/)).toEqual([]);
  mucua.behaviour.quirks = QUIRKS;
  const id = add('Dois', { status: 'draft' });
  expect([await set(id, 'published'), await set(id, 'draft')]).toEqual(['published', 'published']);
});

test('a redirect that only adds a slash is followed on our own origin, whatever origin it names', async () => {
  const { mucua, client } = await start({ routes: { list_rotas: 'GET /{g}/{m}/rotas/' } });
  const { galaxia_smid, mucua_smid } = mucua.home;
  const location = `${mucua.url.replace('http:', 'https:')}/api/v2/${galaxia_smid}/${mucua_smid}/rotas/`;
  mucua.faults.set({ match: /rotas$/, do: () => Response.redirect(location, 307) });
  expect(await client.rotas.list(mucua.home)).toEqual([]);
});
