import { readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { startAdmin } from '../support/admin.js';
import { newUser } from '../support/bbx.js';
import { startNetwork } from '../support/network.js';

test('the manual’s crontab is silent while all is well, and names a neighbour that is off', async () => {
  const { bbx, link, quintal, porto } = await startNetwork(undefined, { files: { 'caixa/a.txt': 'a' } });
  utimesSync(join(bbx.cwd, 'caixa/a.txt'), 0, 0);
  await link('quintal', 'porto', '--all --yes');
  await bbx('backup create copia --profile quintal');
  await bbx('config set backup-folder copia --profile quintal');
  const manual = readFileSync(new URL('../../docs/timers.md', import.meta.url), 'utf8');
  const jobs = [
    .../```crontab([^]*?)```/.exec(manual)[1].matchAll(/^(?:\S+ ){5}bbx (.*?)( > \/dev\/null)?$/gm),
  ];
  expect(jobs).toHaveLength(7);
  for (const [, job, isDiscarded] of jobs) {
    const { code, stdout, stderr } = await bbx(job.replace(' ipe', ' quintal'));
    expect({ job, code, mail: (isDiscarded ? '' : stdout) + stderr }).toEqual({ job, code: 0, mail: '' });
  }
  expect((await bbx('rotas list --profile quintal')).rows.map((row) => row[2])).toEqual(
    quintal.db.all('galaxias').map(({ name }) => name),
  );

  await porto.close();
  expect((await bbx('sync --profile quintal --json')).error).toMatchObject({
    kind: 'neighbour_off',
    message: expect.stringContaining('porto'),
  });
  expect((await bbx('status --quiet --profile quintal')).stderr).toMatch(/last sync.*porto/);
});

test('a monitor on another computer goes by the mucua’s own stamp', async () => {
  const { bbx, mucua } = await startAdmin({ clockOffsetSeconds: -86_400 });
  const monitor = newUser({ mucua, as: 'ana' });
  expect((await monitor('status --max-age 1h')).code).toBe(1);
  await bbx('sync');
  expect(await monitor('status --max-age 1h --quiet')).toMatchObject({ code: 0, stderr: '' });
});

test('the mucua’s own key is refused', async () => {
  const { bbx, mucua } = await startAdmin();
  const { stdout: stdin } = await bbx('keys show');
  expect((await bbx('keys add - --yes --json', { stdin })).error.kind).toBe('own_key');
  expect(mucua.db.all('keys')).toEqual([]);
});
