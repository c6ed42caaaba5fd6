import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { bytesSource } from '../../src/sdk/index.js';
import { makeCertificate } from '../support/certificates.js';
import { clientFor, memberOf, startMucua } from '../support/mucua.js';
import { startProxy, startRecorder, startServer, startTlsFront, steppedClock } from '../support/servers.js';

const midia = { galaxia_smid: 'G', mucua_smid: 'M', kind: 'midia', smid: 'S' };
const kindOf = (promise) =>
  promise.then(
    () => 'done',
    (error) => error.kind ?? error,
  );

describe('outages', () => {
  test.each([502, 429, 'reset', 'cut', 'portal'])('a read is repeated after %s', async (fault) => {
    const mucua = await startMucua();
    mucua.faults.set({ match: /galaxia/, do: fault });
    expect(await clientFor(mucua.url, { waitSeconds: 30 }).galaxias.list()).toHaveLength(2);
    expect(mucua.lines()).toHaveLength(2);
  });

  test.each([
    ['lose-reply', 'outcome_unknown', 1],
    ['drop-reply', 'outcome_unknown', 1],
    [502, 'outcome_unknown', 0],
    [500, 'server_error', 0],
    ['portal', 'not_the_mucua', 0],
  ])('a write is never resent after %s', async (fault, kind, stored) => {
    const mucua = await startMucua();
    const client = await memberOf(mucua, { waitSeconds: 30 });
    mucua.faults.set({ match: /POST/, do: fault });
    expect(await kindOf(client.saberes.create('midia', mucua.home, { title: 'Roda' }))).toBe(kind);
    expect(mucua.lines(/midia/)).toHaveLength(1);
    expect(mucua.db.all('acervo')).toHaveLength(stored);
  });

  test('writes go one at a time, and a failed one does not block the next', async () => {
    const events = [];
    const url = await startServer(async (request, response) => {
      events.push('start');
      await sleep(20);
      events.push('end');
      response.writeHead(events.length === 2 ? 500 : 200).end('{}');
    });
    const { saberes } = clientFor(url, { token: 'T' });
    expect(await Promise.all([1, 2].map(() => kindOf(saberes.delete(midia))))).toEqual([
      'server_error',
      'done',
    ]);
    expect(events).toEqual(['start', 'end', 'start', 'end']);
  });

  test('a signal ends the wait', async () => {
    const mucua = await startMucua();
    mucua.faults.set({ match: /./, do: 503, times: Infinity });
    const stop = new AbortController();
    const client = clientFor(mucua.url, {
      waitSeconds: 600,
      signal: stop.signal,
      onOutage: () => stop.abort(),
    });
    expect(await kindOf(client.galaxias.list())).toBe('interrupted');
  });

  test('silence times out, before the reply and in the middle of it', async () => {
    for (const handler of [() => {}, (_, response) => response.write('[')]) {
      expect(
        await kindOf(clientFor(await startServer(handler), { timeoutSeconds: 0.1 }).galaxias.list()),
      ).toBe('timed_out');
    }
  });

  test('a slow, steady reply may outlast the timeout', async () => {
    const step = steppedClock();
    const url = await startServer(async (_, response) => {
      for (let drop = 0; drop < 30; drop++) await step(client, 50, () => response.write(' '));
      response.end('[]');
    });
    const client = clientFor(url, { timeoutSeconds: 1 });
    expect(await client.galaxias.list()).toEqual([]);
  });
});

describe('uploads', () => {
  test.each([10, 30_000_000])(
    'a 413 names the file of %i bytes, even when the proxy hangs up in mid-body',
    async (size) => {
      const url = await startServer((request, response) => {
        response.writeHead(413, { 'content-type': 'text/html', connection: 'close' }).end('<html>413</html>');
      });
      const sending = clientFor(url, { token: 'T' }).saberes.attach(
        midia,
        bytesSource('festa.mp4', Buffer.alloc(size)),
      );
      await expect(sending).rejects.toMatchObject({ kind: 'too_large', facts: { name: 'festa.mp4', size } });
    },
  );

  test.each([2, 4])('a file of 3 bytes that turns out to have %i is not stored', async (size) => {
    const mucua = await startMucua();
    const item = { ...mucua.addMidia('Roda'), kind: 'midia' };
    const file = { ...bytesSource('a.txt', Buffer.alloc(size)), size: 3 };
    expect(await kindOf((await memberOf(mucua)).saberes.attach(item, file))).toBe('file_changed');
    expect(mucua.db.get('acervo', item.smid).content).toEqual([]);
  });
});

