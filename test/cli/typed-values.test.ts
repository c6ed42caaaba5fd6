import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

test('a value that begins with a minus reaches the mucua as typed', async () => {
  const { bbx, mucua } = await startAdmin({}, { files: { 'nota.txt': 'nota' } });
  expect((await bbx('upload nota.txt --location -22.9,-47.0 --yes')).code).toBe(0);
  expect(mucua.db.all('acervo')).toMatchObject([{ location: '-22.9,-47.0' }]);
});

test.each([
  [['upload', 'a.txt', '--tags', '--dry-run'], 'missing_value'],
  [['upload', 'a.txt', '--title', '--private'], 'missing_value'],
  [['upload', 'a.txt', '--galaxia', ''], 'missing_value'],
  [['download', '--tag', '', '-o', 'fora'], 'missing_value'],
  [['pedidos', 'add', '--search', ''], 'missing_value'],
  [['search', '--type', 'audio', '--type', 'video'], 'conflicting_options'],
])('%j is refused before any request', async (args, kind) => {
  const mucua = await startMucua();
  const run = await newUser({ mucua, as: 'ana', files: { 'a.txt': 'a' } })([...args, '--json']);
  expect([run.code, run.error.kind, mucua.lines()]).toEqual([2, kind, []]);
});

test('a flag can still be a value when it is joined on', async () => {
  const mucua = await startMucua();
  await newUser({ mucua, as: 'ana', files: { 'a.txt': 'a' } })('upload a.txt --title=--private');
  expect(mucua.db.all('acervo')).toMatchObject([{ title: '--private', is_public: true }]);
});

test('a partial success in JSON has both its document and an error', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Longe', { is_local: false, files: { 'a.jpg': 'a' } });
  const run = await newUser({ mucua })('download --all -o fora --json');
  expect([run.code, run.error.kind, run.json.results.length]).toEqual([3, 'some_failed', 1]);
});
