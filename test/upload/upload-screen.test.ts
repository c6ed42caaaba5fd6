import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { carriesPosition } from '../../src/files/position.js';
import { findProgram } from '../../src/files/programs/program.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { KEYS, openScreens } from '../support/screens.js';

/** Opens the picker, and takes the folder that it opens in. */
const WHOLE_FOLDER = `\r${KEYS.up}\r`;
const FILES = {
  'festa/roda.jpg': 'roda',
  'festa/toque.wav': 'toque',
  'relato.md': '# Relato\n\nFoi assim.\n',
};
const stored = (mucua, table) =>
  mucua.db.all(table).flatMap(({ content }) => content.map((file) => mucua.bytesOf(file).toString()));

async function folderChosen(behaviour = {}) {
  const mucua = await startMucua(behaviour);
  const user = newUser({ mucua, files: FILES });
  const screen = await openScreens(mucua, { user, route: 'createmidia', as: 'ana' });
  await screen.press('enter');
  await screen.choose('festa/');
  await screen.sees(/toque\.wav/);
  await screen.choose('This whole folder');
  return { mucua, user, screen };
}

async function send(screen) {
  await screen.press('ctrl+s');
  await screen.sees(/Before sending/);
  await screen.press('ctrl+s');
}

/** Holds the second file's upload until released. */
function stall(mucua) {
  let release;
  const until = new Promise((resolve) => (release = resolve));
  mucua.faults.set({ match: /acervo\/upload/, skip: 1, do: () => until });
  return () => release(undefined);
}

describe('the upload screen', () => {
  it('sends a folder and a Markdown file with the typed fields, after showing the plan', async () => {
    const { mucua, screen } = await folderChosen();
    await screen.press('enter');
    await screen.choose('relato.md');
    await screen.fill({ Tags: 'jongo, festa' });
    await screen.moveTo('Visibility');
    await screen.press('right', 'ctrl+s');
    await screen.sees(/To send: 3 files[^]*Public: 0 of 3 items/);
    expect(mucua.lines(/^POST.*(midia|artigo)/)).toEqual([]);

    await screen.press('ctrl+s');
    await screen.sees(/3 uploaded/);
    await screen.type(':transfers\r');
    await screen.sees(/festa, relato\.md +Upload +done[^]*3 uploaded/);
    expect(stored(mucua, 'acervo').sort()).toEqual(['roda', 'toque']);
    expect(stored(mucua, 'blog')).toEqual([FILES['relato.md']]);
    expect(mucua.db.all('acervo')[0]).toMatchObject({ tags: ['jongo', 'festa'], is_public: false });
    expect(screen.text().match(/relato\.md +Upload/g)).toHaveLength(1);
  });

  it('corrects a title, leaves a file out, names a duplicate, and ends at the new items', async () => {
    const mucua = await startMucua();
    mucua.addMidia('Antiga');
    const files = { 'a.jpg': 'um', 'b.jpg': 'dois', 'c.jpg': 'um', 'd.jpg': '' };
    const screen = await openScreens(mucua, {
      user: newUser({ mucua, files }),
      route: 'createmidia',
      as: 'ana',
    });
    await screen.type(WHOLE_FOLDER + '\x13');
    await screen.sees(/a\.jpg +a +public +to send[^]*c\.jpg.*duplicate[^]*d\.jpg.*left out/);
    await screen.type('\r\x15Roda de sábado\rjx');
    expect(screen.text()).toMatch(/a\.jpg +Roda de sábado.*\n.*b\.jpg.*left out[^]*3\/4 · .*c\.jpg/);
    await screen.press('escape', 'ctrl+s');
    await screen.sees(/Before sending[^]*Roda de sábado/);
    await screen.press('ctrl+s');
    await screen.sees(/enter see these items/);
    await screen.press('enter');
    await screen.sees(/Only the chosen items[^]*▸ Roda de sábado[^]*1 item/);
    expect(stored(mucua, 'acervo')).toEqual(['um']);
    await screen.type(':history\r');
    await screen.sees(/▸ Upload/);
    await screen.press('v');
    await screen.sees(/What the mucua holds[^]*× proven/);
  });

  it('never sends the copy of a file that was left out', async () => {
    const mucua = await startMucua();
    const files = { 'a.jpg': 'segredo', 'b.jpg': 'segredo', 'c.jpg': 'roda' };
    const screen = await openScreens(mucua, {
      user: newUser({ mucua, files }),
      route: 'createmidia',
      as: 'ana',
    });
    await screen.type(WHOLE_FOLDER + '\x13');
    await screen.sees(/b\.jpg.*duplicate/);
    await screen.type('x\x13');
    await screen.sees(/b\.jpg.*left out[^]*see these items/);
    expect(stored(mucua, 'acervo')).toEqual(['roda']);
  });

  it.runIf(findProgram('exiftool', process.env))(
    'names the files that carry a position, and removes it',
    async () => {
      const mucua = await startMucua();
      const user = newUser({
        mucua,
        files: { 'casa.jpg': picture(2), 'roda.jpg': picture(1) },
        env: { PATH: process.env.PATH },
      });
      const position = ['-GPSLatitude=22.5', '-GPSLatitudeRef=S', '-GPSLongitude=47.2', '-GPSLongitudeRef=W'];
      execFileSync('exiftool', [...position, '-overwrite_original', join(user.cwd, 'casa.jpg')]);
      const screen = await openScreens(mucua, { user, route: 'createmidia', as: 'ana' });
      await screen.type(WHOLE_FOLDER + '\x13');
      await screen.sees(
        /1 cleaned copy, with no GPS[^]*casa\.jpg.*public, cleaned.*\n.*roda\.jpg +roda +public +to send/,
      );

      await screen.press('ctrl+s');
      await screen.sees(/2 uploaded/);
      const [file] = mucua.db.all('acervo').find(({ title }) => title === 'casa').content;
      expect(await carriesPosition(mucua.state.blobOf(file).path, 'casa.jpg')).toBe(false);
    },
  );

  it('wants a file or an acceptable address', async () => {
    const mucua = await startMucua();
    const screen = await openScreens(mucua, { route: 'createmidia', as: 'ana' });
    await screen.press('ctrl+s');
    expect(screen.selected()).toMatch(/Files.*Required field/);
    await screen.press('ctrl+o');
    await screen.fill({ 'by url': 'ftp://arquivo.example/a.mp3' });
    await screen.press('ctrl+s');
    expect(screen.selected()).toContain('File url not accepted');
    await screen.fill({ 'by url': 'https://arquivo.example/canto.mp3' });
    await send(screen);
    await screen.sees(/1 uploaded/);
    expect(mucua.db.all('acervo')).toMatchObject([{ type: 'audio', content: [{ path: 'canto.mp3' }] }]);
  });
});

