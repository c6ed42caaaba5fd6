import type { Row } from '../report.js';
import { randomFiles } from '../rig/files.js';
import { startMucua } from '../rig/mucua.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';
import { uploadWithBbx, uploadWithCurl } from '../rig/uploads.js';

/** One round is enough, since the link sets the pace. */
export async function* smallFiles(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, 72);
  const route = { server, through: (await startRelay(rig, server, SLOW_LINK)).url };
  const { paths } = randomFiles(rig, 60, 20_000);
  const curl = await uploadWithCurl(rig, route, paths);
  const bbx = await uploadWithBbx(rig, route, paths);
  yield {
    work: '60 files of 20 kB, 200 ms, 4 Mbit/s',
    value: bbx.milliseconds,
    unit: 'ms',
    baseline: { name: 'curl', value: curl.milliseconds },
    limit: 1.15,
  };
}
