import fs, { writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

test('a JSON file is opened to see whether it is a sidecar only when it is new or has changed', async () => {
  const takeout = '{"photoTakenTime": {"timestamp": "1"}}';
  const files = { 'f/a.json': takeout, 'f/b.json': '{}' };
  const bbx = newUser({ mucua: await startMucua(), as: 'ana', files });
  const spy = vi.spyOn(fs, 'readFileSync');
  syncBuiltinESMExports();
  onTestFinished(() => {
    spy.mockRestore();
    syncBuiltinESMExports();
  });
  async function upload() {
    spy.mockClear();
    const { rows } = await bbx('upload f');
    const read = spy.mock.calls.flatMap(([path]) => /f\/\w\.json$/.exec(String(path)) ?? []);
    return { results: rows.map((row) => row[1]), read: [...new Set(read)] };
  }
  expect(await upload()).toEqual({ results: ['ignored', 'uploaded'], read: ['f/a.json', 'f/b.json'] });
  expect(await upload()).toEqual({ results: ['ignored', 'skipped'], read: [] });
  writeFileSync(join(bbx.cwd, 'f/b.json'), takeout);
  expect(await upload()).toEqual({ results: ['ignored', 'ignored'], read: ['f/b.json'] });
});
