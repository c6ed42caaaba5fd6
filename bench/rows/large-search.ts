import assert from 'node:assert/strict';
import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { SOUGHT } from '../rig/archive.js';
import { userWithCatalog } from '../rig/catalog.js';
import { startMucua } from '../rig/mucua.js';
import { BARE_NODE } from '../rig/programs.js';
import type { Rig } from '../rig/rig.js';
import { Terminal } from '../rig/terminal.js';

const ITEMS = 50_000;
const ROUNDS = 7;
const PREPARING_MS = 3000;

/** With `--offline`, so that the figures are bbx's own, and not those of the practice mucua's search. */
export async function* largeSearch(rig: Rig): AsyncGenerator<Row> {
  const bbx = await userWithCatalog(rig, await startMucua(rig, 1), ITEMS);
  let peak = 0;
  async function run(expected: number, ...args: string[]): Promise<number> {
    const { stdout, milliseconds, megabytes } = await rig.weigh(bbx(...args, '--offline', '--json'));
    const { item_count, total } = JSON.parse(stdout) as { item_count?: number; total?: number };
    assert.equal(item_count ?? total, expected);
    peak = Math.max(peak, megabytes);
    return milliseconds;
  }
  const times = await medians(ROUNDS, {
    node: () => rig.time(BARE_NODE),
    search: () => run(ITEMS * SOUGHT.share, 'search', SOUGHT.word, 'registro'),
    stats: () => run(ITEMS, 'stats'),
  });
  const timed = { unit: 'ms', baseline: { name: 'node -e 0', value: times.node } } as const;
  yield { work: 'All fields of 50,000 items', value: times.search, ...timed, limit: 15 };
  yield { work: '  stats', value: times.stats, ...timed, limit: 15 };
  yield { work: '  their memory', value: peak, unit: 'MB', limit: 200 };

  const terminal = new Terminal(rig, bbx('tui', '--offline', '--no-slow'));
  await terminal.receives('Roda de jongo');
  await terminal.bytesFor('/');
  await terminal.bytesDuring(PREPARING_MS);
  let round = 0;
  const typed = await medians(ROUNDS, {
    async word() {
      const [word, row] = round++ % 2 ? ['divino', 'Festa do'] : ['farinha', 'Casa de'];
      await terminal.bytesFor(`\x15${word.slice(0, 2)}`, 200);
      // The third letter is the first that searches.
      return terminal.millisecondsFor(word.charAt(2), row);
    },
  });
  yield { work: '  on the screens, from a key to its rows', value: typed.word, ...timed, limit: 3 };
  await terminal.quit('\x03');
}
