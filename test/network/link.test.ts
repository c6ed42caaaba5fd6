import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { QUIRKS } from '../../src/demo/behaviour.js';
import { recordingStream } from '../support/bbx.js';
import { startNetwork } from '../support/network.js';

const FILES = {
  'a/jongo.mp3': 'jongo',
  'a/roda.pdf': 'roda',
  'b/barco.pdf': 'barco',
  'c/serra.pdf': 'serra',
};
const resultsOf = (run) => run.rows.map(([from, , kind, result]) => `${from} ${kind} ${result}`);

test.each([
  ['tidy', []],
  ['with every quirk', QUIRKS],
])(
  'three strangers, %s, are linked, keep two copies, and lose nothing with one switched off',
  async (_, quirks) => {
    const files = { ...FILES, 'nota.md': '# Nota\n\nUm texto.\n' };
    const { bbx, link, quintal } = await startNetwork(['quintal', 'porto', 'serra'], {
      behaviour: { quirks },
      files,
    });
    const ok = async (line, options) => {
      const run = await bbx(line, options);
      expect(run.code, `${line}\n${run.stderr}`).toBe(0);
      return run;
    };
    await ok('upload a --yes --profile quintal');
    await ok('artigo new --file nota.md --profile quintal');
    await ok('upload b --yes --private --galaxia cantorias --profile porto');
    await ok('upload c --yes --profile serra');
    expect((await bbx('mucuas compare quintal porto')).code).toBe(1);

    for (const [a, b] of [
      ['quintal', 'porto'],
      ['quintal', 'serra'],
      ['porto', 'serra'],
    ])
      expect(await link(a, b, '--all --yes')).toMatchObject({ code: 0 });
    await ok('mucuas compare porto serra');

    // The dying disk first, then whatever else is rare.
    const { stdout: stdin } = await ok('copies --only-here --profile quintal');
    await ok('pedidos add - --profile porto', { stdin });
    for (const profile of ['porto', 'serra', 'quintal']) {
      await ok(`sync --all --profile ${profile}`);
      await ok(`pedidos add --fewer-than 2 --profile ${profile}`);
      await ok(`pedidos process --profile ${profile}`);
    }
    await ok('sync --all --all-profiles');
    expect((await ok('copies --fewer-than 2 --profile porto --json')).json).toMatchObject({
      items: [],
      summary: { files: 5, none: 0, one: 0, unknown: 0 },
    });

    await quintal.close();
    const overview = await bbx('status --all-profiles --wait 0');
    expect([overview.code, overview.rows.map((row) => row.slice(0, 3).join(' ')).sort()]).toEqual([
      3,
      ['porto 0 ok', 'quintal 1 down', 'serra 0 ok'],
    ]);
    await ok('pedidos add --all --profile serra');
    await ok('pedidos process --profile serra');
    await ok('download --all -o out --profile serra');
    await ok('download --all --blog -o out --profile serra');
    const out = join(bbx.cwd, 'out');
    const saved = readdirSync(out, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'));
    expect(saved).toEqual(
      expect.arrayContaining([...Object.values(FILES), expect.stringContaining('Um texto.')]),
    );
  },
  60_000,
);

describe('mucuas link', () => {
  test('shows both fingerprints and asks first, and a second run adds nothing', async () => {
    const { link, quintal, porto } = await startNetwork();
    const stored = () => [quintal, porto].map(({ db }) => [db.all('keys').length, db.all('rotas').length]);
    expect((await link('quintal', 'porto', '--json')).error.kind).toBe('needs_flag');
    expect((await link('quintal', 'porto', '--dry-run')).code).toBe(0);
    const refused = await link('quintal', 'porto', '', { terminal: true, answers: ['n'] });
    expect([refused.code, new Set(refused.stderr.match(/SHA256:\S{43}/g)).size]).toEqual([2, 2]);
    expect(stored()).toEqual([
      [0, 0],
      [0, 0],
    ]);

    expect((await link('quintal', 'porto')).stderr).toMatch(/linked in Viveiro[^]*these too: Cantorias/);
    expect((await link('quintal', 'porto', '--json')).json.linked).toBe(true);
    expect(stored()).toEqual([
      [1, 1],
      [1, 1],
    ]);
  });

  test('says which half is missing, and finishes it when run again', async () => {
    const { link, porto } = await startNetwork();
    porto.faults.set({ match: /POST .*rota/, do: 500 });
    const run = await link('quintal', 'porto');
    expect(run.code).toBe(3);
    expect(resultsOf(run).slice(2)).toEqual([
      'quintal rota done',
      'porto rota failed',
      'quintal sync done',
      'porto sync missing',
    ]);
    expect(run.stderr).toMatch(
      /\[porto\][^]*link from porto to quintal is incomplete. Missing: the rota, a good sync/,
    );
    expect(resultsOf(await link('quintal', 'porto'))).toContain('porto rota done');
  });

  test('is not proved by an address that leads to the wrong mucua', async () => {
    const { bbx, link, quintal, serra } = await startNetwork(['quintal', 'porto', 'serra'], { files: FILES });
    await link('porto', 'serra');
    await link('quintal', 'serra');
    await bbx('upload b --yes --profile porto');
    const run = await bbx(`mucuas link quintal porto --uri ${serra.uri} --back-uri ${quintal.uri} --yes`);
    expect([run.code, run.stderr]).toEqual([1, expect.stringContaining('records still differ')]);
  });

  test('changes nothing when the request cannot work', async () => {
    const { bbx, link, quintal, porto } = await startNetwork();
    const kindOf = async (flags) => (await bbx(`mucuas link ${flags} --yes --json`)).error.kind;
    expect(await kindOf('quintal quintal --uri a@b:c --back-uri a@b:d')).toBe('same_mucua');
    expect(await kindOf('quintal nenhum --uri a@b:c --back-uri a@b:d')).toBe('unknown_profile');
    expect(await kindOf('quintal porto --uri a@b:c')).toBe('needs_flag');
    expect(await kindOf('quintal porto --uri a@b:c --back-uri nada')).toBe('bad_rota_uri');
    expect(await kindOf('quintal porto --uri a@b:c --back-uri a@b:d --all')).toBe('uri_needs_galaxia');
    await bbx('rotas add quintal a@b:outra --profile porto');
    expect((await link('quintal', 'porto', '--yes --json')).error).toMatchObject({
      kind: 'rota_exists',
      mucua: 'porto',
    });
    expect([quintal.db.all('keys'), porto.db.all('keys')]).toEqual([[], []]);
  });
});

test('compare lists what one side knows and what differs, and a sync carries edits and deletions', async () => {
  const { bbx, link, porto } = await startNetwork(undefined, { files: FILES });
  const strangers = await bbx('mucuas compare quintal porto --json');
  expect([strangers.code, strangers.json.problems[0].kind]).toEqual([1, 'no_rotas']);
  await bbx('upload a --yes --profile quintal');
  await link('quintal', 'porto');
  const [edited, deleted] = (await bbx('search --all --profile porto')).rows.map(([ref]) => ref);
  await bbx(`midia edit ${edited} --title Outro --profile porto`);
  porto.faults.set({ match: /sync/, do: 500, times: Infinity });
  await bbx(`midia delete ${deleted} --yes --profile quintal`);
  porto.faults.set();
  expect((await bbx('mucuas compare quintal porto --json')).json).toEqual({
    only_a: [],
    only_b: [deleted],
    different: [edited],
    problems: [],
  });
  expect((await bbx('mucuas compare quintal porto')).rows[1]).toEqual([
    edited,
    'different',
    expect.any(String),
    'title',
  ]);
  await bbx('sync --all-profiles');
  expect(await bbx('mucuas compare quintal porto')).toMatchObject({ code: 0, stdout: '' });
});

test('a practice mucua lets in only the keys it has authorized, and follows only rotas to 127.0.0.1', async () => {
  const { bbx, link, porto } = await startNetwork();
  await bbx(`rotas add porto ${porto.uri.replace('{galaxia}', 'dados')} --profile quintal`);
  expect((await bbx('sync --profile quintal')).code).toBe(1);
  await bbx('rotas remove porto --profile quintal');
  await link('quintal', 'porto');
  await bbx(`rotas add outro ${porto.url.replace('127.0.0.1', 'localhost')} --profile quintal`);
  expect((await bbx('sync --profile quintal')).stderr).toContain('remote repository: outro');
});

describe('--all-profiles', () => {
  test('joins the documents, and exits by how they failed', async () => {
    const { bbx, quintal, porto } = await startNetwork();
    const processed = { exit_code: 0, result: { processed: 0, pending: 0 } };
    expect((await bbx('pedidos process --all-profiles --json')).json.items).toMatchObject([
      { profile: 'quintal', ...processed },
      { profile: 'porto', ...processed },
    ]);
    for (const command of ['doctor', 'catalog update', 'history'])
      expect((await bbx(`${command} --all-profiles`, { terminal: true })).stdout).toMatch(
        /^Profile +Status.*\n(\w.*\n){2}$/,
      );
    await porto.close();
    const run = await bbx('sync --all-profiles --quiet --wait 0');
    expect([run.code, run.stdout, run.stderr]).toEqual([3, '', expect.stringMatching(/^error: porto: /)]);
    await quintal.close();
    expect((await bbx('sync --all-profiles --wait 0')).code).toBe(6);
    expect((await bbx('sync --all-profiles --profile porto')).code).toBe(2);
  });

  test('prints the other rows while one mucua is silent', async () => {
    const { bbx, quintal } = await startNetwork();
    let answer;
    quintal.faults.set({ match: /token/, do: 'delay', until: new Promise((resolve) => (answer = resolve)) });
    const stdout = recordingStream(false, (text) => text.startsWith('porto') && answer());
    expect((await bbx('status --all-profiles', { stdout })).rows.map(([name]) => name)).toEqual([
      'porto',
      'quintal',
    ]);
  });

  test('sends a secret of the environment only to the mucua that the environment names', async () => {
    const { bbx, quintal, porto } = await startNetwork(undefined, { files: { raiz: 'raiz' } });
    const hasHeard = ({ requests }, secret) => JSON.stringify(requests).includes(secret);
    const env = { BBX_USERNAME: 'bento', BBX_PASSWORD_FILE: 'raiz' };
    await bbx('status --all-profiles', { env: { ...env, BBX_TOKEN: 'aaa.bbb.segredo' } });
    await bbx('mucuas compare quintal porto', { env });
    expect([quintal, porto].some((each) => hasHeard(each, 'raiz') || hasHeard(each, 'segredo'))).toBe(false);
    await bbx('status --all-profiles --format nagios', { env: { ...env, BBX_SERVER: porto.url } });
    expect([hasHeard(quintal, 'raiz'), hasHeard(porto, 'raiz')]).toEqual([false, true]);
  });
});
