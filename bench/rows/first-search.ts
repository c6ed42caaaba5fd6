import assert from 'node:assert/strict';
import { medians } from '../medians.js';
import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { curlParallel, loggedInUser } from '../rig/programs.js';
import { PERFECT_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 5000;
const THIN_LINK = { roundTripMs: 600, bitsPerSecond: 40_000 };
const FIND =
  'acervo/find?keywords=jongo&ordem_campo=created&ordem_decrescente=true&pag_atual=1&pag_tamanho=30';

export async function* firstSearch(rig: Rig): AsyncGenerator<Row> {
  const server = await startMucua(rig, ITEMS);
  const thin = await startRelay(rig, server, THIN_LINK);
  const far = await loggedInUser(rig, thin.url);
  const times = await medians(3, {
    curl: () => rig.time(curlParallel(rig, [`${thin.url}/api/v2/${FIND}`], '--compressed')),
    async bbx() {
      const { stdout, stderr, milliseconds } = await rig.run(far('search', 'jongo', '--json'));
      assert.equal((JSON.parse(stdout) as { items: unknown[] }).items.length, 30);
      assert.match(stderr, /search_partial/);
      return milliseconds;
    },
  });
  const curl = { name: 'curl', value: times.curl };
  yield {
    work: 'A first search at 5 kB/s and 600 ms',
    value: times.bbx,
    unit: 'ms',
    baseline: curl,
    limit: 1.5,
  };

  const relay = await startRelay(rig, server, PERFECT_LINK);
  const near = await loggedInUser(rig, relay.url);
  async function bytesOf(...args: string[]): Promise<number> {
    const before = relay.bytes;
    await rig.run(near(...args, '--json'));
    return relay.bytes - before;
  }
  const baseline = { name: 'the listing', value: await bytesOf('catalog', 'update') };
  const page = { unit: 'B', baseline, limit: 0.05 } as const;
  yield { work: 'A page by word, with 5,000 catalogued', value: await bytesOf('search', 'jongo'), ...page };
  yield { work: '  by a filter', value: await bytesOf('search', '--visibility', 'public'), ...page };
}