describe('redirects', () => {
  const redirecting = (status, location) =>
    startRecorder(({ line }, response) =>
      line.includes('/moved') ? [] : response.writeHead(status, { location }).end(),
    );

  test('on the same origin are followed, with the body of a write', async () => {
    const { url, seen } = await redirecting(307, '/moved');
    await clientFor(url, { token: 'T' }).saberes.attach(midia, bytesSource('a.txt', Buffer.from('som')));
    expect(seen[1]).toMatchObject({ line: 'POST /moved', body: seen[0].body });
  });

  test.each([
    ['/wifi', 'not_the_mucua'],
    ['/api/v2/galaxia', 'redirected'],
  ])('to %s on another origin take no token there', async (path, kind) => {
    const elsewhere = await startRecorder();
    const { url } = await redirecting(302, elsewhere.url + path);
    expect(await kindOf(clientFor(url, { token: 'T' }).galaxias.list())).toBe(kind);
    expect(elsewhere.seen).toEqual([]);
  });

  test('in a loop end', async () => {
    const { url, seen } = await redirecting(302, '/again');
    expect(await kindOf(clientFor(url).galaxias.list())).toBe('not_the_mucua');
    expect(seen).toHaveLength(4);
  });
});

describe.each(['directly', 'through a proxy'])('certificates, %s', (way) => {
  async function behindTls(certificate) {
    const mucua = await startMucua();
    const front = await startTlsFront(mucua, certificate);
    const proxy = way === 'directly' ? undefined : await startProxy(front.url);
    const list = (options) =>
      clientFor(front.url, { proxy: { https: proxy?.url }, ...options }).galaxias.list();
    return { mucua, front, proxy, list };
  }

  test('a self-signed one is refused with its fingerprint, then pinned, and refused when it changes', async () => {
    const [first, second] = [makeCertificate(), makeCertificate()];
    const { mucua, front, proxy, list } = await behindTls(first);
    await expect(list()).rejects.toMatchObject({
      kind: 'certificate_untrusted',
      facts: { fingerprint: first.fingerprint },
    });
    expect(await list({ trust: first.fingerprint.toLowerCase() })).toHaveLength(2);
    front.swap(second);
    await expect(list({ trust: first.fingerprint })).rejects.toMatchObject({
      kind: 'certificate_changed',
      facts: { fingerprint: second.fingerprint },
    });
    expect(mucua.lines()).toHaveLength(1);
    if (proxy) expect(proxy.seen).toEqual(Array(3).fill(`CONNECT ${new URL(front.url).host}`));
  });

  test('a private authority vouches only for its own, valid for this address today', async () => {
    const issuer = makeCertificate({ name: 'Rede', isAuthority: true });
    const { front, list } = await behindTls(makeCertificate({ issuer }));
    expect(await kindOf(list())).toBe('certificate_untrusted');
    expect(await kindOf(list({ ca: issuer.cert }))).toBe('done');
    for (const flaw of [{ issuer, days: -1 }, { issuer, ip: '127.0.0.2' }, {}]) {
      front.swap(makeCertificate(flaw));
      expect(await kindOf(list({ ca: issuer.cert }))).toBe('certificate_untrusted');
    }
    expect(await kindOf(list({ insecure: true }))).toBe('done');
  });
});

test('https to a plain mucua says so', async () => {
  const { url } = await startMucua();
  expect(await kindOf(clientFor(url.replace('http:', 'https:')).galaxias.list())).toBe('no_tls');
});

test('a proxy carries plain HTTP, unless the host is exempt', async () => {
  const mucua = await startMucua();
  const proxy = await startProxy(mucua.url);
  await clientFor(mucua.url, { proxy: { http: proxy.url, bypass: '127.0.0.1' } }).galaxias.list();
  expect(proxy.seen).toEqual([]);
  const client = await memberOf(mucua, { proxy: { http: proxy.url.replace('http://', '') } });
  await client.saberes.create('midia', mucua.home, { title: 'Roda' });
  expect(proxy.seen).toEqual([
    `POST ${mucua.url}/api/v2/${mucua.home.galaxia_smid}/${mucua.home.mucua_smid}/acervo/midia`,
  ]);
  const socks = { http: proxy.url.replace('http', 'socks5') };
  expect(await kindOf(clientFor(mucua.url, { proxy: socks }).galaxias.list())).toBe('bad_proxy');
});
