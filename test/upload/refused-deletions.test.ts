// The paths that delete or overwrite, where something gets in their way.
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { PartialFile } from '../../src/files/partial-file.js';
import { expectExactlyOnce, itemsOn, SEND, textsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import * as promises from 'node:fs/promises';

vi.mock('node:fs/promises', { spy: true });

const refusal = () => Response.json({ detail: 'no' }, { status: 400 });

async function ana(files = { 'd/a.jpg': 'a', 'd/b.jpg': 'b' }) {
  const mucua = await startMucua();
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }) };
}

test('an empty midia that cannot be deleted is named, and filled by the next run', async () => {
  const { mucua, bbx } = await ana();
  mucua.faults.set({ match: SEND, do: 413 }, { match: /^DELETE/, do: refusal });
  const { stderr } = await bbx('upload d');
  const { smid } = itemsOn(mucua).find(({ content }) => content.length === 0);
  expect(stderr).toContain(`delete ${smid}`);
  expect((await bbx('upload d/a.jpg --json')).json.results[0].smid).toBe(smid);
  expectExactlyOnce(mucua, ['a', 'b']);
});

test('an empty midia that someone else has filled is not deleted, then or by an undo', async () => {
  const { mucua, bbx } = await ana();
  function fill() {
    const [empty] = itemsOn(mucua);
    mucua.db.put('acervo', { ...empty, content: [mucua.state.keepBytes('x.jpg', Buffer.from('theirs'))] });
  }
  mucua.faults.set({ match: SEND, do: 413 }, { match: SEND, do: fill });
  expect((await bbx('upload d')).code).toBe(3);
  await bbx('imports undo --yes');
  expect(textsOn(mucua)).toEqual(['theirs']);
});

test('an undo that is refused one item removes the rest, and can be repeated', async () => {
  const { mucua, bbx } = await ana();
  await bbx('upload d');
  mucua.faults.set({ match: /^DELETE/, do: refusal });
  expect([(await bbx('imports undo --yes')).code, textsOn(mucua)]).toEqual([3, ['a']]);
  expect([(await bbx('imports undo --yes')).code, textsOn(mucua)]).toEqual([0, []]);
});

test('a removal that the mucua only claims to have done is a failure', async () => {
  const { mucua, bbx } = await ana();
  const { ref } = mucua.addMidia('Roda', { files: { 'a.jpg': 'a' } });
  mucua.faults.set({ match: /^DELETE/, do: () => Response.json({ detail: 'success' }) });
  expect((await bbx(`midia detach ${ref} 1 --yes --json`)).error.kind).toBe('change_not_stored');
});

test('on a disk without links, as FAT is, a download still replaces nothing', async () => {
  const folder = scratchFolder({ '.part': 'new', 'a.jpg': 'mine' });
  const noLinks = Object.assign(new Error('EPERM'), { code: 'EPERM' });
  vi.mocked(promises.link).mockRejectedValueOnce(noLinks).mockRejectedValueOnce(noLinks);
  const partial = new PartialFile(join(folder, '.part'));
  expect([
    await partial.finishAs(join(folder, 'a.jpg')),
    await partial.finishAs(join(folder, 'b.jpg')),
  ]).toEqual([false, true]);
  expect(readdirSync(folder).map((name) => readFileSync(join(folder, name), 'utf8'))).toEqual([
    'mine',
    'new',
  ]);
});

test('resetting the practice mucua leaves a real mucua’s journals alone', async () => {
  const { bbx } = await ana();
  await bbx('upload d');
  const kept = join(bbx.home, 'state/note');
  writeFileSync(kept, '');
  const stop = new AbortController();
  const stdout = { write: (_, done) => (stop.abort(), done()) };
  expect((await bbx('demo --reset', { signal: stop.signal, stdout })).code).toBe(0);
  expect([(await bbx('imports list')).rows.length, existsSync(kept)]).toEqual([1, true]);
});
