import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { advised } from '../support/advice.js';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

test('the advice for a moved login works as printed, and leaves other profiles alone', async () => {
  const [old, moved] = [await startMucua(), await startMucua({ routes: { login: 'POST /entrar' } })];
  const bbx = newUser();
  const login = (url, name) =>
    bbx(`login ${url} --profile ${name} --username ana --password-stdin`, { stdin: 'semente' });
  await login(old.url, 'velha');
  const advice = advised(await login(moved.url, 'nova'), 'config set');
  await bbx(advice.map((word) => (word === 'METHOD /path' ? 'POST /entrar' : word)));
  expect(await login(moved.url, 'nova')).toMatchObject({ code: 0 });
  expect(await login(old.url, 'velha')).toMatchObject({ code: 0 });
});

test('with no description, doctor and upload name the call that is missing', async () => {
  const routes = { upload_midia: 'POST /{g}/{m}/acervo/enviar/{id}', list_rotas: 'GET /{g}/{m}/caminhos' };
  const { bbx, mucua } = await startAdmin({ servesOpenApi: false, routes }, { files: { 'a.txt': 'a' } });
  const checks = Object.fromEntries((await bbx('doctor')).rows.map(([name, , message]) => [name, message]));
  expect(checks).toMatchObject({
    api: expect.stringMatching(/: addMidiaFile, listRotas\.$/),
    rotas: expect.stringContaining('listRotas'),
  });
  expect((await bbx('upload a.txt --json')).error).toMatchObject({
    kind: 'not_offered',
    next: expect.stringContaining('operations.addMidiaFile'),
  });
  expect(itemsOn(mucua)).toEqual([]);
});
