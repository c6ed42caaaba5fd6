import { expect, test } from 'vitest';
import { CREATE, expectExactlyOnce, itemsOn, SEND } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const FILES = { 'd/a.jpg': 'a', 'd/b.jpg': 'b', 'd/c.jpg': 'c' };

test.each([
  ['SIGKILL', 'create', CREATE, null],
  ['SIGKILL', 'upload', SEND, null],
  ['SIGTERM', 'upload', SEND, 130],
])('%s during the %s: the same command continues with the same smid', async (signal, _, match, code) => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua, as: 'ana', files: FILES });
  // The mucua has the whole request, and acts on it once the process is dead.
  const until = { then: (act) => first.child.kill(signal) && first.ended.then(act) };
  mucua.faults.set({ match, skip: 1, do: 'delay', until });
  const first = bbx.spawn(['upload', 'd']);
  expect((await first.ended).code).toBe(code);
  await expect.poll(() => itemsOn(mucua).length).toBe(2);
  const { smid } = itemsOn(mucua)[1];
  const [{ id, state }] = (await bbx('imports list --json')).json.items;
  expect(state).toBe('unfinished');

  const second = await bbx('upload d --json');
  expect([second.code, second.json.import, second.json.results[1].smid]).toEqual([0, id, smid]);
  expect(mucua.lines(match)).toHaveLength(3);
  expectExactlyOnce(mucua, FILES);
});
