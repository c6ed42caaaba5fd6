import { appendFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { latestToUndo, undoAction } from '../../src/features/history/undo.js';
import { CREATE, SEND } from '../support/archive.js';
import { connectionOf } from '../support/connection.js';
import { runWithCut } from '../support/cuts.js';
import { curator, piped } from '../support/history.js';

const DOWNLOAD = /acervo\/download/;
const midiasOn = ({ mucua, filesOf }) =>
  mucua.db.all('acervo').map((item) => ({ ...item, files: filesOf(item) }));

/** A fault's `until`, for a write that the mucua does only when `land` is called. */
function heldWrite(onArrival = () => {}) {
  const held = { land: undefined };
  held.until = {
    then(act) {
      held.land = act;
      onArrival();
    },
  };
  return held;
}

/** Presses Ctrl+C while the mucua is slow with a write. */
async function interrupted({ mucua, bbx }, command, match) {
  const stop = new AbortController();
  const held = heldWrite(() => stop.abort());
  mucua.faults.set({ match, do: 'delay', until: held.until });
  expect((await bbx(command, { signal: stop.signal })).code).toBe(130);
  return held;
}

const landsAtRead = ({ mucua }, held, skip) =>
  mucua.faults.set({ match: /^GET .*acervo\/midia/, skip, do: () => void held.land() });

describe('keep, then remove', () => {
  test('undoing an upload keeps what is no longer on the disk, and refuses what it cannot keep', async () => {
    const world = await curator({}, { 'd/a.dat': 'one', 'd/b.dat': 'two', 'd/c.dat': 'three' });
    const { mucua, bbx, history } = world;
    await bbx('upload d');
    rmSync(join(bbx.cwd, 'd/a.dat'));
    writeFileSync(join(bbx.cwd, 'd/b.dat'), 'TWO');

    mucua.faults.set({ match: DOWNLOAD, do: 404, times: Infinity });
    const refused = await bbx('imports undo --yes --json --wait 0');
    expect(refused.code).toBe(3);
    expect(refused.json.items.map(({ result }) => result)).toEqual(['failed', 'failed', 'deleted']);

    mucua.faults.set();
    expect((await bbx('undo --yes')).rows.map((row) => row[1])).toEqual(['deleted', 'deleted']);
    expect(midiasOn(world)).toEqual([]);
    for (const { id, command } of await history())
      if (command.includes('undo')) await bbx(`undo ${id} --yes`);
    expect(
      midiasOn(world)
        .map(({ files }) => files[0][2])
        .sort(),
    ).toEqual(['one', 'three', 'two']);
  });

  test('only twins that add nothing are offered, and the survivor gets back what the mucua drops', async () => {
    const world = await curator({ quirks: ['annex-drop'] });
    const { mucua, bbx, stored, filesOf } = world;
    const add = (title, bytes, fields) => mucua.addMidia(title, { files: { 'a.dat': bytes }, ...fields });
    const told = { author: 'Rosa', rights: 'CC BY' };
    const [kept, spare] = [add('Roda', 'one', told), add('Roda', 'one')];
    add('Roda', 'one', { description: 'Its own story' });
    add('Roda', 'one', { is_public: false });
    const [, second] = [add('Festa', 'two', told), add('a', 'two')];

    const offered = await bbx('audit --only duplicate');
    expect(offered.rows.map(([ref]) => ref).sort()).toEqual([spare.ref, second.ref].sort());
    const run = await bbx('midia delete - --yes --json', piped([spare, second]));
    expect(run.error.kind).toBe('drops_shared_files');
    expect(stored(spare)).toBeUndefined();
    expect(stored(second)).toBeDefined();
    expect(filesOf(stored(kept))).toEqual([['a.dat', null, 'one']]);

    expect((await bbx(`midia delete ${second.ref} --yes --no-keep`)).code).toBe(0);
    expect(midiasOn(world).at(-1).files).toEqual([['a.dat', null, 'two']]);
  });

  test('under opaque sums, a twin that this computer sent gets its file back', async () => {
    const world = await curator(
      { quirks: ['annex-drop'], hash: 'opaque' },
      { 'a.dat': 'one', 'b.dat': 'two' },
    );
    const { mucua, bbx } = world;
    await bbx('upload a.dat');
    await bbx(`midia attach ${midiasOn(world)[0].smid} b.dat`);
    for (const bytes of ['one', 'two'])
      await bbx(`midia delete ${mucua.addMidia('Twin', { files: { 'c.dat': bytes } }).ref} --yes`);
    expect(midiasOn(world)).toMatchObject([
      {
        files: [
          ['a.dat', null, 'one'],
          ['b.dat', null, 'two'],
        ],
      },
    ]);
  });

  test('so does an unlisted twin that only the history knows to be hidden', async () => {
    const { mucua, bbx, stored, filesOf } = await curator({ quirks: ['annex-drop', 'public-find'] });
    const [hidden, twin] = ['Roda', 'Twin'].map((title) =>
      mucua.addMidia(title, { files: { 'a.dat': 'one' } }),
    );
    await bbx(`midia edit ${hidden.ref} --private`);
    // As after a kill before the reply.
    for (const path of readdirSync(bbx.home, { recursive: true }))
      if (/private-items|catalog$/.test(path)) rmSync(join(bbx.home, path), { recursive: true, force: true });
    await bbx(`midia delete ${twin.ref} --yes`);
    expect(filesOf(stored(hidden))).toEqual([['a.dat', null, 'one']]);
  });

  test.each(['md5', 'opaque'])(
    'a file that has grown replaces its half in the same item (%s)',
    async (hash) => {
      const world = await curator({ hash }, { 'd/fita.dat': 'first half', 'd/other.dat': 'old' });
      const { bbx } = world;
      await bbx('upload d');
      const [{ smid }] = midiasOn(world);
      await bbx(`midia caption ${smid} 1 Tambor`);
      appendFileSync(join(bbx.cwd, 'd/fita.dat'), ', second half');
      writeFileSync(join(bbx.cwd, 'd/other.dat'), 'not the old one');
      expect((await bbx('upload d')).code).toBe(0);
      expect(midiasOn(world)).toMatchObject([
        { smid, files: [['fita.dat', 'Tambor', 'first half, second half']] },
        { files: [['other.dat', null, 'old']] },
        { files: [['other.dat', null, 'not the old one']] },
      ]);
      expect((await bbx('imports verify')).code).toBe(0);
    },
  );
});

describe('a doubt outlives its command', () => {
  test('undo waits for a deletion that was interrupted, and leaves on record one that has not landed', async () => {
    const world = await curator();
    const { mucua, bbx } = world;
    const roda = mucua.addMidia('Roda', { files: { 'a.dat': 'one' } });
    const held = await interrupted(world, `midia delete ${roda.ref} --yes`, /^DELETE/);
    const early = await bbx('undo --yes --json --wait 0');
    expect({ code: early.code, ...early.json.results[0] }).toMatchObject({ code: 3, result: 'unknown' });

    landsAtRead(world, held, 1);
    expect((await bbx('undo --yes --json')).json.results).toMatchObject([{ result: 'restored' }]);
    expect(midiasOn(world)).toMatchObject([{ is_public: true, files: [['a.dat', null, 'one']] }]);
  });

  test('a stopped delete is finished by repeating it', async () => {
    const world = await curator();
    const items = ['A', 'B'].map((title) => world.mucua.addMidia(title));
    const command = `midia delete ${items.map(({ ref }) => ref).join(' ')} --yes`;
    (await interrupted(world, command, /^DELETE/)).land();
    const again = await world.bbx(command);
    expect({ code: again.code, results: again.rows.map((row) => row[1]) }).toEqual({
      code: 0,
      results: ['deleted', 'deleted'],
    });
  });

  test('an edit that lands after the item was hidden does not leave it public', async () => {
    const world = await curator();
    const { mucua, bbx, stored } = world;
    const [watched, left, other] = ['A', 'B', 'C'].map((title) => mucua.addMidia(title));
    const editLate = async ({ ref }) => {
      const held = heldWrite();
      mucua.faults.set({ match: /^PUT/, do: 'late', until: held.until });
      expect((await bbx(`midia edit ${ref} --author Zé --wait 0.01`)).code).toBe(0);
      return held;
    };

    landsAtRead(world, await editLate(watched), 4);
    expect((await bbx(`midia edit ${watched.ref} --private`)).stderr).toContain('landed late');
    expect(stored(watched).is_public).toBe(false);

    const held = await editLate(left);
    expect((await bbx(`midia edit ${left.ref} --private --wait 0`)).stderr).toContain(
      'could still make it public',
    );
    await held.land();
    await bbx(`midia edit ${other.ref} --author Ana`);
    expect(stored(left).is_public).toBe(false);
  });

  test('hiding is read back, since another computer’s write may cross it', async () => {
    const { mucua, bbx, stored, change } = await curator();
    const roda = mucua.addMidia('Roda');
    let hasCrossed = false;
    const cross = () => {
      if (!hasCrossed && !stored(roda).is_public) hasCrossed = Boolean(change(roda, { is_public: true }));
    };
    mucua.faults.set({ match: /^GET/, do: cross, times: Infinity });
    await bbx(`midia edit ${roda.ref} --private`);
    expect({ hasCrossed, ...stored(roda) }).toMatchObject({ hasCrossed: true, is_public: false });
  });

  test('an undo that is stopped as it ends does not go on to the action before', async () => {
    const { mucua, bbx, stored } = await curator();
    const roda = mucua.addMidia('Roda');
    await bbx(`midia edit ${roda.ref} --private`);
    await bbx(`midia edit ${roda.ref} --author Zé`);
    const connection = await connectionOf(bbx);
    const onEnd = () => Promise.reject(new Error('killed'));
    await expect(undoAction(connection, latestToUndo(connection).id, { onEnd })).rejects.toThrow('killed');

    expect((await bbx('undo --yes')).code).toBe(0);
    expect(stored(roda)).toMatchObject({ is_public: false, author: null });
    await bbx('undo --yes');
    expect(stored(roda).is_public).toBe(true);
  });

  test('deletions come back together, with no listing for each, and no twin from a late create', async () => {
    const world = await curator({ quirks: ['absent-500'] });
    const { mucua, bbx } = world;
    const items = Array.from({ length: 12 }, (_, at) =>
      mucua.addMidia(`${at}`, { files: { 'a.dat': `${at}` } }),
    );
    await bbx('midia delete - --yes', piped(items));
    const held = heldWrite();
    mucua.faults.set(
      { match: CREATE, do: 'late', until: held.until },
      { match: SEND, skip: 3, do: () => void held.land() },
    );
    mucua.requests.length = 0;
    expect((await bbx('undo --yes --wait 0.01')).code).toBe(0);
    expect(midiasOn(world).map(({ files }) => files.length)).toEqual(items.map(() => 1));
    expect(mucua.lines(/find/).length).toBeLessThan(8);
  });

  test('undo removes the item that a restore left half-made', async () => {
    const world = await curator();
    const { mucua, bbx } = world;
    const roda = mucua.addMidia('Roda', { files: { 'a.dat': 'one', 'b.dat': 'two' } });
    await bbx('backup create bag');
    mucua.db.remove('acervo', roda.smid);
    const restore = (signal) => bbx('backup restore bag --yes', { signal });
    await runWithCut(mucua, bbx, restore, { faults: [], cut: { at: 1, isDone: true, torn: 0 } });
    expect(midiasOn(world)).toMatchObject([{ files: [['a.dat', null, 'one']] }]);
    mucua.faults.set();
    expect((await bbx('undo --yes --json')).json.results).toMatchObject([{ result: 'deleted' }]);
    expect(midiasOn(world)).toEqual([]);
  });
});
