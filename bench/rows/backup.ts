import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Item } from '../../src/demo/mucua.js';
import { startPracticeMucua } from '../../src/demo/server.js';
import type { Row } from '../report.js';
import { madeUpMidia } from '../rig/archive.js';
import { loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const FILES = 60;
const MANY_ITEMS = 50_000;

interface Archive {
  url: string;
  items: Item[];
  /** How many files it has been asked for. */
  served: number;
  close(): Promise<void>;
}

export async function* backup(rig: Rig): AsyncGenerator<Row> {
  const small = await startArchive(rig, FILES, FILES, 20_000);
  const { url } = await startRelay(rig, small.url, SLOW_LINK);
  const addresses = small.items.flatMap(({ galaxia_smid, mucua_smid, smid }) => [
    ...['-o', smid, `${url}/api/v2/${galaxia_smid}/${mucua_smid}/acervo/download/${smid}`],
  ]);
  const parallel = ['--parallel', '--parallel-immediate', '--parallel-max', '6'];
  const curl = await rig.time({
    argv: ['curl', '-sS', '--fail', ...parallel, ...addresses],
    cwd: rig.folder(),
  });
  const create = (await loggedInUser(rig, url))('backup', 'create', join(rig.folder(), 'bag'), '--json');
  const first = await rig.run(create);
  assert.equal(fetchedBy(first), FILES);
  yield {
    work: 'Backing up 60 files of 20 kB, 200 ms',
    value: first.milliseconds,
    unit: 'ms',
    baseline: { name: 'parallel curl', value: curl },
    limit: 1.6,
  };
  small.served = 0;
  await rig.run(create);
  yield { work: '  files fetched by an unchanged run', value: small.served * 20_000, unit: 'B', limit: 0 };
  await small.close();

  const large = await startArchive(rig, MANY_ITEMS, 10, 100);
  const again = (await loggedInUser(rig, large.url))('backup', 'create', join(rig.folder(), 'bag'), '--json');
  for (const [work, files] of [
    ['  memory, 50,000 items with a file each', MANY_ITEMS],
    ['  the same, unchanged', 0],
  ] as const) {
    const run = await rig.weigh(again);
    assert.equal(fetchedBy(run), files);
    yield { work, value: run.megabytes, unit: 'MB', limit: 250 };
  }
  await large.close();
}

function fetchedBy({ stdout }: { stdout: string }): number {
  return (JSON.parse(stdout) as { fetched: number }).fetched;
}

/** `count` midias, which share `distinct` files of `bytes` each. */
async function startArchive(rig: Rig, count: number, distinct: number, bytes: number): Promise<Archive> {
  const server = await startPracticeMucua({
    folder: rig.folder(),
    empty: true,
    onRequest: ({ line }) => (archive.served += Number(line.includes('/download/'))),
  });
  const { mucua } = server;
  const { db } = mucua;
  const place = {
    galaxia_smid: db.all('galaxias')[0]?.smid ?? '',
    mucua_smid: db.all('mucuas')[0]?.smid ?? '',
  };
  const files = Array.from({ length: distinct }, (_, index) =>
    mucua.keepBytes(`registro-${index}.jpg`, randomBytes(bytes)),
  );
  const items = Array.from({ length: count }, (_, index) => ({
    ...madeUpMidia(index, place),
    content: files.slice(index % distinct, (index % distinct) + 1),
  }));
  db.together(() => items.forEach((item) => db.put('acervo', item)));
  const archive: Archive = { url: server.url, items, served: 0, close: () => server.close() };
  return archive;
}
