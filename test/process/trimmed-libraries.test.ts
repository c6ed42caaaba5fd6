import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { makeCertificate } from '../support/certificates.js';
import { startMucua } from '../support/mucua.js';
import { startProxy, startTlsFront } from '../support/servers.js';

// Only the built program has the libraries as scripts/trim leaves them.

test('it saves a setting and reads it back', async () => {
  const bbx = newUser({ env: { BBX_LOCALE: '' } });
  expect((await bbx.spawn(['config', 'set', 'locale', 'it-IT']).ended).code).toBe(0);
  expect((await bbx.spawn(['config', 'get', 'locale']).ended).stdout).toBe('it-IT\n');
});

test('it tunnels through a proxy, and still judges the certificate', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda');
  const certificate = makeCertificate();
  const front = await startTlsFront(mucua, certificate);
  const proxy = await startProxy(front.url);
  const bbx = newUser({ mucua: front, env: { https_proxy: proxy.url } });

  expect((await bbx.spawn(['search', '--json']).ended).error.kind).toBe('certificate_untrusted');
  const trusting = await bbx.spawn(['search', '--json', '--trust', certificate.fingerprint]).ended;
  expect(trusting.json.items).toMatchObject([{ title: 'Roda' }]);
  expect(proxy.seen).toContain(`CONNECT ${new URL(front.url).host}`);
});
