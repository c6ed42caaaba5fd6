import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/store/formats.js';
import { readJournals } from '../../src/store/journal.js';
import { CacheFile, JsonFile } from '../../src/store/json-file.js';
import { noteCache, sheetCache } from '../../src/store/stamp-cache.js';
import { scratchFolder } from '../support/mucua.js';

test('the manual names the place of every format', () => {
  const manual = readFileSync(new URL('../../docs/compatibility.md', import.meta.url), 'utf8');
  const places = Object.values(FORMATS).flatMap(({ path, version }) =>
    path ? [path.replace(/\/.*/, '/').replace('*', version)] : [],
  );
  expect(places.filter((place) => !manual.includes(`\`${place}`))).toEqual([]);
});

test('an older file is migrated, an older cache with no migration is ignored, and a newer file is refused', () => {
  const path = join(scratchFolder({ 'a.json': '{"version":2,"old":"x"}' }), 'a.json');
  const migrate = ({ old, ...rest }) => ({ name: old, ...rest });
  expect(new JsonFile(path, { version: 3, migrate }).read()).toEqual({ name: 'x' });
  expect(new CacheFile(path, { version: 3, migrate }).read()).toEqual({ name: 'x' });
  expect(new CacheFile(path, { version: 3 }).read()).toBeUndefined();
  expect(() => new JsonFile(path, { version: 1 }).read()).toThrow(
    expect.objectContaining({ kind: 'store_too_new' }),
  );
});

test('the fixed rate in a version 1 journal becomes a timetable', () => {
  const lines = [
    { version: 1, key: 'k', startedAt: 1 },
    { is: 'run', at: 1, request: { paths: ['fotos'], bytesPerSecond: 2000 } },
  ];
  const state = scratchFolder({
    'imports/a.jsonl': lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
  });
  expect(readJournals({ state })[0].state.request).toEqual({
    paths: ['fotos'],
    timetable: [{ minute: 0, up: 2000, down: null }],
  });
});

test('a cache by stamp answers a later run, only for the same stamp, and deletes its older file', () => {
  const cache = scratchFolder({ 'sheets.json': '{"version":1}', 'notes.json': '{"version":1}' });
  const first = sheetCache({ cache });
  first.set({ hidden: ['a.jpg'] }, '/s.csv', '1:2');
  first.save();
  expect(sheetCache({ cache }).get('/s.csv', '1:2')).toEqual({ hidden: ['a.jpg'] });
  expect(sheetCache({ cache }).get('/s.csv', '1:3')).toBeUndefined();
  expect(noteCache({ cache }).get('/s.csv', '1:2')).toBeUndefined();
  expect(['sheets.json', 'notes.json'].filter((name) => existsSync(join(cache, name)))).toEqual([]);
});
