import { createHash, randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { digestFile } from '../../src/files/digest.js';
import { fileSource } from '../../src/files/source.js';
import { itemsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';

test('a file larger than the reused buffers arrives byte for byte, and is digested on the way', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: { 'a.bin': randomBytes(9_000_001) } });
  const path = join(bbx.cwd, 'a.bin');
  await bbx('upload a.bin');
  const md5 = createHash('md5').update(readFileSync(path)).digest('hex');
  expect(itemsOn(mucua)[0].content[0].hash_sum).toBe(md5);
  expect(await digestFile(path, ['md5'])).toEqual({ md5 });
  expect((await bbx('imports verify')).rows[0][1]).toBe('proven');
});

test.each([
  ['lost', 'file_missing'],
  ['empty', 'file_empty'],
  ['.', 'not_a_file'],
])('%s cannot be sent: %s', async (name, kind) => {
  await expect(fileSource(join(scratchFolder({ empty: '' }), name))).rejects.toMatchObject({ kind });
});
