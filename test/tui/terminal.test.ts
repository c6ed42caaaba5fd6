import { setImmediate } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { foldersFrom, mucuaFolders } from '../../src/store/folders.js';
import { trailFile } from '../../src/store/small-files.js';
import { newUser } from '../support/bbx.js';
import { makeCertificate } from '../support/certificates.js';
import { startMucua } from '../support/mucua.js';
import { startTlsFront } from '../support/servers.js';
import { atTerminal } from '../support/terminal.js';

const RESTORED = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

it('stays within its byte budgets', async () => {
  const { stdout, sees, bytesFor } = atTerminal(newUser({ mucua: await startMucua({ seeded: true }) }));
  await sees(/1–10 of 72/);
  expect(Buffer.byteLength(stdout.text())).toBeLessThanOrEqual(6000);
  expect(await bytesFor('j', /▸ Montando/)).toBeLessThanOrEqual(500);
  for (const range of ['11–20', '21–30', '31–40'])
    expect(await bytesFor('\x1b[C', new RegExp(`${range} of 72`))).toBeLessThanOrEqual(3500);
  await bytesFor('/', /enter search/);
  expect(await bytesFor('x', /\/ x/)).toBeLessThanOrEqual(120);
});

it('moves within 500 bytes among the fullest records, and is silent when idle', async () => {
  const mucua = await startMucua();
  const long = (number, words) => `${number} ${words} `.repeat(40).slice(number);
  for (let number = 0; number < 4; number++) {
    const [description, author, mocambo, rights] = [
      'canção de roda',
      'Conceição',
      'Quilombo São José',
      'CC BY',
    ].map((words) => long(number, words));
    mucua.addMidia(long(number, 'Jongo na praça'), {
      description,
      author,
      mocambo,
      rights,
      files: { [`${long(number, 'foto').slice(0, 90)}.jpg`]: 'x' },
    });
  }
  const { stdout, sees, bytesFor } = atTerminal(newUser({ mucua }));
  await sees(/1–4 of 4/);
  for (const row of [/▸ Jongo na praça 2/, /▸ +Jongo na praça 1/, /▸ 0 Jongo/])
    expect(await bytesFor('j', row)).toBeLessThanOrEqual(500);
  expect(mucua.lines()).toEqual(['GET /api/v2/acervo/find']);

  vi.useFakeTimers({ toFake: ['setTimeout', 'setInterval'] });
  await bytesFor('k', /▸ +Jongo na praça 1/);
  const before = stdout.text();
  for (let second = 0; second < 60; second++) await setImmediate(vi.advanceTimersByTime(1000));
  expect(stdout.text()).toBe(before);
});

it('draws a picture on a big terminal within 10 kB in slow mode', async () => {
  const mucua = await startMucua();
  const { ref } = mucua.addMidia('Roda', { author: 'Coletivo', files: { 'roda.jpg': picture(1) } });
  const { stdout, sees, bytesFor } = atTerminal(newUser({ mucua }), ['tui', `midia/${ref}`], {
    COLORTERM: 'truecolor',
  });
  await sees(/roda\.jpg/);
  Object.assign(stdout, { columns: 140, rows: 40 }).emit('resize');
  await sees(/─{90}/);
  expect(await bytesFor('p', /[▀▄]{3}/)).toBeLessThanOrEqual(10_000);
});

it('switches profile from the status screen, and leaves the commands’ own as it was', async () => {
  const [ipe, rio] = [await startMucua(), await startMucua()];
  const user = newUser();
  await user(`profiles add ${rio.url} --profile rio`);
  await user(`profiles add ${ipe.url} --profile ipe`);
  await user('profiles use ipe');
  const { stdin, sees, exit } = atTerminal(user, ['tui', 'status']);
  await sees(ipe.url);
  stdin.write('trio\r');
  await sees(new RegExp(`rio · visitor[^]*${rio.url}`));
  stdin.write('q');
  expect(await exit).toBe(0);
  expect((await user('profiles list --json')).json.items.find(({ current }) => current).name).toBe('ipe');
});

it.each([
  ['q', 0, ({ stdin }) => stdin.write('q')],
  ['Ctrl+C', 130, ({ stdin }) => stdin.write('\x03')],
  ['a hang-up', 130, ({ hangUp }) => hangUp.abort()],
  ['the end of input', 130, ({ stdin }) => stdin.end()],
])('restores the terminal after %s', async (_, code, end) => {
  const terminal = atTerminal(newUser({ mucua: await startMucua() }));
  await terminal.sees(/still empty/);
  expect(terminal.stdin.isRaw).toBe(true);
  end(terminal);
  expect(await terminal.exit).toBe(code);
  expect(terminal.stdout.text().slice(-60)).toContain(RESTORED);
  expect(terminal.stdin.isRaw).toBe(false);
  expect(terminal.stderr.text()).toBe('');
});

it('acts on keys typed before the first frame', async () => {
  const { sees } = atTerminal(
    newUser({ mucua: await startMucua({ seeded: true }) }),
    [],
    {},
    { typedAhead: '/berimbau\n' },
  );
  await sees(/\/ berimbau[^]*1–3 of 3/);
});

