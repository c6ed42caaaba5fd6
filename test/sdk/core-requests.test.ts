import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { bytesSource, listAll } from '../../src/sdk/index.js';
import { clientFor, startMucua } from '../support/mucua.js';
import { startRecorder } from '../support/servers.js';

const place = { galaxia_smid: 'G', mucua_smid: 'M' };
const midia = { ...place, kind: 'midia', smid: 'S' };
const page = (items) => ({ items, item_count: items.length, page_count: 0 });

async function talking(answer, options = { token: 'T' }) {
  const { url, seen } = await startRecorder(answer);
  return { client: clientFor(url, options), seen };
}

describe('what goes on the wire', () => {
  test('a login is a form, sent without any token', async () => {
    const { client, seen } = await talking(() => ({ access_token: 'new' }));
    expect(await client.session.login('joão', 'a&b =+%')).toBe('new');
    expect(seen[0]).toMatchObject({
      line: 'POST /api/v2/token',
      body: 'username=jo%C3%A3o&password=a%26b%20%3D%2B%25',
    });
    expect(seen[0].headers['content-type']).toBe('application/x-www-form-urlencoded');
    expect(seen[0].headers).not.toHaveProperty('authorization');
  });

  test('a search names each filter as the mucua does, and omits empty ones', async () => {
    const { client, seen } = await talking(() => page([]));
    await client.saberes.find({ kind: 'artigo', keywords: ' ', tags: [] });
    await client.saberes.find({
      kind: 'midia',
      keywords: 'a&b  100%',
      type: 'audio',
      tags: ['x', 'y'],
      creator: 'ana',
      ...place,
      sort: 'title',
      page: 2,
      perPage: 5,
    });
    expect(seen.map(({ line }) => line)).toEqual([
      'GET /api/v2/blog/find?ordem_campo=created&ordem_decrescente=true&pag_atual=1&pag_tamanho=30',
      'GET /api/v2/acervo/find?keywords=a%26b%20100%25&types=audio&tipos=audio&hashtags=x%2C%20y&creator=ana&galaxia_smid=G&mucua_smid=M&ordem_campo=title&ordem_decrescente=false&pag_atual=2&pag_tamanho=5',
    ]);
    expect(seen[0].headers.authorization).toBe('Bearer T');
  });

  test("a midia's tags are a list, and an artigo's one string", async () => {
    const { client, seen } = await talking(() => ({ smid: 'S' }));
    for (const kind of ['midia', 'artigo'])
      await client.saberes.create(kind, place, { title: 'Roda', tags: ['a', 'b'] });
    const usual = { title: 'Roda', description: '', is_public: true, status: 'draft' };
    expect(seen.map(({ line, body }) => [line, JSON.parse(body)])).toEqual([
      ['POST /api/v2/G/M/acervo/midia', { ...usual, type: 'arquivo', tags: ['a', 'b'] }],
      ['POST /api/v2/G/M/blog/artigo', { ...usual, tags: 'a, b' }],
    ]);
  });

  test('a file goes in the part arquivo, under its name in raw UTF-8', async () => {
    const { client, seen } = await talking();
    await client.saberes.attach(midia, bytesSource('canção "1"\r\n.mp3', Buffer.from('som')));
    const [{ line, body, headers }] = seen;
    expect(line).toBe('POST /api/v2/G/M/acervo/upload/S');
    expect(body).toContain(`name="arquivo"; filename="canção '1' .mp3"\r\n`);
    expect(body).toMatch(/\r\n\r\nsom\r\n--bbx-[\w-]+--\r\n$/);
    expect(Number(headers['content-length'])).toBe(Buffer.byteLength(body));
  });

  test('an edit sends back the fields that bbx does not know', async () => {
    const { client, seen } = await talking(() => ({
      smid: 'S',
      title: 'Velho',
      type: 'audio',
      ritmo: 'jongo',
    }));
    await client.saberes.update(await client.saberes.get(midia), { title: 'Novo' });
    expect(seen[1].line).toBe('PUT /api/v2/G/M/acervo/midia/S');
    expect(JSON.parse(seen[1].body)).toMatchObject({ title: 'Novo', type: 'audio', ritmo: 'jongo' });
  });

  test('an id stays one path segment, and a removal never goes without its file', async () => {
    const { client, seen } = await talking();
    await client.saberes.delete({ ...midia, smid: 'a/b?c' });
    for (const sum of ['', '..'])
      await expect(client.saberes.detach(midia, sum)).rejects.toMatchObject({ kind: 'bad_reference' });
    expect(seen.map(({ line }) => line)).toEqual(['DELETE /api/v2/G/M/acervo/midia/a%2Fb%3Fc']);
  });

  test('a mucua under a sub-path keeps it', async () => {
    const { url, seen } = await startRecorder(() => []);
    await clientFor(`${url}/rede/api/v2/`).galaxias.list();
    expect(seen[0].line).toBe('GET /rede/api/v2/galaxia');
  });
});

