import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { expectExactlyOnce, itemsOn, textsOn } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { attempt, runWithCut } from '../support/cuts.js';
import { startMucua } from '../support/mucua.js';

const FILES = {
  'd/1/IMG.jpg': 'one',
  'd/1/b.jpg': 'two',
  'd/2/IMG.jpg': 'three',
  'd/2/copy.jpg': 'one',
  'd/texto.md': '---\ntitle: Texto\n---\n',
};

const story = fc.record({
  hash: fc.constantFrom('md5', 'sha256', 'opaque'),
  quirks: fc.constantFrom([], QUIRKS),
  status: fc.constantFrom('draft', 'published'),
  group: fc.constantFrom('file', 'folder'),
  attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }),
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 15);

test(
  'whatever cuts and faults it meets, the same command ends with each file there once',
  async () => {
    const property = fc.asyncProperty(story, async ({ hash, quirks, status, group, attempts }) => {
      const mucua = await startMucua({ hash, quirks, sealsPublished: quirks.length > 0 });
      const bbx = newUser({ mucua, as: 'ana', files: FILES });
      const command = `upload d --group ${group} --tags jongo --status ${status} --wait 0.02`;
      for (const each of attempts) await runWithCut(mucua, bbx, (signal) => bbx(command, { signal }), each);

      mucua.faults.set();
      expect((await bbx(command)).code).toBe(0);
      expectExactlyOnce(mucua, FILES);
      expect(itemsOn(mucua).map(({ tags }) => tags)).toEqual(Array(group === 'file' ? 4 : 3).fill(['jongo']));
      expect(new Set(itemsOn(mucua).map((item) => item.status))).toEqual(new Set([status]));
      // Undo removes only what the journal knows, so this proves that the journal knows everything.
      const { items } = (await bbx('imports undo --yes --json')).json;
      expect(textsOn(mucua)).toEqual([]);
      // An item that was adopted after a lost reply is never deleted, but named.
      const named = items.filter(({ result }) => result === 'emptied');
      expect(
        itemsOn(mucua)
          .map(({ smid }) => smid)
          .sort(),
      ).toEqual(named.map(({ smid }) => smid).sort());
      await mucua.close();
    });
    await fc.assert(property, {
      seed: 1695,
      numRuns: RUNS,
      endOnFailure: true,
    });
  },
  RUNS * 40_000,
);
