import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { asMember, startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 50_000;
const EDITED = 16;
const DELETED = 15;

export async function* changes(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, ITEMS);
  const bbx = await loggedInUser(rig, server);
  await rig.run(bbx('catalog', 'update'));
  const update = await rig.weigh(bbx('catalog', 'update', '--full'));
  await asMember(server, async ({ saberes }) => {
    const { items } = await saberes.find({ kind: 'midia', perPage: EDITED + DELETED });
    for (const item of items.slice(0, EDITED)) await saberes.update(item, { description: 'Outra' });
    for (const item of items.slice(EDITED)) await saberes.delete(item);
  });
  const run = await rig.weigh(bbx('changes', '--json'));
  assert.equal((JSON.parse(run.stdout) as { items: unknown[] }).items.length, EDITED + DELETED);
  const baseline = { name: 'catalog update --full', value: update.milliseconds };
  yield { work: 'changes over 50,000 items', value: run.milliseconds, unit: 'ms', baseline, limit: 1.3 };
  yield { work: '  memory', value: run.megabytes, unit: 'MB', limit: 250 };
}
