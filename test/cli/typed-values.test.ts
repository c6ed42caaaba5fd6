import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';

test('a value that begins with a minus reaches the mucua as typed', async () => {
  const { bbx, mucua } = await startAdmin({}, { files: { 'nota.txt': 'nota' } });
  expect((await bbx('upload nota.txt --location -22.9,-47.0 --yes')).code).toBe(0);
  expect(mucua.db.all('acervo')).toMatchObject([{ location: '-22.9,-47.0' }]);
});
