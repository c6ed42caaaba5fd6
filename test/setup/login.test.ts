import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { newUser } from '../support/bbx.js';
import { makeCertificate } from '../support/certificates.js';
import { connectionOf } from '../support/connection.js';
import { clientFor, startMucua } from '../support/mucua.js';
import { startTlsFront } from '../support/servers.js';

const logIn = (bbx, { url }, flags = '', stdin = 'semente\n') =>
  bbx(`login ${url} -u ana --password-stdin ${flags}`, { stdin });
const profilesOf = async (bbx) => (await bbx('profiles list --json')).json.items;

async function loggedIn(behaviour) {
  const mucua = await startMucua(behaviour);
  const bbx = newUser();
  expect((await logIn(bbx, mucua)).code).toBe(0);
  return { mucua, bbx };
}

describe('logging in', () => {
  test('keeps a private token and never the password, until logout', async () => {
    const { mucua, bbx } = await loggedIn();
    const path = join(bbx.home, 'credentials.json');
    expect(statSync(path).mode & 0o777).toBe(0o600);
    expect(readFileSync(path, 'utf8')).not.toContain('semente');
    expect((await bbx('whoami --json')).json).toMatchObject({
      username: 'ana',
      server: mucua.url,
      roles: expect.arrayContaining(['mucua.paje']),
    });
    expect((await bbx('logout')).stderr).toContain('Logged out');
    expect(await bbx('whoami --json')).toMatchObject({ code: 4, raw: '', error: { kind: 'login_needed' } });
  });

  test('at a terminal asks for everything and hides the password', async () => {
    const mucua = await startMucua();
    const { code, stderr } = await newUser()('login', {
      terminal: true,
      answers: [mucua.url, 'ana', 'semente'],
    });
    expect(code).toBe(0);
    expect(stderr).toMatch(/Username:.*Password:.*Logged in/s);
    expect(stderr).not.toContain('semente');
  });

  test.each([
    ['', 'needs_flag', '--username'],
    ['-u ana', 'needs_flag', '--password-stdin'],
    ['-u ana --password-stdin', 'password_missing', 'Password is missing'],
    ['--with-token', 'bad_token', 'token'],
  ])('without a terminal, "%s" says what is missing', async (flags, kind, text) => {
    const bbx = newUser({ mucua: await startMucua() });
    expect(await bbx(`login --json ${flags}`)).toMatchObject({
      code: 2,
      error: { kind, message: expect.stringContaining(text) },
    });
  });

  test('saves nothing after a wrong password or a portal', async () => {
    const mucua = await startMucua();
    const bbx = newUser();
    expect(await logIn(bbx, mucua, '--json', 'errada')).toMatchObject({
      code: 4,
      error: { kind: 'wrong_password' },
    });
    mucua.faults.set({ match: /./, do: 'portal' });
    expect(await logIn(bbx, mucua, '--json --wait 0')).toMatchObject({
      code: 6,
      error: { kind: 'not_the_mucua' },
    });
    expect(await profilesOf(bbx)).toEqual([]);
  });

  test('does not blame the password when something in front of the mucua forbids the login', async () => {
    const mucua = await startMucua();
    mucua.faults.set({ match: /token/, do: 403 });
    const run = await newUser({ mucua })('login --username ana --password-stdin --json --wait 0', {
      stdin: 'semente',
    });
    expect([run.code, run.error.kind]).toEqual([6, 'not_the_mucua']);
  });

  test('takes a pasted token once the mucua accepts it', async () => {
    const mucua = await startMucua();
    const bbx = newUser({ mucua });
    const access_token = await clientFor(mucua.url).session.login('bento', 'raiz');
    expect((await bbx('login --with-token', { stdin: 'made.up.token' })).code).toBe(4);
    const web = await bbx('login --web --json', { stdin: JSON.stringify({ access_token }) });
    expect(web.stderr).toContain(`${mucua.url}/api/v2/login/nextcloud`);
    expect(web.json.username).toBe('bento');
  });

  test('makes a named profile for BBX_SERVER', async () => {
    const bbx = newUser({ mucua: await startMucua(), as: 'ana' });
    expect((await bbx('login --profile casa --json')).json).toMatchObject({
      profile: 'casa',
      username: 'ana',
    });
  });

  test('--debug traces requests without secrets', async () => {
    const mucua = await startMucua();
    const { stderr } = await newUser({ mucua, as: 'ana' })('whoami --debug');
    expect(stderr).toContain(`POST ${mucua.url}/api/v2/token -> 200`);
    expect(stderr).not.toMatch(/semente|eyJ/);
  });
});

