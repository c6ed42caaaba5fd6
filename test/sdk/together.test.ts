import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test, vi } from 'vitest';
import { proxyFor } from '../../src/sdk/http/dispatcher.js';
import { listAll } from '../../src/sdk/index.js';
import { clientFor, startMucua } from '../support/mucua.js';
import { startServer, steppedClock, until } from '../support/servers.js';

const midia = { galaxia_smid: 'G', mucua_smid: 'M', kind: 'midia', smid: 'S' };

/** Serves what `pageOf` gives for each page's number, or the status that it gives. */
async function listing(pageOf, options) {
  const seen = { requests: 0, open: 0, most: 0 };
  const url = await startServer(async (request, response) => {
    seen.requests++;
    seen.most = Math.max(seen.most, ++seen.open);
    const page = await pageOf(Number(/pag_atual=(\d+)/.exec(request.url)[1]), seen);
    seen.open--;
    response.writeHead(typeof page === 'number' ? page : 200).end(JSON.stringify(page));
  });
  const client = clientFor(url, options);
  const smids = [];
  const read = async () => {
    for await (const { items } of listAll(client, { kind: 'midia', perPage: 1 }))
      smids.push(...items.map(({ smid }) => Number(smid)));
    return smids;
  };
  return { client, seen, read };
}
const pageWith = (smid, item_count) => ({
  items: [{ smid: String(smid) }],
  item_count,
  page_count: item_count,
});
const upTo = (length) => Array.from({ length }, (_, index) => index + 1);

describe('the pager', () => {
  test.each([1, 3, 9])('asks for %i pages at once, and keeps their order', async (parallel) => {
    const { seen, read } = await listing(
      async (number, now) => {
        if (number === 2) await vi.waitUntil(() => now.requests === 1 + parallel);
        return pageWith(number, 20);
      },
      { parallel },
    );
    expect(await read()).toEqual(upTo(20));
    expect(seen).toMatchObject({ requests: 20 });
    expect(seen.most).toBeLessThanOrEqual(parallel);
  });

  test('narrows for a mucua that takes one request at a time', async () => {
    const { seen, read } = await listing(
      async (number, { open }) => (open > 1 ? 503 : sleep(5, pageWith(number, 30))),
      { waitSeconds: 60 },
    );
    expect(await read()).toEqual(upTo(30));
    expect(seen.requests).toBeLessThan(60);
  });

  test('does not time out behind its own pages', async () => {
    const step = steppedClock();
    const held = [];
    const { client, read } = await listing(
      (number) =>
        number === 1 ? pageWith(1, 13) : new Promise((send) => held.push(() => send(pageWith(number, 13)))),
      { timeoutSeconds: 0.8, parallel: 12 },
    );
    const smids = read();
    await until(() => held.length === 12);
    for (const send of held) await step(client, 100, send);
    expect(await smids).toEqual(upTo(13));
  });

  test.each([
    ['repeats one page', () => pageWith(1, 10_000), 15],
    ['grows without end', (number) => pageWith(number, number + 1), 60],
    ['claims a billion items', (number) => pageWith(number, 1e9), 1],
  ])('fails quickly on a mucua that %s', async (_, pageOf, most) => {
    const { seen, read } = await listing(pageOf);
    await expect(read()).rejects.toMatchObject({ kind: 'listing_broken' });
    expect(seen.requests).toBeLessThanOrEqual(most);
  });
});

test('reads wait out an outage together, asking no more often than one would', async () => {
  const mucua = await startMucua();
  mucua.faults.set({ match: /galaxia/, do: 503, times: 8 });
  let tries = 0;
  const client = clientFor(mucua.url, { waitSeconds: 60, onOutage: () => tries++ });
  await Promise.all(upTo(6).map(() => client.galaxias.list()));
  expect({ tries, requests: mucua.lines().length }).toMatchObject({ tries: 8, requests: 14 });
  expect(client.api.link.transport.traffic.width).toBeLessThan(6);
});

test.each([
  [2, 'done'],
  [9, 'server_error'],
])('a read that answers 500 %i times is tried three times', async (times, outcome) => {
  const mucua = await startMucua();
  mucua.faults.set({ match: /galaxia/, do: 500, times });
  const result = await clientFor(mucua.url)
    .galaxias.list()
    .then(
      () => 'done',
      ({ kind }) => kind,
    );
  expect({ result, requests: mucua.lines().length }).toMatchObject({ result: outcome, requests: 3 });
});

test('a write reuses a connection only soon after the last write was sent', async () => {
  vi.useFakeTimers({ toFake: ['performance'] });
  const ports = [];
  const url = await startServer((request, response) => {
    ports.push(request.socket.remotePort);
    // The reply to the second write is slow on its way, while the mucua's idle clock runs.
    if (ports.length === 3) vi.advanceTimersByTime(4500);
    response.end('[]');
  });
  const client = clientFor(url, { token: 'T' });
  await client.galaxias.list();
  for (let writes = 0; writes < 3; writes++) await client.saberes.delete(midia);
  expect(ports.map((port) => ports.indexOf(port))).toEqual([0, 1, 1, 3]);
});

test.each([
  ['http://127.0.0.1:8000', '127.0.0.0/8', true],
  ['http://10.1.2.3', 'localhost, 10.0.0.0/8', true],
  ['http://11.1.2.3', '10.0.0.0/8,10.0.0.0/99,.2.3', false],
  ['http://[fd00::7]', 'fd00::/8', true],
  ['http://[::1]', '10.0.0.0/0,::1', true],
  ['https://mucua.rede.test', '.REDE.test', true],
  ['https://outrarede.test', 'rede.test', false],
  ['https://rede.test', 'rede.test:443', true],
  ['https://rede.test', 'rede.test:80', false],
  ['https://rede.test', '*', true],
])('%s with no_proxy=%s goes direct: %s', (server, bypass, isDirect) => {
  expect(proxyFor(server, { http: 'proxy.test:3128', bypass })).toBe(
    isDirect ? undefined : 'http://proxy.test:3128',
  );
});
