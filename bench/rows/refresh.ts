import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { asMember, createMidia, startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import { PERFECT_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 20_000;

export async function* refresh(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, ITEMS);
  const relay = await startRelay(rig, server, PERFECT_LINK);
  const bbx = await loggedInUser(rig, relay.url);
  async function bytesToLearn(added: number): Promise<number> {
    const before = relay.bytes;
    const { stdout } = await rig.run(bbx('catalog', 'update', '--json'));
    assert.equal((JSON.parse(stdout) as { added: number }).added, added);
    return relay.bytes - before;
  }

  const first = await bytesToLearn(ITEMS);
  await asMember(server, (client) => createMidia(client, 'Novidade'));
  yield {
    work: 'Refreshing 20,000 after one new item',
    value: await bytesToLearn(1),
    unit: 'B',
    baseline: { name: 'first update', value: first },
    limit: 0.02,
  };
}