describe('a saved login', () => {
  test.each([86_400, -86_400])('holds when the clocks differ by %i s', async (clockOffsetSeconds) => {
    const { mucua, bbx } = await loggedIn({ clockOffsetSeconds });
    const minutesLeft = (Date.parse((await bbx('whoami --json')).json.expires) - Date.now()) / 60_000;
    expect(Math.abs(minutesLeft - 60)).toBeLessThan(5);
    expect(mucua.lines(/refresh/)).toEqual([]);
  });

  test('is refreshed once half its life has passed', async () => {
    const { mucua, bbx } = await loggedIn();
    const path = join(bbx.home, 'credentials.json');
    writeFileSync(
      path,
      readFileSync(path, 'utf8').replace(/\d{13}/g, (time) => time - 40 * 60_000),
    );
    expect([(await bbx('whoami')).code, (await bbx('whoami')).code]).toEqual([0, 0]);
    expect(mucua.lines(/refresh/)).toHaveLength(1);
  });

  test('that has expired leaves a visitor, with a warning', async () => {
    const { mucua, bbx } = await loggedIn();
    mucua.addMidia('Roda');
    mucua.behaviour.clockOffsetSeconds = 7200;
    expect(await bbx('search')).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Roda'),
      stderr: expect.stringContaining('session has ended'),
    });
    expect(await profilesOf(bbx)).toMatchObject([{ username: null }]);
  });

  test.each([
    ['answers 200', 'portal'],
    ['redirects', () => new Response(null, { status: 302, headers: { location: '/wifi' } })],
    [
      'answers 403 with its page',
      () => new Response('<html>Wi-Fi</html>', { status: 403, headers: { 'content-type': 'text/html' } }),
    ],
  ])('outlives a portal that %s', async (_, portal) => {
    const { mucua, bbx } = await loggedIn();
    mucua.faults.set({ match: /api/, do: portal, times: Infinity });
    expect(await bbx('search --wait 0')).toMatchObject({
      code: 6,
      raw: '',
      stderr: expect.stringContaining('This is not the mucua'),
    });
    mucua.faults.set();
    expect((await bbx('whoami')).code).toBe(0);
  });

  test('is not sent to another --server, even with its profile named', async () => {
    const { bbx } = await loggedIn();
    const other = await startMucua();
    const [{ name }] = await profilesOf(bbx);
    for (const flags of ['', `--profile ${name}`])
      expect((await bbx(`search --server ${other.url} ${flags}`)).code).toBe(0);
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined, undefined]);
  });
});

describe('unattended', () => {
  test('logs in again when the token ends in mid-run', async () => {
    const mucua = await startMucua({ pageCap: 1 });
    for (const title of ['A', 'B']) mucua.addMidia(title, { is_public: false });
    mucua.faults.set({ match: /find/, skip: 1, do: () => void (mucua.behaviour.clockOffsetSeconds = 7200) });
    expect((await newUser({ mucua, as: 'ana' })('search --all')).rows).toHaveLength(2);
    expect(mucua.lines(/token/)).toHaveLength(2);
  });

  test('cancelling the call that began a login does not cancel another that waits for it', async () => {
    const mucua = await startMucua();
    const { client } = await connectionOf(newUser({ mucua, as: 'ana' }));
    mucua.faults.set({ match: /token/, do: 'silence' });
    const cancel = new AbortController();
    const calls = Promise.allSettled([
      client.using({ signal: cancel.signal }).session.logged(),
      client.session.logged(),
    ]);
    await expect.poll(() => mucua.lines(/token/)).toHaveLength(1);
    cancel.abort();
    expect(await calls).toMatchObject([{ reason: { kind: 'interrupted' } }, { value: { username: 'ana' } }]);
  });

  test('a refused BBX_TOKEN is exit 4, not a list for visitors', async () => {
    const bbx = newUser({ mucua: await startMucua(), env: { BBX_TOKEN: 'made.up.token' } });
    expect(await bbx('search --json')).toMatchObject({ code: 4, error: { kind: 'session_ended' } });
  });
});

