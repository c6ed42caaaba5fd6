import { chmodSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { startAdmin } from '../support/admin.js';
import { newUser } from '../support/bbx.js';
import { makeCertificate } from '../support/certificates.js';
import { startTlsFront } from '../support/servers.js';

const statusesOf = ({ json }) => Object.fromEntries(json.checks.map(({ name, status }) => [name, status]));
const checkOf = ({ json }, wanted) => json.checks.find(({ name }) => name === wanted);

test('a healthy mucua passes every check, confirms every call, and is not written to', async () => {
  const { bbx, mucua } = await startAdmin({ media: 'root' });
  mucua.addMidia('Foto', { files: { 'a.jpg': 'a' } });
  for (const { smid } of mucua.db.all('galaxias'))
    mucua.db.put('rotas', { ...mucua.home, galaxia_smid: smid, smid, name: 'rio', uri: 'a@b:c' });
  const run = await bbx('doctor --json');
  expect(Object.values(statusesOf(run))).toEqual(Array(12).fill('ok'));
  expect(run.json.habits).toMatchObject({
    'absent-500': false,
    'saber-param': false,
    'exact-search': false,
    'publish-call': false,
  });
  expect(checkOf(run, 'media').message).toBe('Served at the site root.');
  const unconfirmed = run.json.operations.filter(({ status }) => status !== 'confirmed');
  // This mucua takes a status in the PUT, so it needs no calls for it.
  expect(unconfirmed.map(({ name }) => name)).toEqual([
    'publishMidia',
    'unpublishMidia',
    'publishArtigo',
    'unpublishArtigo',
  ]);
  expect(mucua.lines(/^(?!GET)/)).toEqual(['POST /api/v2/token']);
  expect(await bbx('doctor --quiet')).toMatchObject({ code: 0, stdout: '', stderr: '' });
});

test('it lists adapted, missing and unchecked calls', async () => {
  const { bbx, mucua } = await startAdmin({
    routes: { add_rota: 'PUT /rotas', remove_rota: 'POST /rotas/sync' },
  });
  const { stdout } = await bbx('doctor', { terminal: true });
  expect(stdout).toMatch(/addRota +adapted +PUT \/rotas\nremoveRota +missing/);
  expect(stdout).toContain('bbx config set operations.removeRota');
  mucua.behaviour.servesOpenApi = false;
  const { operations } = (await bbx('doctor --json')).json;
  expect(Object.fromEntries(operations.map(({ name, status }) => [name, status]))).toMatchObject({
    addRota: 'missing',
    listRotas: 'unchecked',
  });
});

test('a wrong clock and an account without roles are warnings', async () => {
  const { bbx } = await startAdmin({ clockOffsetSeconds: -86_400 }, { as: 'bento' });
  const run = await bbx('doctor --json');
  expect([run.code, statusesOf(run)]).toMatchObject([0, { clock: 'warn', login: 'ok', roles: 'warn' }]);
  expect(checkOf(run, 'clock').message).toContain('behind');
});

test.each([
  ['portal', { match: /./, do: 'portal', times: 99 }],
  ['portal', { match: /./, do: 403, times: 99 }],
  ['address', { match: /./, do: 502, times: 99 }],
  ['login', { match: /token/, do: () => Response.json({}, { status: 401 }) }],
  ['media', { match: /download/, do: () => Response.json({}, { status: 404 }), times: 99 }],
])('a fault is blamed on the %s alone, with a next step', async (name, fault) => {
  const { bbx, mucua } = await startAdmin();
  mucua.addMidia('Foto', { files: { 'a.jpg': 'a' } });
  mucua.faults.set(fault);
  const run = await bbx('doctor --json --wait 0');
  expect(run.code).toBe(1);
  expect(run.json.checks.filter(({ status }) => status === 'fail')).toMatchObject([
    { name, next: expect.any(String) },
  ]);
});

test('it still reports with no mucua and no folder to write in', async () => {
  const bbx = newUser({ files: { file: '' } });
  const run = await bbx('doctor --json', { env: { BBX_HOME: join(bbx.cwd, 'file', 'bbx') } });
  expect([run.code, statusesOf(run)]).toEqual([1, { address: 'fail', folders: 'fail', programs: 'ok' }]);
  expect(run.raw).not.toContain(bbx.cwd);
});

test('--json holds no token, password or local path, whatever goes wrong', async () => {
  const { bbx, mucua } = await startAdmin();
  const runs = [await bbx('doctor --json')];
  const token = mucua.requests.find(({ headers }) => headers.authorization).headers.authorization.slice(7);
  const echo = () => Response.json({ detail: `semente ${token}` }, { status: 500 });
  for (const match of [/token/, /logged/]) {
    mucua.faults.set({ match, do: echo, times: 3 });
    runs.push(await bbx('doctor --json'));
  }
  for (const name of ['BBX_PASSWORD_FILE', 'BBX_CA_FILE'])
    runs.push(await bbx('doctor --json', { env: { [name]: join(bbx.home, 'absent') } }));
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 1, 1, 1]);
  for (const secret of [token, 'semente', bbx.home])
    expect(runs.map(({ raw, stderr }) => raw + stderr).join()).not.toContain(secret);
});

