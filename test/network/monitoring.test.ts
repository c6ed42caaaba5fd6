import { describe, expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

const LOGIN = '--username ana --password-stdin';
const sampleOf = ({ stdout }, name) => new RegExp(`^bbx_${name}\\{.*\\} (.*)$`, 'm').exec(stdout)?.[1];

describe('status', () => {
  test('fails from the expiry of a saved login until someone logs in or out', async () => {
    const mucua = await startMucua();
    const bbx = newUser();
    const code = async () => (await bbx('status')).code;
    for (const cure of [`login ${mucua.url} ${LOGIN}`, 'logout']) {
      await bbx(`login ${mucua.url} ${LOGIN}`, { stdin: 'semente' });
      mucua.behaviour.clockOffsetSeconds += 7200;
      expect([await code(), await code()]).toEqual([1, 1]);
      expect((await bbx('status --json')).json).toMatchObject({ login: 'expired', reachable: true });
      await bbx(cure, { stdin: 'semente' });
      expect(await code()).toBe(0);
    }
  });

  test('warns of a galaxia with no rotas', async () => {
    const { bbx } = await startAdmin();
    await bbx('rotas add porto a@b:c');
    expect(await bbx('status')).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: Cantorias has no rotas.*\n$/),
    });
  });

  test('knows of a sync that failed before it started, also in a pipe', async () => {
    const { bbx, mucua } = await startAdmin();
    await bbx('sync');
    mucua.faults.set({ match: /token/, do: 'portal', times: 9 });
    expect((await bbx('sync --wait 0')).code).toBe(6);
    mucua.faults.set();
    const { rows } = await bbx('status');
    expect(rows.filter(([name]) => name === 'sync_failed')).toEqual([
      ['sync_failed', 'Viveiro', expect.any(String), 'not_the_mucua'],
    ]);
    expect(rows).toContainEqual(['failures', '1']);
    expect((await bbx('history --failed --json')).json.items).toMatchObject([
      { command: 'sync', result: 'failed' },
    ]);
  });

  test('judges the oldest pedido by the mucua’s clock, and never takes an unknown age for a good one', async () => {
    const { bbx, mucua, addDistant } = await startAdmin({ clockOffsetSeconds: -10 * 86_400 });
    await bbx(`pedidos add ${addDistant('Longe').ref}`);
    expect((await bbx('status --max-pedido-age 1d')).code).toBe(0);
    mucua.behaviour.clockOffsetSeconds += 2 * 86_400;
    const run = await bbx('status --max-pedido-age 1d --quiet');
    expect([run.code, run.stderr]).toEqual([1, expect.stringMatching(/A pedido has waited [34]\d h/)]);
    expect((await newUser({ mucua })('status --max-pedido-age 1d')).code).toBe(1);
  });

  test('for Nagios, has one line and the four exit codes', async () => {
    const { bbx, mucua } = await startAdmin();
    const check = async (flags = '') => {
      const { code, stdout } = await bbx(`status --format nagios --wait 0 ${flags}`);
      return `${code} ${/^BBX (\w+) - [^|\n]+(\|( \w+=\d+s?)+)?\n$/.exec(stdout)?.[1]}`;
    };
    expect(await check()).toBe('1 WARNING');
    await bbx('rotas add porto a@b:c');
    expect(await check('--max-age 1h')).toBe('2 CRITICAL');
    await bbx('sync');
    expect(await check('--max-age 1h')).toBe('0 OK');
    expect(await check('--max-age nunca')).toBe('3 UNKNOWN');
    expect(await check('--profile nenhum')).toBe('3 UNKNOWN');
    await mucua.close();
    expect(await check()).toBe('2 CRITICAL');
  });

  test('for Prometheus, escapes names, omits what is unknown, and reports a mucua that is down', async () => {
    const { bbx, mucua } = await startAdmin();
    mucua.db.put('galaxias', { ...mucua.db.all('galaxias')[0], name: 'A "b"\\\nc' });
    await bbx('sync');
    const up = await bbx('status --format prometheus');
    for (const line of up.stdout.trimEnd().split('\n'))
      expect(line).toMatch(/^(# (HELP|TYPE) bbx_\w+ .+|bbx_\w+\{(\w+="(\\["\\]|[^"\\])*",?)+\} \d+)$/);
    expect(['up', 'pedidos_pending', 'single_copy_files'].map((name) => sampleOf(up, name))).toEqual([
      '1',
      '0',
      undefined,
    ]);
    await mucua.close();
    const down = await bbx('status --format prometheus --wait 0');
    expect([down.code, sampleOf(down, 'up'), sampleOf(down, 'pedidos_pending')]).toEqual([0, '0', undefined]);
    expect(Number(sampleOf(down, 'sync_last_success_timestamp_seconds'))).toBeGreaterThan(0);
  });
});

test('a login to another profile says that it is now the current one', async () => {
  const [ipe, rio] = [await startMucua(), await startMucua()];
  const bbx = newUser();
  const login = (mucua, name) => bbx(`login ${mucua.url} --profile ${name} ${LOGIN}`, { stdin: 'semente' });
  expect((await login(ipe, 'ipe')).stderr).not.toContain('current');
  expect((await login(rio, 'rio')).stderr).toContain(
    'rio is now the current profile. To go back: bbx profiles use ipe',
  );
});

test('a profile logs in with its own password file, and a wrong one is not a mucua that is down', async () => {
  const mucua = await startMucua();
  const bbx = newUser({ files: { senha: 'raiz\n' } });
  await bbx(`profiles add ${mucua.url}`);
  expect((await bbx('config set password-file nenhum')).code).not.toBe(0);
  await bbx('config set password-file senha');
  await bbx('config set username bento');
  expect((await bbx('whoami --json')).json.username).toBe('bento');
  await bbx('config set username ana');
  expect((await bbx('status --json')).json).toMatchObject({ ok: false, reachable: true, login: 'refused' });
});

test('sync says that --galaxia has no effect beside --all', async () => {
  const { bbx } = await startAdmin();
  expect((await bbx('sync --all --galaxia viveiro --quiet')).stderr).toContain('--galaxia has no effect');
});

test('a quiet upload from cron has only trouble on standard error', async () => {
  const { bbx, mucua } = await startAdmin({}, { files: { 'caixa/a.pdf': 'a' } });
  mucua.faults.set({ match: /upload/, do: 413 });
  expect((await bbx('upload caixa --yes --quiet')).stderr).toContain('a.pdf');
  for (const result of ['uploaded', 'skipped']) {
    const run = await bbx('upload caixa --yes --quiet');
    expect([run.code, run.rows[0][1], run.stderr]).toEqual([0, result, '']);
  }
});
