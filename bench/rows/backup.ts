import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import type { Item } from '../../src/demo/mucua.js';
import { startPracticeMucua } from '../../src/demo/server.js';
import type { Row } from '../report.js';
import { madeUpMidia } from '../rig/archive.js';
import { addHistory, RUNS } from '../rig/bag-history.js';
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
  /** False leaves the records without their files. */
  setFiles(areThere: boolean): void;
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
  const user = await loggedInUser(rig, url);
  const [newBag, oldBag] = [join(rig.folder(), 'bag'), join(rig.folder(), 'bag')];
  const create = user('backup', 'create', oldBag, '--json');
  small.setFiles(false);
  await rig.run(create);
  await addHistory(oldBag, { edits: 5, deletions: 1 });
  small.setFiles(true);
  for (const [work, bag] of [
    ['Backing up 60 files of 20 kB, 200 ms', newBag],
    [`  the same, into a bag with ${RUNS} runs`, oldBag],
  ] as const) {
    const run = await rig.run(user('backup', 'create', bag, '--json'));
    assert.equal(fetchedBy(run), FILES);
    yield {
      work,
      value: run.milliseconds,
      unit: 'ms',
      baseline: { name: 'parallel curl', value: curl },
      limit: 1.6,
    };
  }
  small.served = 0;
  await rig.run(create);
  yield { work: '  files fetched by an unchanged run', value: small.served * 20_000, unit: 'B', limit: 0 };
  await small.close();

  const large = await startArchive(rig, MANY_ITEMS, 10, 100);
  const [member, bag] = [await loggedInUser(rig, large.url), join(rig.folder(), 'bag')];
  const first = await rig.weigh(member('backup', 'create', bag, '--json'));
  assert.equal(fetchedBy(first), MANY_ITEMS);
  yield { work: '  memory, 50,000 items with a file each', value: first.megabytes, unit: 'MB', limit: 250 };
  await addHistory(bag, { edits: 100, deletions: 10 });
  const again = await rig.weigh(member('backup', 'create', bag, '--json'));
  assert.equal(fetchedBy(again), 0);
  yield { work: `  the same, unchanged, with ${RUNS} runs`, value: again.megabytes, unit: 'MB', limit: 250 };
  const log = await rig.weigh(member('backup', 'log', bag, '--json'));
  assert.equal((JSON.parse(log.stdout) as { items: unknown[] }).items.length, RUNS + 1);
  yield { work: '  backup log of the same', value: log.megabytes, unit: 'MB', limit: 250 };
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
  const setFiles = (areThere: boolean): void =>
    db.together(() => items.forEach((item) => db.put('acervo', areThere ? item : { ...item, content: [] })));
  setFiles(true);
  const archive: Archive = { url: server.url, items, served: 0, setFiles, close: () => server.close() };
  return archive;
}