it('welcomes once, in Portuguese, and opens the practice mucua on Enter, marked as such', async () => {
  const user = newUser();
  const first = atTerminal(user, [], { CI: 'true', BBX_LOCALE: '', LANG: 'en_GB.UTF-8' });
  await first.sees(/Boas-vindas[^]*Continue in English\s+▸ Explorar a mucua de treino/);
  expect(first.screen.text()).not.toMatch(/\bana\b/);
  await first.bytesFor('k\r', /Welcome[^]*▸ Explore the practice mucua/);
  await first.bytesFor('\r', /practice mucua · ana[^]*1–10 of 72/);
  await first.sees(/\/ search +n upload .*m menu +\? keys +q quit$/);
  expect(first.stdout.text()).toContain('\x1b]2;Archive · bbx\x07');
  first.stdin.write('q');
  await first.exit;
  await atTerminal(user, [], { BBX_LOCALE: '' }).sees(/practice mucua · ana[^]*1–10 of 72/);
});

it('comes back to the welcome with the same choice selected', async () => {
  const { sees, bytesFor } = atTerminal(newUser());
  await sees(/Welcome/);
  await bytesFor('j\r', /Address/);
  await bytesFor('\x1b', /Welcome[^]*▸ Connect to my mucua/);
});

it('connects from the welcome: address, certificate, login', async () => {
  const certificate = makeCertificate();
  const mucua = await startTlsFront(await startMucua(), certificate);
  const user = newUser();
  const { stdin, sees, bytesFor, exit } = atTerminal(user);
  await sees(/Welcome/);
  await bytesFor('j\rnot an address\r', /not an address[^]*✗/);
  await bytesFor(
    `\x15${mucua.url}\r`,
    new RegExp(`Trust this certificate[^]*${certificate.fingerprint.slice(0, 48)}`),
  );
  await bytesFor('\r', /enter connect/);
  expect((await user('profiles list --json')).json.items).toEqual([]);
  await bytesFor('\r', /▸ Cancel/);
  await bytesFor('j\r', /visitor[^]*Username[^]*is saved/);
  await bytesFor('ana\rsemente\r', /· ana[^]*still empty/);
  stdin.write('q');
  expect(await exit).toBe(0);
  expect((await user('whoami --json')).json).toMatchObject({ username: 'ana', server: mucua.url });
});

it('is plain ASCII without colour on a vt100, and follows a resize', async () => {
  const { stdout, screen, sees } = atTerminal(newUser({ mucua: await startMucua({ seeded: true }) }), [], {
    LANG: 'C',
    TERM: 'vt100',
  });
  await sees(/-=======-[^]*> Lenda da arvore/);
  expect(Buffer.byteLength(stdout.text())).toBe(stdout.text().length);
  expect(stdout.text()).not.toMatch(/[[;]3\d[;m]/);

  Object.assign(stdout, { columns: 60, rows: 15 }).emit('resize');
  await sees(/> Lenda[^]*1-6 of 72/);
  expect(screen.text().split('\n')).toHaveLength(15);
});

it('refuses an unknown route before it takes the terminal', async () => {
  const { stdout, exit } = atTerminal(newUser({ mucua: await startMucua() }), ['tui', 'nowhere/at/all']);
  expect(await exit).toBe(2);
  expect(stdout.text()).toBe('');
});

it('shows an upload in slow mode within 300 bytes a second', async () => {
  // The clock is ours, so the count does not depend on how fast this machine is.
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  let seconds = 0;
  setInterval(() => seconds++, 1000);
  const mucua = await startMucua();
  const waiting = [];
  mucua.faults.set({
    match: /acervo\/upload/,
    times: Infinity,
    do: () => new Promise((go) => waiting.push(go)),
  });
  const files = Object.fromEntries([...'abcdefg'].map((name) => [`${name}.jpg`, name.repeat(1000)]));
  const { stdout, sees, bytesFor } = atTerminal(newUser({ mucua, as: 'ana', files }), ['tui', 'createmidia']);
  await sees(/1 Choose/);
  await bytesFor('\r', /This whole folder/);
  await bytesFor('\x1b[A\r\x13', /Before sending/);
  await bytesFor('\x13', /Upload: /);
  async function secondAfter(sent) {
    await expect.poll(() => waiting.length).toBe(sent + 1);
    for (let tenth = 0; tenth < 10; tenth++) await setImmediate(vi.advanceTimersByTime(100));
    await sees(new RegExp(`${sent}/7`));
    waiting[sent]();
  }

  await secondAfter(0);
  await secondAfter(1);
  const before = { bytes: Buffer.byteLength(stdout.text()), seconds };
  for (let sent = 2; sent < 6; sent++) await secondAfter(sent);
  const bytes = Buffer.byteLength(stdout.text()) - before.bytes;
  expect(bytes / (seconds - before.seconds)).toBeLessThanOrEqual(300);
});

it('restores the terminal after a crash, and does not reopen the screen that crashed', async () => {
  const mucua = await startMucua();
  const user = newUser({ mucua });
  trailFile(mucuaFolders(foldersFrom(user.env), mucua.url)).write({
    visits: [{ path: 'archive', kept: { criteria: null } }],
  });
  const crashed = atTerminal(user);
  expect(await crashed.exit).toBe(1);
  expect(crashed.stdout.text().slice(-60)).toContain(RESTORED);
  await atTerminal(user).sees(/still empty/);
});
