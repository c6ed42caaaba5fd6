import { PassThrough } from 'node:stream';
import { expect, test, vi } from 'vitest';
import { watchInput } from '../../src/cli/commands/backup/restore-list.js';
import { advised } from '../support/advice.js';
import { WRITE } from '../support/archive.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';

/** A private item and `others` public ones, all in the profile's backup. */
async function backedUp(others = 1) {
  const mucua = await startMucua();
  const reza = mucua.addMidia('Reza', { is_public: false });
  const rodas = Array.from({ length: others }, (_, at) => mucua.addMidia(`Roda ${at}`));
  const bbx = newUser({ mucua, as: 'ana' });
  await bbx('backup create bag');
  const now = ({ smid }) => mucua.db.get('acervo', smid);
  const edit = (item, fields) =>
    mucua.db.put('acervo', { ...now(item), last_update: mucua.state.stamp(), ...fields });
  return { mucua, bbx, reza, rodas, now, edit };
}

test.each([
  ['backup restore bag --yes', true],
  ['backup restore bag - --yes', true],
  ['backup restore bag --yes', false],
])(
  '%s refuses a list of edits with the command that takes them back (backed up since: %s)',
  async (command, isBackedUp) => {
    const { bbx, reza, rodas, now, edit } = await backedUp(2);
    for (const item of rodas) edit(item, { description: 'Lixo' });
    if (isBackedUp) await bbx('backup create bag');
    const refused = await bbx(command, { stdin: `${rodas[0].ref}\tedited\n${reza.ref}\tadded\n` });
    expect(refused.code).toBe(1);
    expect(refused.rows).toHaveLength(2);
    expect((await bbx(advised(refused, 'backup restore'))).code).toBe(0);
    expect(rodas.map((item) => now(item).description === 'Lixo')).toEqual([false, true]);
    expect((await bbx(`backup restore bag ${rodas[0].ref} --yes`)).code).toBe(0);
  },
);

test.each([
  ['a publishing', ({ reza, edit }) => edit(reza, { is_public: true })],
  ['a mass edit', ({ rodas, edit }) => rodas.forEach((item) => edit(item, { description: 'Lixo' }))],
])('with no refs, %s that the backup has taken in is not "nothing to do"', async (_, spoil) => {
  const archive = await backedUp(11);
  const { bbx, reza, rodas, now } = archive;
  spoil(archive);
  await bbx('backup create bag');
  const refused = await bbx('backup restore bag --yes');
  expect(refused).toMatchObject({ code: 1, stderr: expect.not.stringContaining('Already there') });
  expect((await bbx(advised(refused, 'backup restore'))).code).toBe(0);
  expect([now(reza).is_public, now(rodas[0]).description === 'Lixo']).toEqual([false, false]);
  await bbx('backup create bag');
  expect((await bbx('backup restore bag --yes')).code).toBe(0);
});

test('a pipe that stays open and silent is not waited for, and a list that comes late is noticed', async () => {
  const stdin = new PassThrough();
  const onSilence = vi.fn();
  const hasList = await watchInput({ stdin, signal: AbortSignal.abort() }, onSilence);
  expect(onSilence).toHaveBeenCalled();
  expect(hasList()).toBe(false);
  stdin.write('k3hWZtWcj7r7b\n');
  await expect.poll(hasList).toBe(true);
});

test('--keep-visibility still works after the item came back private, unless it was hidden since', async () => {
  const { mucua, bbx, rodas, edit } = await backedUp(3);
  const copies = () => mucua.db.all('acervo').filter(({ title }) => /Roda [01]/.test(title));
  const shown = () => Object.fromEntries(copies().map(({ title, is_public }) => [title, is_public]));
  for (const { smid } of rodas.slice(0, 2)) mucua.db.remove('acervo', smid);
  expect((await bbx('backup restore bag --yes')).stderr).toContain('--keep-visibility');
  expect(shown()).toEqual({ 'Roda 0': false, 'Roda 1': false });
  await bbx('changes');
  for (const is_public of [true, false]) {
    edit(
      copies().find(({ title }) => title === 'Roda 1'),
      { is_public },
    );
    await bbx('changes');
  }
  expect((await bbx('backup restore bag --keep-visibility --yes')).code).toBe(0);
  expect(shown()).toEqual({ 'Roda 0': true, 'Roda 1': false });
  const writes = mucua.lines(WRITE).length;
  await bbx('backup restore bag --keep-visibility --yes');
  expect(mucua.lines(WRITE)).toHaveLength(writes);
});
