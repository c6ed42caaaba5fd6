import { expect, test } from 'vitest';
import { memberOf, startMucua } from '../support/mucua.js';
import { publicKey } from '../support/ssh-keys.js';

test('the administration calls go out as specified', async () => {
  const mucua = await startMucua();
  const client = await memberOf(mucua);
  const { home } = mucua;
  const item = mucua.addMidia('Longe', { is_local: false, files: { 'a.jpg': 'a' } });
  const id = { ...home, kind: 'midia', smid: item.smid };
  const [{ hash_sum }] = item.content;
  const rota = { name: 'vizinha', uri: 'a@b:c' };
  mucua.requests.length = 0;

  await client.keys.authorize(publicKey(1));
  await client.rotas.add(home, rota);
  await client.sync.galaxia(home.galaxia_smid);
  await client.rotas.remove(home, rota);
  await client.copies.request(id, hash_sum);
  const [pedido] = await client.copies.pedidos(home);
  await client.copies.withdraw(home, pedido);
  await client.copies.process(home);
  expect(await client.copies.whereis(id)).toMatchObject([
    { file: 'a.jpg', copies: [{ description: 'Porto Imaginário', here: false }] },
  ]);

  const at = `/api/v2/${home.galaxia_smid}/${home.mucua_smid}`;
  expect(mucua.requests.map(({ line, query, body }) => [line, { ...query }, body])).toEqual([
    ['POST /api/v2/mucua/authorized_keys', {}, { pub_key: publicKey(1) }],
    [`POST ${at}/rota`, {}, rota],
    [`POST /api/v2/${home.galaxia_smid}/galaxia/sync`, {}, {}],
    [`DELETE ${at}/rota`, { name: 'vizinha' }, {}],
    [`POST ${at}/acervo/content/copy/${item.smid}/hash_sum/${hash_sum}`, {}, {}],
    [`GET ${at}/pedidos`, {}, {}],
    [`DELETE ${at}/pedido/${pedido.smid}`, {}, {}],
    [`POST ${at}/pedidos/process`, {}, {}],
    [`GET ${at}/acervo/midia/${item.smid}/whereis`, {}, {}],
  ]);
});

test('lists are read bare, wrapped or in pages, and nonsense is never an empty list', async () => {
  const mucua = await startMucua();
  const client = await memberOf(mucua);
  const answer = (...replies) =>
    mucua.faults.set(...replies.map((json) => ({ match: /./, do: () => Response.json(json) })));
  const line = publicKey(1);

  for (const reply of [[line], { authorized_keys: [line] }, { keys: `# ours\n${line}\n` }, [{ key: line }]]) {
    answer(reply);
    expect(await client.keys.authorized()).toMatchObject([{ line }]);
  }
  answer({ rotas: ['a@b:c', { nome: 'n', url: 'u' }] });
  expect(await client.rotas.list(mucua.home)).toEqual([
    { name: 'a@b:c', uri: 'a@b:c' },
    { name: 'n', uri: 'u' },
  ]);
  answer({ items: [{ smid: 'a' }], item_count: 2 }, { items: [{ id: 7 }], item_count: 2 });
  expect(await client.copies.pedidos(mucua.home)).toMatchObject([{ smid: 'a' }, { smid: '7' }]);

  for (const list of [
    () => client.keys.authorized(),
    () => client.rotas.list(mucua.home),
    () => client.copies.pedidos(mucua.home),
  ]) {
    answer({ detail: 'success' });
    await expect(list()).rejects.toMatchObject({ kind: 'bad_reply' });
  }
});