describe('certificates', () => {
  test('a self-signed one works after the step that the error names, until it changes', async () => {
    const front = await startTlsFront(await startMucua(), makeCertificate());
    const bbx = newUser();
    const { next } = (await logIn(bbx, front, '--json')).error;
    expect((await bbx(next.split('bbx ')[1])).code).toBe(0);
    expect([(await logIn(bbx, front)).code, (await bbx('whoami')).code]).toEqual([0, 0]);
    front.swap(makeCertificate());
    expect((await bbx('whoami --json')).error.kind).toBe('certificate_changed');
  });

  test('at a terminal, trust is asked for before the password', async () => {
    const certificate = makeCertificate();
    const mucua = await startMucua();
    const { url } = await startTlsFront(mucua, certificate);
    const bbx = newUser();
    expect((await bbx(`login ${url}`, { terminal: true, answers: ['n'] })).code).toBe(6);
    expect(mucua.lines()).toEqual([]);
    await bbx(`login ${url}`, { terminal: true, answers: ['y', 'ana', 'semente'] });
    expect((await bbx('config get trust')).stdout.trim()).toBe(certificate.fingerprint);
  });

  test('a new pin or authority replaces the way of trusting that was saved', async () => {
    const [certificate, other] = [makeCertificate(), makeCertificate()];
    const { url } = await startTlsFront(await startMucua(), certificate);
    const bbx = newUser({ env: { BBX_SERVER: url }, files: { 'ca.pem': certificate.cert } });
    await bbx('config set insecure on');
    await bbx(`config set trust ${other.fingerprint}`);
    expect((await bbx('galaxias list --json')).error.kind).toBe('certificate_changed');
    await bbx('config set ca-file ca.pem');
    expect((await bbx('galaxias list')).code).toBe(0);
  });

  test('--ca-file takes PEM or DER, and refuses a key', async () => {
    const issuer = makeCertificate({ name: 'Rede', isAuthority: true });
    const mucua = await startTlsFront(await startMucua(), makeCertificate({ issuer }));
    const bbx = newUser({
      mucua,
      files: { 'ca.pem': issuer.cert, 'ca.cer': issuer.der, 'ca.key': issuer.key },
    });
    for (const file of ['ca.pem', 'ca.cer']) expect((await bbx(`tags --ca-file ${file}`)).code).toBe(0);
    expect((await bbx('tags --json --ca-file ca.key')).error.kind).toBe('bad_ca_file');
  });

  test('a saved authority whose file is gone can be unset, and does not block a logout', async () => {
    const { bbx } = await loggedIn();
    expect((await bbx('config set ca-file absent.pem --json')).error.kind).toBe('file_missing');
    writeFileSync(join(bbx.cwd, 'ca.pem'), makeCertificate().cert);
    await bbx('config set ca-file ca.pem');
    writeFileSync(join(bbx.cwd, 'ca.pem'), '');
    expect((await bbx('tags --json')).error.kind).toBe('bad_ca_file');
    expect((await bbx('logout')).code).toBe(0);
    expect((await bbx(['config', 'set', 'ca-file', ''])).code).toBe(0);
    expect((await bbx('tags')).code).toBe(0);
  });
});

describe('profiles and settings', () => {
  test('a flag beats its variable, which beats the chosen profile', async () => {
    const bbx = newUser();
    for (const name of ['casa', 'porto']) await logIn(bbx, await startMucua(), `--profile ${name}`);
    const inUse = async (flags = '', env = {}) => (await bbx(`whoami --json ${flags}`, { env })).json.profile;
    expect(await inUse()).toBe('porto');
    await bbx('profiles use casa');
    const env = { BBX_PROFILE: 'porto' };
    expect([await inUse(), await inUse('', env), await inUse('--profile casa', env)]).toEqual([
      'casa',
      'porto',
      'casa',
    ]);
    await bbx('profiles remove casa');
    expect(await profilesOf(bbx)).toMatchObject([{ name: 'porto', username: 'ana' }]);
    for (const name of ['casa', 'constructor'])
      expect((await bbx(`profiles use ${name} --json`)).error.kind).toBe('unknown_profile');
  });

  test('settings are kept, used and cleared', async () => {
    const { mucua, bbx } = await loggedIn();
    for (const title of ['A', 'B']) mucua.addMidia(title);
    for (const setting of ['per-page 1', 'locale it_IT', 'slow on', 'galaxia cantorias'])
      await bbx(`config set ${setting}`);
    expect(Object.fromEntries((await bbx('config get')).rows)).toMatchObject({
      locale: 'it-IT',
      slow: 'true',
      galaxia: mucua.db.all('galaxias')[1].smid,
    });
    expect((await bbx('search --json')).json.items).toHaveLength(1);
    await bbx(['config', 'set', 'per-page', '']);
    expect((await bbx('search --json')).json.items).toHaveLength(2);
  });

  test.each([
    'colour red',
    'per-page 0',
    'slow maybe',
    'locale xx',
    'trust AB',
    'operations.listRotas nonsense',
  ])('config set %s is refused', async (setting) => {
    const bbx = newUser({ mucua: await startMucua() });
    expect((await bbx(`config set ${setting}`)).code).toBe(2);
    expect(await profilesOf(bbx)).toEqual([]);
  });

  test.each([
    ['{"version":', 'store_damaged'],
    ['{"version":99}', 'store_too_new'],
  ])('settings that read %s are left untouched, and help still works', async (text, kind) => {
    const bbx = newUser();
    writeFileSync(join(bbx.home, 'settings.json'), text);
    expect((await bbx('config set slow on --json')).error.kind).toBe(kind);
    expect(readFileSync(join(bbx.home, 'settings.json'), 'utf8')).toBe(text);
    expect((await bbx('--help')).code).toBe(0);
  });
});
