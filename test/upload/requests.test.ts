import { expect, it } from 'vitest';
import { planImport } from '../../src/features/upload/plan.js';
import { runImport } from '../../src/features/upload/upload.js';
import { CREATE, expectExactlyOnce, SEND } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { connectionOf } from '../support/connection.js';
import { startMucua } from '../support/mucua.js';

it('sends 60 files into one midia with a request each, and nine more in all', async () => {
  const files = Object.fromEntries(
    Array.from({ length: 60 }, (_, index) => [`festa/foto-${index}.jpg`, `foto ${index}`]),
  );
  const mucua = await startMucua();
  const { code } = await newUser({ mucua, as: 'ana', files })('upload festa --group folder');

  expect(code).toBe(0);
  expectExactlyOnce(mucua, files);
  expect(mucua.lines(/^POST .*token$/)).toHaveLength(1);
  expect(mucua.lines(CREATE)).toHaveLength(1);
  expect(mucua.lines(SEND)).toHaveLength(60);
  // The two listings, four that find the destination, and one look at what was kept.
  expect(mucua.lines(/^GET/)).toHaveLength(7);
  expect(mucua.lines()).toHaveLength(69);
});

it('leaves a plan as it was, so that running it again sends nothing', async () => {
  const mucua = await startMucua();
  const connection = await connectionOf(
    newUser({ mucua, as: 'ana', files: { 'd/a.jpg': 'a', 'd/b.jpg': 'a' } }),
  );
  const { plan } = await planImport(connection, { paths: ['d'], fields: {}, locale: 'en-US' });
  const before = structuredClone(plan);
  const run = async () => (await runImport(connection, plan)).entries.map(({ result }) => result);

  expect([await run(), await run()]).toEqual([
    ['uploaded', 'skipped'],
    ['skipped', 'skipped'],
  ]);
  expect(plan).toEqual(before);
});
