import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';

test.each([
  ['sync', /galaxia\/sync/, 'SIGKILL', null],
  ['pedidos process', /pedidos\/process/, 'SIGTERM', 130],
])(
  'a second “%s” exits 7, and the next proceeds once the first is killed',
  async (command, match, signal, code) => {
    const { bbx, mucua } = await startAdmin();
    mucua.faults.set({ match, do: 'silence' });
    const first = bbx.spawn(command.split(' '));
    await expect.poll(() => mucua.lines(match)).toHaveLength(1);

    expect(await bbx(command)).toMatchObject({
      code: 7,
      stderr: expect.stringContaining(`process ${first.child.pid}`),
    });
    first.child.kill(signal);
    expect((await first.ended).code).toBe(code);
    expect((await bbx(command)).code).toBe(0);
    expect(mucua.lines(match)).toHaveLength(2);
  },
);

test('with no HOME, PATH, terminal or input, and LANG=C, it keeps accents and never asks', async () => {
  const { bbx, addDistant } = await startAdmin({}, { env: { LANG: 'C', BBX_LOCALE: '' } });
  addDistant('Canção');
  const run = (line) => bbx.spawn(line.split(' ')).ended;
  expect((await run('pedidos add --search canção')).rows).toMatchObject([
    [expect.any(String), 'requested', 'Canção'],
  ]);
  expect(await run('sync --all --pedidos --quiet')).toMatchObject({ code: 0, stdout: '', stderr: '' });
  expect(await run('keys add -')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('Não há nenhuma chave'),
  });
});
