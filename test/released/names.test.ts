import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { publicNames } from './names.js';

it('every command, flag, error kind and SDK export of a release is still there', () => {
  const released = readFileSync(new URL('names.txt', import.meta.url), 'utf8')
    .trim()
    .split('\n');
  const present = new Set(publicNames());
  expect(released.length).toBeGreaterThan(300);
  expect(released.filter((name) => !present.has(name))).toEqual([]);
});
