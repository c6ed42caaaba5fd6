import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { curlParallel, loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';

const ITEMS = 3000;
const PAGE_SIZE = 100;

/** One round is enough, since the link sets the pace. */
export async function* firstCatalog(rig: Rig): AsyncGenerator<Row> {
  const { url } = await startRelay(rig, await startMucua(rig, ITEMS), { ...SLOW_LINK, roundTripMs: 600 });
  const bbx = await loggedInUser(rig, url);
  const pages = Array.from(
    { length: ITEMS / PAGE_SIZE },
    (_, index) =>
      `${url}/api/v2/acervo/find?ordem_campo=created&ordem_decrescente=true&pag_atual=${index + 1}&pag_tamanho=${PAGE_SIZE}`,
  );
  const curl = await rig.time(curlParallel(rig, pages, '--compressed'));
  const { stdout, milliseconds } = await rig.run(bbx('catalog', 'update', '--json'));
  assert.equal((JSON.parse(stdout) as { added: number }).added, ITEMS);
  yield {
    work: 'First catalogue of 3,000 items, 600 ms',
    value: milliseconds,
    unit: 'ms',
    baseline: { name: 'parallel curl', value: curl },
    limit: 2.2,
  };
}
