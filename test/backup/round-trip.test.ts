import { cpSync, existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { CREATE, SEND, WRITE } from '../support/archive.js';
import { archiveOn, expectValidBag } from '../support/bags.js';
import { newUser } from '../support/bbx.js';
import { scratchFolder, startMucua } from '../support/mucua.js';

const item = fc.record({
  isArtigo: fc.boolean(),
  isElsewhere: fc.boolean(),
  title: fc.constantFrom('Roda', 'Roda', 'Canção 100% “viva”'),
  description: fc.constantFrom('', 'Duas\nlinhas'),
  tags: fc.subarray(['jongo', 'memória']),
  author: fc.constantFrom(null, 'Dona Exemplo'),
  contributor: fc.subarray(['Um, Dois', 'Três']),
  date: fc.constantFrom(null, '1987'),
  is_public: fc.boolean(),
  status: fc.constantFrom('draft', 'published'),
  files: fc.uniqueArray(
    fc.record({
      name: fc.constantFrom('texto.md', 'capa.jpg', 'canção.mp3'),
      bytes: fc.constantFrom('one', 'two', 'three'),
      caption: fc.constantFrom(undefined, 'Legenda'),
    }),
    { selector: ({ name }) => name, maxLength: 3 },
  ),
});
const attempt = fc.record({
  faults: fc.array(
    fc.record({
      match: fc.constantFrom(CREATE, SEND, WRITE, /^PUT/),
      do: fc.constantFrom('lose-reply', 'drop-reply', 'reset', 'portal', 502),
      skip: fc.nat(3),
    }),
    { maxLength: 2 },
  ),
  /** The write at which the power goes, and whether the mucua still does it. */
  cut: fc.option(fc.record({ at: fc.nat(8), isDone: fc.boolean() }), { freq: 4 }),
});
const story = fc.record({
  hash: fc.constantFrom('md5', 'opaque'),
  // Under `publish-call` no mucua can store a caption, so some stories go without the quirks.
  quirks: fc.constantFrom(QUIRKS, QUIRKS, []),
  items: fc.array(item, { minLength: 3, maxLength: 5 }),
  attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }),
});

function fill(mucua, items) {
  const { db, state, home } = mucua;
  const other = db.put('galaxias', {
    ...state.newRecord('Só aqui'),
    description: 'Nossa',
    default_mucua: home.mucua_smid,
  });
  // The first item has a twin, which must stay a second item.
  for (const { isArtigo, isElsewhere, title, files, ...fields } of [items[0], ...items]) {
    const content = files.map(({ name, bytes, caption }) => ({
      ...state.keepBytes(name, Buffer.from(bytes)),
      caption,
    }));
    if (!isArtigo && files.length > 0) content.push(state.keepBytes('_thumb.jpg', Buffer.from('thumb')));
    (isArtigo ? mucua.addArtigo : mucua.addMidia)(title, {
      ...fields,
      content,
      ...(isElsewhere && { galaxia_smid: other.smid }),
    });
  }
}

/** Runs until a write arrives, then puts bbx's state back as it was on disk at that instant. */
async function runWithCut(mucua, bbx, command, { faults, cut }) {
  const state = join(bbx.home, 'state/mucuas');
  const snapshot = join(scratchFolder(), 'mucuas');
  const power = new AbortController();
  const until = {
    then(act) {
      cpSync(state, snapshot, { recursive: true, filter: (path) => !path.endsWith('locks') });
      mucua.faults.set({ match: /./, do: 503, times: Infinity });
      power.abort();
      if (cut.isDone) act();
    },
  };
  mucua.faults.set(...(cut ? [{ match: WRITE, skip: cut.at, do: 'delay', until }] : []), ...faults);
  await bbx(command, { signal: power.signal });
  if (!existsSync(snapshot)) return;
  rmSync(state, { recursive: true });
  cpSync(snapshot, state, { recursive: true });
}

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 6);

test(
  'a backup restored into an empty mucua, through lost replies and power cuts, equals the original',
  async () => {
    const property = fc.asyncProperty(story, async ({ hash, quirks, items, attempts }) => {
      const [original, empty] = [
        await startMucua({ hash, quirks }),
        await startMucua({ hash, quirks, sealsPublished: true }),
      ];
      fill(original, items);
      const bag = join(scratchFolder(), 'bag');
      expect((await newUser({ mucua: original, as: 'ana' })(['backup', 'create', bag])).code).toBe(0);
      expectValidBag(bag);

      const bbx = newUser({ mucua: empty, as: 'ana' });
      const command = ['backup', 'restore', bag, '--yes', '--wait', '0.02'];
      for (const each of attempts) await runWithCut(empty, bbx, command, each);
      empty.faults.set();
      expect(await bbx(command)).toMatchObject({ code: 0 });

      // An item that failed in one attempt is made in a later one, and so is newer than its neighbours.
      const sorted = (mucua) =>
        archiveOn(mucua, { captions: quirks.length === 0 })
          .map((each) => JSON.stringify(each))
          .sort();
      const galaxiasOn = ({ db }) => db.all('galaxias').map(({ name, description }) => [name, description]);
      expect(sorted(empty)).toEqual(sorted(original));
      expect(galaxiasOn(empty)).toEqual(galaxiasOn(original));
      await Promise.all([original.close(), empty.close()]);
    });
    await fc.assert(property, { seed: 8493, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 40_000,
);
