import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { asMember, startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 300;

/** curl is given every address, so it neither lists the archive nor logs in. */
export async function* census(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, ITEMS);
  const { url } = await startRelay(rig, server, SLOW_LINK);
  const bbx = await loggedInUser(rig, url);
  const { items } = await asMember(server, (client) =>
    client.saberes.find({ kind: 'midia', perPage: ITEMS }),
  );
  const addresses = items.map(
    ({ galaxia_smid, mucua_smid, smid }) =>
      `${url}/api/v2/${galaxia_smid}/${mucua_smid}/acervo/midia/${smid}/whereis`,
  );
  const curl = await rig.time({
    argv: [
      'curl',
      '-sS',
      '--fail',
      '--parallel',
      '--parallel-immediate',
      '--parallel-max',
      '6',
      ...addresses,
    ],
  });
  const { milliseconds, stdout } = await rig.run(bbx('copies', '--json'));
  const counted = (JSON.parse(stdout) as { items: { copies: number | null }[] }).items;
  assert.deepEqual([addresses.length, counted.filter(({ copies }) => copies === 1).length], [ITEMS, ITEMS]);
  yield {
    work: 'Counting the copies of 300 items, 200 ms',
    value: milliseconds,
    unit: 'ms',
    baseline: { name: 'curl --parallel', value: curl },
    limit: 1.6,
  };
}
