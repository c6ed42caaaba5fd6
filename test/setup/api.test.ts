import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

async function start() {
  const mucua = await startMucua();
  return { mucua, bbx: newUser({ mucua, as: 'ana', files: { 'nota.txt': 'olá' } }) };
}

test('a path is taken with or without its prefix, and carries the login', async () => {
  const { mucua, bbx } = await start();
  for (const path of ['mocambola/logged', '/api/v2/mocambola/logged', `${mucua.url}/api/v2/mocambola/logged`])
    expect((await bbx(['api', 'get', path])).json.username).toBe('ana');
  expect((await bbx('api GET /galaxia -i')).stdout).toMatch(
    /^HTTP\/1.1 200\n[^]*content-type: application\/json\n[^]*\n\n\[/,
  );
  expect((await bbx('api GET /galaxia -i --json')).json).toMatchObject({ status: 200, body: [{}, {}] });
  expect((await bbx('api GET /nothing')).code).toBe(5);
  expect((await bbx('api HEAD /nothing')).code).toBe(5);
});

test('fields go as JSON, as a form or in the query; a body and a file go as they are', async () => {
  const { bbx } = await start();
  const { json } = await bbx(
    'api POST /{galaxia}/{mucua}/acervo/midia -f title=a&b -f type=arquivo -F is_public=true -f tags[]=1 -F description=@nota.txt',
  );
  expect(json).toMatchObject({ title: 'a&b', is_public: true, tags: ['1'], description: 'olá' });
  expect((await bbx(`api POST /{g}/{m}/acervo/upload/${json.smid} --upload nota.txt`)).code).toBe(0);
  expect((await bbx(`api GET /{g}/{m}/acervo/download/${json.smid}`)).raw).toBe('olá');
  expect((await bbx('api GET /acervo/find -f keywords=a&c')).json.item_count).toBe(0);
  expect((await bbx('api POST /{g}/mucua --input -', { stdin: '{"name": "Nova"}' })).json.name).toBe('Nova');
  const token = await bbx('api POST /token --form -f username=bento -F password=@-', { stdin: 'raiz' });
  const asBento = await bbx([
    'api',
    'GET',
    '/mocambola/logged',
    '-H',
    `Authorization: Bearer ${token.json.access_token}`,
  ]);
  expect(asBento.json.username).toBe('bento');
});

test('a reply is exact in a pipe and harmless on a terminal', async () => {
  const { mucua, bbx } = await start();
  const text = 'a\x1b]0;title\x07b\r\n';
  const download = (name) =>
    `api GET /{g}/{m}/acervo/download/${mucua.addMidia(name, { files: { [name]: text } }).smid}`;
  expect((await bbx(download('a.txt'))).raw).toBe(text);
  expect((await bbx(download('b.txt'), { terminal: true })).raw).toBe('ab\n');
  expect(await bbx(download('c.jpg'), { terminal: true })).toMatchObject({
    raw: '',
    stderr: expect.stringContaining('not text'),
  });
});

test('another mucua’s address, a framing header and an unconfirmed DELETE are refused', async () => {
  const [{ mucua, bbx }, other] = await Promise.all([start(), startMucua()]);
  for (const address of [`${other.url}/api/v2/galaxia`, other.url.replace('http:', '')])
    expect((await bbx(['api', 'GET', address, '--json'])).error.kind).toBe('foreign_call');
  expect(other.requests).toEqual([]);
  expect((await bbx('api GET /galaxia -H Content-Length:1 --json')).error.kind).toBe('bad_call_header');
  const remove = `api DELETE /{g}/{m}/acervo/midia/${mucua.addMidia('Foto').smid}`;
  expect([(await bbx(remove)).code, mucua.db.all('acervo').length]).toEqual([2, 1]);
  expect([(await bbx(`${remove} --yes`)).code, mucua.db.all('acervo').length]).toEqual([0, 0]);
});

test('an error reply is shown whole, and the failure is still told', async () => {
  const { mucua, bbx } = await start();
  const refused = await bbx('api POST /{g}/{m}/acervo/midia -f type=audio --json');
  expect([refused.code, refused.error.kind]).toEqual([2, 'rejected']);
  expect(refused.json.detail[0].loc).toEqual(['body', 'title']);
  expect((await bbx('api GET /nothing -i')).stdout).toMatch(/^HTTP\/1.1 404\n[^]*\n\n\{"detail":/);
  expect(await newUser({ mucua })('api GET /mocambola/logged')).toMatchObject({
    code: 4,
    stdout: expect.stringContaining('"detail"'),
  });
});

test('an error reply that a later attempt has overtaken is not shown', async () => {
  const { mucua, bbx } = await start();
  mucua.faults.set({ match: /galaxia/, do: 502 });
  expect((await bbx('api GET /galaxia')).json).toHaveLength(2);
  mucua.faults.set({ match: /galaxia/, do: 502 }, { match: /galaxia/, do: 'reset', times: 99 });
  expect(await bbx('api GET /galaxia --wait 0.1')).toMatchObject({ code: 6, stdout: '' });
});
