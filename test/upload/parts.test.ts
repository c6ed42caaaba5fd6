import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { itemsOn, SEND, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { attempt, runWithCut } from '../support/cuts.js';
import { startMucua } from '../support/mucua.js';

const note = (title) => `---\ntitle: ${title}\n---\n![Tambor](fotos/tambor.png)\n`;
const FILES = {
  'd/a.md': note('A'),
  'd/b.md': note('B'),
  'd/fotos/tambor.png': 'tambor',
  'd/roda.jpg': 'jpeg',
  'd/roda.nef': 'raw',
};

async function ana(files, behaviour) {
  const mucua = await startMucua(behaviour);
  const held = () =>
    itemsOn(mucua)
      .map(({ content }) =>
        content.map(({ path, caption }) => (caption ? `${path}=${caption}` : path)).join(' '),
      )
      .sort();
  return { mucua, bbx: newUser({ mucua, as: 'ana', files }), held };
}

test('a lead that comes late joins its parts, and goes before them', async () => {
  const { mucua, bbx, held } = await ana({ 'd/roda.jpg': 'jpeg', 'd/roda.nef': 'raw' });
  mucua.faults.set({ match: SEND, do: 413 });
  expect([(await bbx('upload d --group name')).code, held()]).toEqual([3, ['roda.nef']]);
  expect([(await bbx('upload d --group name')).code, held()]).toEqual([0, ['roda.jpg roda.nef']]);
});

test('a private part does not join a public midia', async () => {
  const { bbx, held } = await ana({ 'd/roda.jpg': 'jpeg' });
  await bbx('upload d');
  writeFileSync(join(bbx.cwd, 'd/roda.nef'), 'raw');
  expect([(await bbx('upload d --group name --private')).code, held()]).toEqual([
    3,
    ['roda.jpg', 'roda.nef'],
  ]);
});

test('a picture is not sent without its artigo', async () => {
  const { mucua, bbx } = await ana({ 'd/a.md': note('A'), 'd/fotos/tambor.png': 'tambor' });
  mucua.faults.set({ match: SEND, do: 413 });
  expect([(await bbx('upload d')).rows.map((row) => row[1]), itemsOn(mucua)]).toEqual([
    ['failed', 'failed'],
    [],
  ]);
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 3);

test(
  'whatever cuts and faults it meets, each item ends with its own files, in order and captioned',
  async () => {
    const story = fc.record({
      hash: fc.constantFrom('md5', 'opaque'),
      attempts: fc.array(attempt, { minLength: 1, maxLength: 2 }),
    });
    const property = fc.asyncProperty(story, async ({ hash, attempts }) => {
      const { mucua, bbx, held } = await ana(FILES, { hash });
      const command = 'upload d --group name --wait 0.02';
      for (const each of attempts) await runWithCut(mucua, bbx, (signal) => bbx(command, { signal }), each);
      mucua.faults.set();
      expect((await bbx(command)).code).toBe(0);
      expect(held()).toEqual(['a.md tambor.png=Tambor', 'b.md tambor.png=Tambor', 'roda.jpg roda.nef']);

      const writes = mucua.lines(WRITE).length;
      expect((await newUser({ mucua, as: 'ana', files: FILES })(command)).code).toBe(0);
      expect(mucua.lines(WRITE)).toHaveLength(writes);
      await bbx('imports undo --yes');
      expect(held().join('')).toBe('');
      await mucua.close();
    });
    await fc.assert(property, { seed: 1835, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 40_000,
);
