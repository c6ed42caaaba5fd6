import assert from 'node:assert/strict';
import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { SOUGHT } from '../rig/archive.js';
import { userWithCatalog } from '../rig/catalog.js';
import { startMucua } from '../rig/mucua.js';
import { BARE_NODE, type User } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 20_000;
const ROUNDS = 9;

export async function* offlineSearch(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, 1);
  const usual = await userWithCatalog(rig, server, ITEMS);
  const tenfold = await userWithCatalog(rig, server, ITEMS * 10);
  let peak = 0;
  async function search(bbx: User, items: number, ...words: string[]): Promise<number> {
    const { stdout, milliseconds, megabytes } = await rig.weigh(
      bbx('search', ...words, '--offline', '--json'),
    );
    const { item_count } = JSON.parse(stdout) as { item_count: number };
    assert.equal(item_count, words.length > 0 ? items * SOUGHT.share : items);
    peak = Math.max(peak, megabytes);
    return milliseconds;
  }

  const times = await medians(ROUNDS, {
    node: () => rig.time(BARE_NODE),
    word: () => search(usual, ITEMS, SOUGHT.word),
    all: () => search(usual, ITEMS),
    tenfold: () => search(tenfold, ITEMS * 10),
  });
  const baseline = { name: 'node -e 0', value: times.node };
  yield { work: 'Offline search in 20,000 items', value: times.word, unit: 'ms', baseline, limit: 12 };
  yield { work: '  when every item matches', value: times.all, unit: 'ms', baseline, limit: 12 };
  yield {
    work: '  the same in 200,000',
    value: times.tenfold,
    unit: 'ms',
    baseline: { name: 'in 20,000', value: times.all },
    limit: 10,
  };
  yield { work: '  its memory', value: peak, unit: 'MB', limit: 300 };
}
