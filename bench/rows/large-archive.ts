import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from '../report.js';
import { madeUpFile } from '../rig/archive.js';
import { startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 50_000;

export async function* largeArchive(rig: Rig): AsyncGenerator<Row> {
  const bbx = await loggedInUser(rig, await startMucua(rig, ITEMS));
  const search = await rig.weigh(bbx('search', '--all', '--json'));
  assert.equal((JSON.parse(search.stdout) as { items: unknown[] }).items.length, ITEMS);
  yield { work: 'search --all --json of 50,000 items', value: search.megabytes, unit: 'MB', limit: 150 };

  // The files are put there, since fetching so many would take minutes. The first run knows them by their sums.
  const folder = rig.folder();
  for (let index = 0; index < ITEMS; index++) {
    const { name, text } = madeUpFile(index);
    writeFileSync(join(folder, name), text);
  }
  const download = bbx('download', '--all', '-o', folder);
  await rig.run(download);
  const again = await rig.weigh(download);
  assert.equal(again.stdout.match(/^skipped/gm)?.length, ITEMS);
  yield { work: 'download --all again over 50,000', value: again.megabytes, unit: 'MB', limit: 250 };
}
