import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { randomFiles } from '../rig/files.js';
import { asMember, startMucua } from '../rig/mucua.js';
import { curlParallel, loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const FILES = 60;
const ROUNDS = 3;

export async function* verify(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig);
  const { url } = await startRelay(rig, server, SLOW_LINK);
  const bbx = await loggedInUser(rig, url);
  await rig.run(bbx('upload', randomFiles(rig, FILES, 20_000).folder, '--yes'));
  const { items } = await asMember(server, (client) =>
    client.saberes.find({ kind: 'midia', perPage: FILES }),
  );
  const urls = items.map(
    (item) => `${url}/api/v2/${item.galaxia_smid}/${item.mucua_smid}/acervo/download/${item.smid}`,
  );

  const times = await medians(ROUNDS, {
    curl: () => rig.time(curlParallel(rig, urls)),
    bbx: () => rig.time(bbx('imports', 'verify')),
  });
  yield {
    work: 'Verify 60 of 20 kB, 200 ms, 4 Mbit/s',
    value: times.bbx,
    unit: 'ms',
    baseline: { name: 'parallel curl', value: times.curl },
    limit: 1.5,
  };
}
