import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, it } from 'vitest';
import { droppedPaths } from '../../src/files/dropped.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens, pasted } from '../support/screens.js';

const FILES = {
  "festa d'água/roda 1.jpg": 'roda',
  "festa d'água/toque.wav": 'toque',
  'lista.csv': "file,title\nfesta d'água/toque.wav,Toque de reis\n",
};

it('reads a dropped file as each terminal writes it, and never takes words for paths', () => {
  const { cwd } = newUser({ files: FILES });
  const [photo, , sheet] = Object.keys(FILES).map((name) => join(cwd, name));
  const drops = {
    plain: `${photo}\n${sheet}\n`,
    quoted: `'${photo.replace("'", "'\\''")}' '${sheet}' `,
    escaped: `${photo.replace(/[ ']/g, '\\$&')} ${sheet}`,
    addresses: `${pathToFileURL(photo)}\r\n${pathToFileURL(sheet)}`,
    fromHome: `"~/festa d'água/roda 1.jpg" ~/lista.csv`,
  };
  for (const [name, text] of Object.entries(drops))
    expect(droppedPaths(text, cwd), name).toEqual([photo, sheet]);
  for (const text of ['', ' ', 'lista.csv', `${sheet} e mais`])
    expect(droppedPaths(text, cwd), text).toEqual([]);
});

it('shows the usual fields, takes a drop on any of them, and comes back to a running upload’s table', async () => {
  const mucua = await startMucua();
  const user = newUser({ mucua, files: FILES });
  const screen = await openScreens(mucua, { user, route: 'createmidia', as: 'ana' });
  expect(screen.text()).toMatch(
    /Files.*\n +Title *\n +Tags *\n +Author *\n +Visibility.*\n +Status +draft.*\n +Spreadsheet.*\n +ctrl\+o/,
  );
  await screen.press('enter');
  expect(screen.selected()).toBe("festa d'água/");
  await screen.press('escape', 'down');
  await screen.type(pasted('Festa') + pasted(join(user.cwd, "festa d'água")));
  expect(screen.text()).toMatch(/Files +festa d'água *\n.*Title +Festa *\n/);

  let release;
  const until = new Promise((resolve) => (release = resolve));
  mucua.faults.set({ match: /acervo\/upload/, skip: 1, do: () => until });
  await screen.press('ctrl+s');
  await screen.sees(/To send: 2 files/);
  await screen.press('ctrl+s');
  await screen.sees(/► sending/);
  await screen.press('escape', 'n');
  await screen.sees(/roda 1\.jpg.*✓ sent[^]*toque\.wav.*► sending/);
  await screen.press('q');
  expect(screen.text()).toContain('To resume');
  await screen.press('escape');
  release();
  await screen.sees(/2 uploaded/);
});

it('uploads what a chosen sheet lists', async () => {
  const mucua = await startMucua();
  const screen = await openScreens(mucua, {
    user: newUser({ mucua, files: FILES }),
    route: 'createmidia',
    as: 'ana',
  });
  await screen.moveTo('Spreadsheet');
  await screen.type('lista.cs\r');
  await screen.sees(/│ lista\.cs[^]*✗/);
  await screen.type('v\r');
  await screen.sees(/Spreadsheet +lista\.csv/);
  await screen.press('ctrl+s');
  await screen.sees(/To send: 1 file[^]*toque\.wav +Toque de reis/);
});
