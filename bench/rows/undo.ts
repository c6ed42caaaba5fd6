import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { randomFiles } from '../rig/files.js';
import { asMember, startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';

export async function* undo(rig: Rig): AsyncGenerator<Row> {
  async function timeToUndo(count: number): Promise<number> {
    const server = await startMucua(rig);
    const bbx = await loggedInUser(rig, server);
    await rig.run(bbx('upload', randomFiles(rig, count, 1000).folder, '--yes'));
    const { stdout: stdin } = await rig.run(bbx('search', '--all'));
    await rig.run({ ...bbx('midia', 'delete', '-', '--yes'), stdin });
    const time = await rig.time(bbx('undo', '--yes'));
    const back = await asMember(server, ({ saberes }) => saberes.find({ kind: 'midia', perPage: 1 }));
    assert.equal(back.item_count, count);
    return time;
  }
  const baseline = { name: 'undoing 200', value: await timeToUndo(200) };
  yield { work: 'Undoing 2,000 deletions', value: await timeToUndo(2000), unit: 'ms', baseline, limit: 12 };
}
