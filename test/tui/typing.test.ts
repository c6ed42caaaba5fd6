import fc from 'fast-check';
import { highlighted } from '../../src/tui/kit/matching.js';
import { createStyle } from '../../src/present/style.js';
import { stripVTControlCharacters } from 'node:util';
import { expect, it } from 'vitest';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

const [LEFT, HOME, DELETE] = ['\x1b[D', '\x1b[H', '\x1b[3~'];

it('edits a line as a shell does', async () => {
  const screen = await openScreens(await startMucua());
  await screen.press('/');
  for (const [keys, line] of [
    [`abcd${LEFT}${LEFT}${DELETE}`, 'abd'],
    [`abcd${HOME}xy\x05z`, 'xyabcdz'],
    [`um dois três${LEFT.repeat(4)}\x17`, 'um três'],
    [`um dois\x01\x1b[C\x1b[C\x0b`, 'um'],
    [`a🥁b${LEFT}\x7fç`, 'açb'],
    ['a\x1b[[Ab', 'ab'],
  ]) {
    await screen.type(`\x15${keys}`);
    expect(/^ \/ (.*?) {2}/m.exec(screen.text())[1]).toBe(line);
  }
});

it('completes tags, and fetches the mucua’s description while the form is open', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Outra', { tags: ['música de roda', 'jongo'] });
  const item = mucua.addMidia('Roda');
  const screen = await openScreens(mucua, { as: 'ana', route: `midia/${item.ref}/edit` });
  await screen.sees(/Title \*/);
  await expect.poll(() => mucua.lines(/openapi/)).toHaveLength(1);
  await screen.moveTo('Tags');
  await screen.type('nova, mus');
  await screen.sees(/nova, musica de roda/);
  await screen.type('\t, J\t\t');
  expect(screen.selected()).toContain('Visibility');
  await screen.press('ctrl+s');
  await screen.sees(/Saved/);
  expect(mucua.db.get('acervo', item.smid).tags).toEqual(['nova', 'música de roda', 'jongo']);
  expect(mucua.lines(/openapi/)).toHaveLength(1);
});

it('filters the file picker, so that Enter never takes the whole folder by mistake', async () => {
  const mucua = await startMucua();
  const user = newUser({ mucua, files: { 'fotos/roda.jpg': 'a', 'segredo.txt': 'b' } });
  const screen = await openScreens(mucua, { user, as: 'ana', route: 'createmidia' });
  await screen.type('\rfol\r');
  expect(screen.text()).toMatch(/│ +Nothing found/);
  await screen.type('\x7ft\r\r\x13');
  await screen.sees(/Before sending: fotos[^]*roda\.jpg/);
  expect(screen.text()).not.toContain('segredo');
});

it('highlights without changing the text', () => {
  const text = fc.string({ unit: fc.constantFrom(...'aãAÃç İ🥁한\u0301.') });
  const property = fc.property(text, text, (line, searched) => {
    expect(stripVTControlCharacters(highlighted(line, searched, createStyle('colour')))).toBe(line);
  });
  fc.assert(property, { seed: 15, numRuns: 300 });
});
