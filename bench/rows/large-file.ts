import assert from 'node:assert/strict';
import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { randomFiles, sparseFile } from '../rig/files.js';
import { startMucua } from '../rig/mucua.js';
import { LOOPBACK, type Rig } from '../rig/rig.js';
import { startSink } from '../rig/sink.js';
import { uploadWithBbx, uploadWithCurl } from '../rig/uploads.js';

const FILE_BYTES = 600_000_000;
const ROUNDS = 5;
const MOST_MEGABYTES = 150;
/** "The same", give or take the garbage collector's timing. */
const SAME_MEMORY = 1.1;

/** With `port`, the file goes to the mucua that listens there, which must know the practice account. */
export async function* largeFile(rig: Rig, port?: number): AsyncGenerator<Row> {
  const server = port ? `http://${LOOPBACK}:${port}` : await startMucua(rig);
  const route = { server, through: server };
  const { paths } = randomFiles(rig, 1, FILE_BYTES);
  let peak = 0;
  const { curl, bbx } = await medians(ROUNDS, {
    curl: async () => (await uploadWithCurl(rig, route, paths)).milliseconds,
    async bbx() {
      const { milliseconds, megabytes } = await uploadWithBbx(rig, route, paths);
      peak = Math.max(peak, megabytes);
      return milliseconds;
    },
  });
  const work = `600 MB to ${port ? `port ${port}` : 'the practice mucua'}`;
  yield { work, value: bbx, unit: 'ms', baseline: { name: 'curl -F', value: curl }, limit: 1.4 };
  yield { work: '  its memory', value: peak, unit: 'MB', limit: MOST_MEGABYTES };
  const tenfold = await memoryIntoSink(rig, FILE_BYTES * 10);
  const baseline = { name: '600 MB', value: peak };
  yield { work: '  memory for 6 GB into a sink', value: tenfold, unit: 'MB', baseline, limit: SAME_MEMORY };
}

async function memoryIntoSink(rig: Rig, bytes: number): Promise<number> {
  const server = await startMucua(rig);
  const sink = await startSink(rig, server);
  const { megabytes } = await uploadWithBbx(rig, { server, through: sink.url }, [sparseFile(rig, bytes)]);
  assert.equal(Math.floor(sink.bytes / bytes), 1, 'The file must arrive once, and whole.');
  return megabytes;
}