describe('what comes back', () => {
  test('any field may be absent, null or in its other form', async () => {
    const record = {
      smid: 'S',
      title: null,
      tags: 'a, b; c',
      type: 'holograma',
      content: [null, { filename: 'x/y.jpg' }],
    };
    const { client } = await talking(() => page([record]));
    expect(await client.saberes.find({ kind: 'midia' })).toMatchObject({
      page_count: 1,
      items: [
        {
          title: '',
          tags: ['a', 'b', 'c'],
          type: 'arquivo',
          is_public: true,
          content: [{ name: 'y.jpg' }],
          raw: record,
        },
      ],
    });
  });

  test('a list may be bare or wrapped, and a mucua listed twice counts once', async () => {
    const twice = [{ smid: 'M' }, { smid: 'M' }];
    for (const json of [twice, { items: twice }]) {
      expect(await (await talking(() => json)).client.mucuas.list()).toHaveLength(1);
    }
  });

  test.each([[{}], [null], ['ok'], [{ items: [{ title: 'no smid' }] }]])(
    '%j is never read as an empty list',
    async (json) => {
      const { client } = await talking(() => json);
      await expect(client.saberes.find({ kind: 'midia' })).rejects.toMatchObject({ kind: 'bad_reply' });
    },
  );

  test('a listing with no count is read past its first page', async () => {
    const all = Array.from({ length: 5 }, (_, index) => ({ smid: `S${index}` }));
    const { client } = await talking(({ line }) =>
      all.slice((/pag_atual=(\d+)/.exec(line)[1] - 1) * 2).slice(0, 2),
    );
    const smids = [];
    for await (const { items } of listAll(client, { kind: 'midia', perPage: 2 }))
      smids.push(...items.map(({ smid }) => smid));
    expect(smids).toEqual(all.map(({ smid }) => smid));
  });

  test('gzip is asked for and read; a broken one is a bad reply', async () => {
    const bodies = [gzipSync('[{"smid":"G"}]'), Buffer.from('not gzip')];
    const { client, seen } = await talking((_, response) =>
      response.setHeader('content-encoding', 'gzip').end(bodies.shift()),
    );
    expect(await client.galaxias.list()).toMatchObject([{ smid: 'G' }]);
    expect(seen[0].headers['accept-encoding']).toBe('gzip');
    await expect(client.galaxias.list()).rejects.toMatchObject({ kind: 'bad_reply' });
  });

  test.each([
    [
      422,
      '{"detail":[{"loc":["body","title"],"msg":"field required"}]}',
      { kind: 'rejected', facts: { detail: 'title: field required' } },
    ],
    [404, '{"detail":"Not Found"}', { kind: 'not_found' }],
    [404, '<html>nginx</html>', { kind: 'no_api' }],
    [405, '{"detail":"Method Not Allowed"}', { kind: 'not_offered' }],
    [500, '{"detail":"git"}', { kind: 'server_error' }],
    [502, '<html>nginx</html>', { kind: 'api_down', exitCode: 6 }],
    [400, '<html>The plain HTTP request was sent to HTTPS port</html>', { kind: 'tls_only' }],
    [511, '<html>Wi-Fi</html>', { kind: 'not_the_mucua' }],
  ])('HTTP %i with %s', async (status, body, failure) => {
    const { client } = await talking((_, response) => response.writeHead(status).end(body));
    await expect(client.saberes.get(midia)).rejects.toMatchObject(failure);
  });
});

describe('files', () => {
  const bytesOf = async ({ body }) => {
    const chunks = [];
    for await (const chunk of body) chunks.push(chunk);
    return Buffer.concat(chunks).toString();
  };
  async function withFile(behaviour, options) {
    const mucua = await startMucua(behaviour);
    mucua.addMidia('Roda', { files: { 'roda.txt': 'tambor' } });
    const client = clientFor(mucua.url, options);
    const [item] = (await client.saberes.find({ kind: 'midia' })).items;
    return { mucua, open: (offset) => client.files.open(item, item.content[0], offset) };
  }

  test.each([
    ['root', undefined],
    ['api', 'root'],
  ])('served only at the %s are found there, and the place is remembered', async (media, mediaBase) => {
    const learned = [];
    const { mucua, open } = await withFile(
      { media },
      { mediaBase, onMediaBase: (base) => learned.push(base) },
    );
    expect([await bytesOf(await open()), await bytesOf(await open())]).toEqual(['tambor', 'tambor']);
    expect(learned).toEqual([media]);
    expect(mucua.lines(/download/)).toHaveLength(3);
  });

  test.each([
    [true, 3, 'bor'],
    [false, 0, 'tambor'],
  ])('say where they start when a range is honoured: %s', async (honoursRange, offset, text) => {
    const file = await (await withFile({ honoursRange })).open(3);
    expect([file.offset, file.size, await bytesOf(file)]).toEqual([offset, 6, text]);
  });

  test('cut short fail rather than end early', async () => {
    const { mucua, open } = await withFile();
    mucua.faults.set({ match: /download/, do: 'cut', bytes: 2 });
    await expect(open().then(bytesOf)).rejects.toMatchObject({ kind: 'unreachable' });
  });
});