test.each([
  [90, 'ok', 'The one you trusted'],
  [3, 'warn', 'It expires on'],
  [-3, 'warn', 'It expired on'],
])('a self-signed certificate with %i days left fails until it is trusted', async (days, status, words) => {
  const { bbx, mucua } = await startAdmin();
  const certificate = makeCertificate({ days });
  const { url } = await startTlsFront(mucua, certificate);
  const check = async (flags) => checkOf(await bbx(`doctor --json --server ${url} ${flags}`), 'certificate');
  expect(await check('')).toMatchObject({
    status: 'fail',
    next: expect.stringContaining(certificate.fingerprint),
  });
  expect(await check(`--trust ${certificate.fingerprint}`)).toMatchObject({
    status,
    message: expect.stringContaining(words),
  });
  expect(await check('--insecure')).toMatchObject({
    status: 'warn',
    message: expect.stringContaining('turned off'),
  });
});

test.each(['settings.json', 'credentials.json'])(
  'a damaged %s is a finding, and is left as it is',
  async (name) => {
    const { mucua } = await startAdmin();
    const bbx = newUser();
    await bbx(`profiles add ${mucua.url}`);
    writeFileSync(join(bbx.home, name), '{"vers');
    const run = await bbx('doctor --json');
    expect([run.code, statusesOf(run)]).toEqual([1, { address: 'warn', folders: 'fail', programs: 'ok' }]);
    expect(checkOf(run, 'folders').message).toBe(`The file ${name} is damaged.`);
    expect(readFileSync(join(bbx.home, name), 'utf8')).toBe('{"vers');
  },
);

test('on a terminal, the command to copy has a line of its own, and what was not checked shares one', async () => {
  const { bbx, mucua } = await startAdmin();
  const certificate = makeCertificate();
  const { url } = await startTlsFront(mucua, certificate);
  const lines = (await bbx(`doctor --server ${url}`, { terminal: true })).stdout.trimEnd().split('\n');
  expect(lines.filter((line) => line.length > 80)).toEqual([
    `bbx config set trust ${certificate.fingerprint} --server ${url}`,
  ]);
  expect(lines.slice(-2).join(' ')).toMatch(
    /^Not checked until that is fixed: Portal, Clock, .*API, Habits, Rotas\.$/,
  );
});

test('a mucua without Nextcloud lacks nothing', async () => {
  const { bbx, mucua } = await startAdmin();
  const document = await (await fetch(`${mucua.url}/api/v2/openapi.json`)).json();
  const paths = Object.entries(document.paths).filter(([path]) => !path.includes('nextcloud'));
  mucua.faults.set({
    match: /openapi/,
    do: () => Response.json({ paths: Object.fromEntries(paths) }),
    times: 2,
  });
  expect((await bbx('doctor')).stdout).not.toContain('missing');
  expect((await bbx('doctor --all')).rows).toContainEqual([
    'operations.webLogin',
    'missing',
    'GET /login/nextcloud',
  ]);
});

test('it names the habits that show, and neither writes nor asks for a thumbnail', async () => {
  const { bbx, mucua } = await startAdmin({ quirks: QUIRKS });
  mucua.addMidia('Jongo', { files: { 'a.jpg': 'a', 'a_thumb.jpg': 'small' } });
  mucua.addArtigo('Relato', { files: { 'a.md': 'texto' } });
  const run = await bbx('doctor --json');
  expect(run.json.habits).toEqual({
    ...Object.fromEntries(QUIRKS.map((name) => [name, true])),
    'quiet-sync': null,
    'public-find': null,
  });
  expect([run.code, statusesOf(run)]).toMatchObject([0, { api: 'ok', habits: 'ok', media: 'ok' }]);
  expect(checkOf(run, 'habits').message).toContain('an item that does not exist; calls items saberes');
  expect(mucua.lines(/^(?!GET)|thumbnail/)).toEqual(['POST /api/v2/token']);
});

test('it warns of a galaxia with no rotas, and lists the optional programs', async () => {
  const { bbx, mucua } = await startAdmin({}, { files: { 'bin/ffplay': '', 'bin/exiftool': '' } });
  for (const name of ['ffplay', 'exiftool']) chmodSync(join(bbx.cwd, 'bin', name), 0o700);
  const { code, rows } = await bbx('doctor', { env: { PATH: join(bbx.cwd, 'bin') } });
  const rowOf = (name) => rows.find(([first]) => first === name).slice(1);
  expect(code).toBe(0);
  expect(rowOf('rotas')).toEqual([
    'warn',
    expect.stringContaining(mucua.db.all('galaxias')[0].name),
    expect.stringContaining('bbx rotas add'),
  ]);
  expect(rowOf('programs')[1]).toContain(
    'Installed: exiftool, ffplay. Optional and absent: ffmpeg, yt-dlp (',
  );
});

test('--json holds nothing of a private item or galaxia, whichever call fails', async () => {
  const { bbx, mucua } = await startAdmin({ quirks: QUIRKS });
  mucua.db.put('galaxias', {
    ...mucua.db.all('galaxias')[0],
    name: 'Segredo',
    slug: 'segredo',
    is_public: false,
  });
  mucua.addMidia('Segredo do terreiro', { is_public: false, files: { 'segredo.jpg': 'a' } });
  mucua.addArtigo('Segredo escrito', { is_public: false, files: { 'segredo.md': 'b' } });
  const runs = [await bbx('doctor --json')];
  const echo = () => Response.json({ detail: 'Segredo do terreiro' }, { status: 422 });
  for (const match of [/find/, /download/, /whereis|rotas|permissions/]) {
    mucua.faults.set({ match, do: echo, times: 99 });
    runs.push(await bbx('doctor --json'));
  }
  expect(runs.map(({ code }) => code)).toEqual([0, 1, 1, 1]);
  expect(runs.map(({ raw, stderr }) => raw + stderr).join()).not.toMatch(/segredo|semente|eyJ/i);
  expect(JSON.stringify(mucua.requests.map(({ query }) => query))).not.toMatch(/segredo/i);
});
