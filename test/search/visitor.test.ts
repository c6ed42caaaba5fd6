import { expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

it('a visitor saves a mucua without an account, but never a portal in its place', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda');
  const bbx = newUser();
  mucua.faults.set({ match: /./, do: 'portal' });
  expect((await bbx(`profiles add ${mucua.url} --wait 0`)).code).toBe(6);
  expect((await bbx('profiles list --json')).json.items).toEqual([]);

  expect((await bbx(`profiles add ${mucua.url} --profile escola --json`)).json).toEqual({
    profile: 'escola',
    server: mucua.url,
  });
  expect((await bbx('search --json')).json.items).toMatchObject([{ title: 'Roda' }]);
});