describe('a transfer', () => {
  it('shows progress by file and overall, goes on when its screen is left, and asks before quitting', async () => {
    const { mucua, screen } = await folderChosen();
    const release = stall(mucua);
    await send(screen);
    await screen.sees(/[█░]{20} 1\/2[^]*roda\.jpg.*✓ sent *\n.*toque\.wav.*► sending/);
    await screen.type(':transfers\r');
    await screen.sees(/[█░]{20} 1\/2 · .*\n [█░]{20} toque\.wav/);
    await screen.press('tab');
    await screen.sees(/search the archive[^]*Upload · 1\/2/);
    await screen.press('q');
    await screen.sees(/A transfer is under way/);
    await screen.press('enter');
    expect(screen.app.ending.get()).toBeUndefined();
    release();
    await screen.sees(/2 uploaded/);
  });

  it('is cancelled, then retried in a later run, storing each file once', async () => {
    const { mucua, user, screen } = await folderChosen();
    mucua.faults.set({ match: /POST.*acervo\/midia/, skip: 1, do: 429, times: Infinity });
    screen.app.connection.choices.waitSeconds = 60;
    await send(screen);
    await expect.poll(() => mucua.lines(/POST.*acervo\/midia/).length).toBeGreaterThan(2);
    await screen.press('x');
    await screen.sees(/Upload \(cancelled\): festa/);
    await screen.close();

    mucua.faults.set();
    const later = await openScreens(mucua, { user, route: 'transfers', as: 'ana' });
    await later.sees(/festa +Upload +unfinished/);
    await later.press('r');
    await later.sees(/festa +Upload +done/);
    expect(stored(mucua, 'acervo').sort()).toEqual(['roda', 'toque']);
    expect(mucua.db.all('acervo')).toHaveLength(2);
  });

  it('names the file that failed', async () => {
    const { mucua, screen } = await folderChosen();
    mucua.faults.set({ match: /acervo\/upload/, do: 413 });
    await send(screen);
    await screen.sees(/1 uploaded, 1 failed/);
    expect(screen.selected()).toMatch(/roda\.jpg.*failed/);
    expect(screen.text()).toContain('client_max_body_size');
  });

  it('keeps the login alive for longer than a token lives', async () => {
    const { mucua, screen } = await folderChosen();
    mucua.behaviour.tokenSeconds = 3;
    await screen.app.connection.session.refresh();
    mucua.faults.set({ match: /POST.*acervo\/midia/, do: 429, times: Infinity });
    screen.app.connection.choices.waitSeconds = 60;
    await send(screen);
    await expect.poll(() => mucua.lines(/refresh_token/).length).toBeGreaterThan(3);
    mucua.behaviour.tokenSeconds = 3600;
    mucua.faults.set();
    await screen.sees(/· ana[^]*2 uploaded/);
    expect(mucua.lines(/POST.*token/)).toHaveLength(1);
  });

  it('lists a failed download in a later run, and repeats it', async () => {
    const mucua = await startMucua();
    const item = mucua.addMidia('Roda', { files: { 'roda.jpg': 'roda' } });
    mucua.faults.set({ match: /download/, do: 500, times: Infinity });
    const screen = await openScreens(mucua, { route: `midia/${item.ref}` });
    await screen.sees(/roda\.jpg/);
    await screen.type('d\r');
    await screen.sees(/1 failed/);
    await screen.close();
    rmSync(join(screen.user.cwd, 'baobaxia'), { recursive: true });

    mucua.faults.set();
    const later = await openScreens(mucua, { user: screen.user, route: 'transfers' });
    await later.sees(/Roda +Download +failed/);
    await later.press('r');
    await later.sees(/Roda +Download +done[^]*1 file saved/);
  });
});

it('says how far the plan has got while the form waits for it', async () => {
  const { mucua, screen } = await folderChosen();
  mucua.faults.set({ match: /acervo\/find/, do: 'silence' });
  await screen.press('ctrl+s');
  await screen.sees(/Reading the folders…/);
});
