import { cpSync, existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { CREATE, expectExactlyOnce, itemsOn, SEND, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';

const FILES = {
  'd/1/IMG.jpg': 'one',
  'd/1/b.jpg': 'two',
  'd/2/IMG.jpg': 'three',
  'd/2/copy.jpg': 'one',
  'd/texto.md': '---\ntitle: Texto\n---\n',
};

const fault = fc.record({
  match: fc.constantFrom(CREATE, SEND, WRITE, /^GET/),
  do: fc.constantFrom('lose-reply', 'drop-reply', 'reset', 'portal', 'cut', 500, 502, 504, 413),
  skip: fc.nat(3),
});
const attempt = fc.record({
  faults: fc.array(fault, { maxLength: 2 }),
  /** The write at which the power goes, whether the mucua still does it, and how much of a next line is left. */
  cut: fc.option(fc.record({ at: fc.nat(6), isDone: fc.boolean(), torn: fc.nat(12) }), { freq: 4 }),
});
const story = fc.record({
  hash: fc.constantFrom('md5', 'sha256', 'opaque'),
  group: fc.constantFrom('file', 'folder'),
  attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }),
});

/** Runs until a write arrives, then puts bbx's state back as it was on disk at that instant. */
async function runWithCut(mucua, bbx, command, { faults, cut }) {
  const state = join(bbx.home, 'state/mucuas');
  const snapshot = join(scratchFolder(), 'mucuas');
  const power = new AbortController();
  const cutPower = () => {
    cpSync(state, snapshot, { recursive: true, filter: (path) => !path.endsWith('locks') });
    mucua.faults.set({ match: /./, do: 503, times: Infinity });
    power.abort();
  };
  // `until` is awaited once the whole request has arrived, just before the mucua acts on it.
  const until = {
    then(act) {
      cutPower();
      if (cut.isDone) act();
    },
  };
  const arrival = cut ? [{ match: WRITE, skip: cut.at, do: 'delay', until }] : [];
  mucua.faults.set(...arrival, ...faults);
  await bbx(command, { signal: power.signal });
  if (!existsSync(snapshot)) return;

  rmSync(state, { recursive: true });
  cpSync(snapshot, state, { recursive: true });
  for (const path of readdirSync(state, { recursive: true }).filter((name) => name.endsWith('.jsonl'))) {
    writeFileSync(join(state, path), readFileSync(join(state, path)) + '{"is":"sent"}'.slice(0, cut.torn));
  }
}

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 15);

test(
  'whatever cuts and faults it meets, the same command ends with each file there once',
  async () => {
    const property = fc.asyncProperty(story, async ({ hash, group, attempts }) => {
      const mucua = await startMucua({ hash });
      const bbx = newUser({ mucua, as: 'ana', files: FILES });
      const command = `upload d --group ${group} --tags jongo --wait 0.02`;
      for (const each of attempts) await runWithCut(mucua, bbx, command, each);

      mucua.faults.set();
      expect((await bbx(command)).code).toBe(0);
      expectExactlyOnce(mucua, FILES);
      expect(itemsOn(mucua).map(({ tags }) => tags)).toEqual(Array(group === 'file' ? 4 : 3).fill(['jongo']));
      // Undo removes only what the journal knows, so this proves that the journal knows everything.
      await bbx('imports undo --yes');
      expect(itemsOn(mucua)).toEqual([]);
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
