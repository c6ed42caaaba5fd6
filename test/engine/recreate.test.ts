import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { recreatedItems, recreateItems } from '../../src/engine/send/recreate.js';
import { decodeSaber } from '../../src/sdk/decode.js';
import { CREATE, itemsOn, SEND, WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';
import { attempt, runWithCut } from '../support/cuts.js';
import { startMucua } from '../support/mucua.js';

const FILES = { one: 'one', two: 'two', none: '', text: '# Jongo' };

async function restoring(behaviour) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser({ mucua, as: 'ana', files: FILES });
  const recreation = (key, kind, fields, files) => ({
    key,
    record: decodeSaber(kind, { smid: key, status: 'draft', type: 'imagem', ...fields }),
    place: mucua.home,
    files: files.map(([path, name, caption]) => ({ path: join(bbx.cwd, path), name, caption })),
  });
  const roda = { title: 'Roda', tags: ['jongo'], rights: 'CC BY', status: 'published' };
  const records = [
    recreation('a', 'midia', roda, [
      ['two', 'z.jpg', 'Tambor'],
      ['one', 'a.jpg'],
      ['one', 'b.jpg'],
    ]),
    recreation('twin1', 'midia', { title: 'Igual', is_public: false }, [['one', 'a.jpg']]),
    recreation('twin2', 'midia', { title: 'Igual', is_public: false }, [['one', 'a.jpg']]),
    recreation('bare', 'midia', { title: 'Sem arquivo' }, []),
    recreation('text', 'artigo', { title: 'Texto' }, [
      ['text', 't.md'],
      ['none', 'vazio.txt'],
    ]),
  ];
  const run = async (signal, wanted = records) =>
    recreateItems(await connectionOf(bbx, { signal, waitSeconds: 0.02 }), 'restore', wanted);
  const held = () =>
    itemsOn(mucua)
      .map(({ title, status, is_public, content }) =>
        [title, status, is_public, ...content.map((file) => `${file.path}=${mucua.bytesOf(file)}`)].join(' '),
      )
      .sort();
  return { mucua, bbx, records, run, held };
}

const WHOLE = [
  'Igual draft false a.jpg=one',
  'Igual draft false a.jpg=one',
  'Roda published true z.jpg=two a.jpg=one b.jpg=one',
  'Sem arquivo draft true',
  'Texto draft true t.md=# Jongo vazio.txt=',
];

test('records become items once, published last, and again only after a deletion', async () => {
  const { mucua, bbx, run, held } = await restoring();
  const [roda, twin] = await run();
  expect(held()).toEqual(WHOLE);
  expect(roda).toMatchObject({
    result: 'created',
    notStored: [],
    item: { rights: 'CC BY', tags: ['jongo'] },
  });
  expect(roda.item.content[0].caption).toBe('Tambor');
  expect(
    mucua
      .lines(WRITE)
      .slice(0, 6)
      .map((line) => line.split(' ')[0])
      .join(),
  ).toBe('POST,POST,POST,POST,PUT,POST');
  expect(recreatedItems(await connectionOf(bbx), 'restore').get('a')).toMatchObject({ smid: roda.item.smid });

  const writes = mucua.lines(WRITE).length;
  expect((await run()).map(({ result }) => result)).toEqual(Array(5).fill('already'));
  expect(mucua.lines(WRITE)).toHaveLength(writes);

  mucua.db.remove('acervo', twin.item.smid);
  expect((await run())[1].result).toBe('created');
  expect(held()).toEqual(WHOLE);
});

test('an unknown field is sent, and named when the mucua drops it', async () => {
  const { run, records } = await restoring();
  records[3].record.raw.lingua_original = 'xavante';
  expect((await run(undefined, [records[3]]))[0].notStored).toEqual(['lingua_original']);
});

test('bytes that do not match their digest are not stored, and their record fails alone', async () => {
  const { run, records, held } = await restoring();
  records[1].files[0].digests = { sha256: createHash('sha256').update('other').digest('hex') };
  const results = await run();
  expect(results[1]).toMatchObject({ result: 'failed', failure: { kind: 'file_changed' } });
  expect(held()).toEqual(WHOLE.slice(1));
});

test.each([CREATE, SEND])('a write that lands after its grace leaves no twin: %s', async (match) => {
  const { mucua, run, held } = await restoring();
  let land;
  const until = new Promise((resolve) => (land = resolve));
  mucua.faults.set({ match, skip: 1, do: 'late', until }, { match: SEND, skip: 4, do: () => void land() });
  await run();
  expect(held()).toEqual(WHOLE);
});

const RUNS = Number(process.env.BBX_TEST_RUNS ?? 3);

test(
  'whatever cuts and faults it meets, each record ends as one item',
  async () => {
    const story = fc.record({
      hash: fc.constantFrom('md5', 'opaque'),
      quirks: fc.constantFrom([], QUIRKS),
      attempts: fc.array(attempt, { minLength: 1, maxLength: 3 }),
    });
    const property = fc.asyncProperty(story, async ({ attempts, ...behaviour }) => {
      const { mucua, bbx, run, held } = await restoring({ ...behaviour, sealsPublished: true });
      for (const each of attempts)
        await runWithCut(mucua, bbx, (signal) => run(signal).catch(() => {}), each);
      mucua.faults.set();
      await run();
      expect(held()).toEqual(WHOLE);
      await mucua.close();
    });
    await fc.assert(property, { seed: 1888, numRuns: RUNS, endOnFailure: true });
  },
  RUNS * 40_000,
);
