import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { clientFor, startMucua } from '../support/mucua.js';

async function largeArchive(behaviour) {
  const mucua = await startMucua(behaviour);
  mucua.db.together(() => {
    for (let index = 0; index < 400; index++) mucua.addMidia(`Canção ${index} ${'lá '.repeat(300)}`);
  });
  return { mucua, bbx: newUser({ mucua }) };
}

test('under cron, with no HOME and LANG=C, a reader that starts late gets the whole document', async () => {
  const { mucua, bbx } = await largeArchive();
  const { child, ended } = bbx.spawn(['search', '--all', '--json'], { env: { LANG: 'C' } });
  child.stdout.pause();
  await expect.poll(() => child.stdout.readableLength > 0 && mucua.lines().length >= 4).toBe(true);
  child.stdout.resume();
  const { code, json } = await ended;
  expect([code, json.items.length, json.items[0].title.slice(0, 10)]).toEqual([0, 400, 'Canção 399']);
});

test('into `head -1` it ends silently and stops fetching', async () => {
  const { mucua, bbx } = await largeArchive({ pageCap: 10 });
  const { child, ended } = bbx.spawn(['search', '--all']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await ended).toMatchObject({ code: 0, stderr: '' });
  expect(mucua.lines().length).toBeLessThan(40);
});

test('an update that is killed leaves the old copy, and the next run proceeds', async () => {
  const { mucua, bbx } = await largeArchive();
  await bbx('catalog update');
  mucua.requests.length = 0;
  mucua.faults.set({ match: /find/, skip: 2, times: Infinity, do: 'silence' });
  const { child, ended } = bbx.spawn(['catalog', 'update', '--full']);
  // Pages are asked for together, so the count may jump.
  await expect.poll(() => mucua.lines().length).toBeGreaterThanOrEqual(3);
  child.kill('SIGKILL');
  await ended;
  expect(child.signalCode).toBe('SIGKILL');
  mucua.faults.set();
  expect((await bbx('search --offline --json')).json.item_count).toBe(400);
  expect((await bbx('catalog update')).code).toBe(0);
});

test('an offline search never loads the HTTP library', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ mucua });
  await bbx('catalog update');
  // Of all that bbx bundles, only undici needs node:tls.
  const probe = join(bbx.cwd, 'probe.cjs');
  writeFileSync(
    probe,
    `process.on('exit', () => console.error(process.moduleLoadList.includes('NativeModule tls')));`,
  );
  const loadsIt = async (...flags) =>
    (await bbx.spawn(['search', '-q', ...flags], { env: { NODE_OPTIONS: `--require "${probe}"` } }).ended)
      .stderr;
  expect(await Promise.all([loadsIt(), loadsIt('--offline')])).toEqual(['true\n', 'false\n']);
});

test('`demo` prints its address first, serves until Ctrl+C, and shares its archive with --demo', async () => {
  const bbx = newUser();
  const { child, ended, stdout } = bbx.spawn(['demo']);
  await expect.poll(stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\n$/);
  const url = stdout().trim();
  const { item_count } = await clientFor(url, {
    token: await clientFor(url).session.login('ana', 'semente'),
  }).saberes.find({ kind: 'midia' });
  expect(item_count).toBeGreaterThan(0);
  expect((await bbx('--demo search --json')).json.item_count).toBe(item_count);
  expect((await bbx(`demo --json --port ${new URL(url).port}`)).error.kind).toBe('port_taken');
  child.kill('SIGINT');
  expect((await ended).code).toBe(0);
});
