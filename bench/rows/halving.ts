import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { asMember, startChangingMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import { PERFECT_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 5000;

export async function* halving(rig: Rig): AsyncGenerator<Row> {
  const { server, arrive } = await startChangingMucua(rig, ITEMS);
  const relay = await startRelay(rig, server, PERFECT_LINK);
  const bbx = await loggedInUser(rig, relay.url);
  async function bytesToLearn(expected: { added: number; removed: number }): Promise<number> {
    const before = relay.bytes;
    const { added, removed } = JSON.parse(
      (await rig.run(bbx('catalog', 'update', '--json'))).stdout,
    ) as typeof expected;
    assert.deepEqual({ added, removed }, expected);
    return relay.bytes - before;
  }
  const baseline = { name: 'first update', value: await bytesToLearn({ added: ITEMS, removed: 0 }) };
  const row = { unit: 'B', baseline, limit: 0.1 } as const;

  await asMember(server, async ({ saberes }) => {
    for (const item of (await saberes.find({ kind: 'midia', page: 3333, perPage: 1 })).items)
      await saberes.delete(item);
  });
  yield {
    ...row,
    work: 'Refreshing 5,000 after one deletion',
    value: await bytesToLearn({ added: 0, removed: 1 }),
  };
  await arrive(1234.5);
  yield { ...row, work: '  after one old arrival', value: await bytesToLearn({ added: 1, removed: 0 }) };
}
