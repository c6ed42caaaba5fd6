import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { clientFor } from '../support/mucua.js';

const place = { galaxia_smid: 'G', mucua_smid: 'M' };
const raw = { name: 'A', future: 1 };

// prettier-ignore
test.each([
  ['POST /galaxia/M {"description":"","is_public":true,"name":"A"}', (c) => c.galaxias.create('M', { name: 'A' })],
  ['PUT /galaxia/G {"name":"B","future":1}', (c) => c.galaxias.update({ smid: 'G', raw: { ...raw, default_mucua: 'M' } }, { name: 'B' })],
  ['DELETE /G/galaxia/content?hash_sum=h', (c) => c.galaxias.removePicture('G', 'h')],
  ['POST /G/mucua {"description":"","is_public":true,"name":"A"}', (c) => c.mucuas.create('G', { name: 'A' })],
  ['PUT /G/mucua/M {"name":"A","future":1,"is_public":false}', (c) => c.mucuas.update('G', { smid: 'M', raw }, { is_public: false })],
  ['DELETE /G/M/mucua/content?hash_sum=h', (c) => c.mucuas.removePicture(place, 'h')],
  ['GET /mucua/find?keywords=ip%C3%AA&pag_atual=1&pag_tamanho=100', (c) => c.mucuas.find('ipê')],
  ['GET /users', (c) => c.mocambolas.list()],
  ['POST /G/M/mocambola {"username":"u","password":"p"}', (c) => c.mocambolas.create(place, { username: 'u', password: 'p' })],
  ['POST /G/M/mocambola/password new_password=n%26&password=p', (c) => c.mocambolas.setPassword(place, 'n&', { password: 'p' })],
  ['POST /G/M/mocambola/recover username=u&recovery_answer=a', (c) => c.mocambolas.recover(place, 'u', 'a')],
  ['DELETE /G/M/mocambola/content/u/h', (c) => c.mocambolas.removePicture(place, 'u', 'h')],
  ['GET /mapa/find?pag_atual=1&pag_tamanho=100', (c) => c.layers.list()],
])('%s', async (expected, call) => {
  const seen = [];
  const server = createServer(async (request, response) => {
    seen.push(`${request.method} ${request.url.replace('/api/v2', '')} ${await text(request)}`.trim());
    response.end('{"items": [], "access_token": "t"}');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  await call(clientFor(`http://127.0.0.1:${server.address().port}`, { token: 't' }));
  expect(seen).toEqual([expected]);
});
