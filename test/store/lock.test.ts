import { join } from 'node:path';
import { expect, test } from 'vitest';
import { FORMATS } from '../../src/store/formats.js';
import { JsonFile } from '../../src/store/json-file.js';
import { lockHolder, withLock } from '../../src/store/lock.js';
import { scratchFolder } from '../support/mucua.js';

test('a lock has one holder, leaves other locks free, and is released by a failure', async () => {
  const folder = scratchFolder();
  const work = withLock(folder, 'sync', async () => {
    await expect(withLock(folder, 'sync', async () => 1)).rejects.toMatchObject({
      kind: 'locked',
      facts: { pid: process.pid },
    });
    throw new Error(await withLock(folder, 'pedidos', async () => 'free'));
  });
  await expect(work).rejects.toThrow(/^free$/);
  expect(lockHolder(folder, 'sync')).toBeUndefined();
});

test('a claim from before a reboot, or a torn one, holds nothing although its pid is alive', async () => {
  const folder = scratchFolder({ 'locks/sync/torn.json': '{"vers' });
  new JsonFile(join(folder, 'locks/sync/old.json'), FORMATS.lock).write({
    pid: process.pid,
    birth: 'another-boot:1',
    since: '',
  });
  expect(await withLock(folder, 'sync', async () => 'done')).toBe('done');
});
