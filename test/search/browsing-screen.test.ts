import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { scratchFolder, startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';

/** Items 1 to `count`, which the archive lists from the last to the first. */
async function archiveOf(count, options = {}, fieldsOfItem = () => ({})) {
  const mucua = await startMucua();
  for (let number = 1; number <= count; number++) mucua.addMidia(`Item ${number}.`, fieldsOfItem(number));
  const screen = await openScreens(mucua, options);
  await screen.sees(/▸ Item/);
  const numbers = () =>
    [...screen.text().matchAll(/^ [▸ ][● ]Item (\d+)/gm)].map(([, number]) => Number(number));
  return { mucua, screen, numbers };
}
const from = (most) => Array.from({ length: most }, (_, index) => most - index);

describe('paging', () => {
  it.each([
    [80, 24, 30],
    [60, 15, 13],
    [140, 40, 7],
  ])('shows every row once, either way, at %ix%i with %i to a page', async (columns, rows, perPage) => {
    const { screen, numbers } = await archiveOf(33, {
      columns,
      rows,
      route: `archive?pag_tamanho=${perPage}`,
    });
    for (const [key, last, join] of [
      ['right', 1, (seen) => [...seen, ...numbers()]],
      ['left', 33, (seen) => [...numbers(), ...seen]],
    ]) {
      let seen = numbers();
      while (!seen.includes(last)) {
        await screen.press(key);
        await screen.sees(/▸ Item/);
        seen = join(seen);
      }
      expect(seen).toEqual(from(33));
    }
  });

  it('moves on over a page’s end, even with keys typed while the page loads', async () => {
    const { screen } = await archiveOf(9, { route: 'archive?pag_tamanho=3' });
    await screen.type('jjjjjjj');
    await screen.sees(/▸ Item 2\./);
    await screen.type('kk');
    await screen.sees(/▸ Item 4\./);
    await screen.press('end');
    await screen.sees(/▸ Item 1\./);
    await screen.press('home');
    await screen.sees(/▸ Item 9\./);
  });

  it('steps a detail and the gallery through the whole result, and the list follows', async () => {
    const { screen } = await archiveOf(5, { route: 'archive?pag_tamanho=2' }, (number) => ({
      type: number === 2 ? 'arquivo' : 'imagem',
    }));
    await screen.type('\r]]');
    await screen.sees(/^ Item 3\.[^]*Uploaded by/m);
    await screen.type('[');
    await screen.sees(/^ Item 4\./m);
    await screen.press('escape');
    expect(screen.selected()).toContain('Item 4.');
    await screen.press('g');
    await screen.sees(/Item 4\. +2\/5/);
    await screen.press('right', 'right');
    await screen.sees(/Item 1\. +5\/5/);
    await screen.press('right');
    await screen.sees(/The result ends here/);
  });
});

describe('the list', () => {
  const described = (number) => ({
    description: `Sobre o ${number}`,
    author: 'Coletivo',
    mocambo: 'Tainã',
    rights: 'CC BY',
    files: { [`${number}.jpg`]: picture(number) },
  });

  it.each([80, 140])('previews the selection at %i columns, with no request', async (columns) => {
    const { mucua, screen } = await archiveOf(2, { columns }, described);
    await screen.press('j');
    expect(screen.text()).toMatch(
      /Sobre o 1[^]*Author +Coletivo[^]*Community +Tainã[^]*Rights +CC BY[^]*1\.jpg/,
    );
    expect(mucua.lines()).toHaveLength(1);
    await screen.press('v');
    expect(screen.text()).not.toContain('Sobre');
  });

  it('draws the preview’s picture on a pause, and in slow mode on request', async () => {
    await (await archiveOf(1, { isSlow: false }, described)).screen.sees(/Sobre o 1.*[▀▄]/);
    const { screen } = await archiveOf(1, { columns: 140 }, described);
    await screen.press('p');
    await screen.sees(/▸ Item[^]*[▀▄]/);
  });

  it('has a reversed bar, underlines the match whatever its accents, and marks what is set apart', async () => {
    const mucua = await startMucua();
    mucua.addMidia('Uma Canção', { type: 'audio', is_public: false, status: 'draft', is_local: false });
    mucua.addMidia('Canção nova');
    const screen = await openScreens(mucua, { as: 'ana', route: 'archive/canção', env: { NO_COLOR: '1' } });
    await screen.sees(/Uma Canção +private · draft · no local copy +♪ audio/);
    expect(screen.raw()).toContain('\x1b[7m▸ ');
    expect(screen.raw()).toContain('Uma \x1b[1m\x1b[4mCanção\x1b[');
  });

  it('filters by what only the catalogue can answer', async () => {
    const { screen, numbers } = await archiveOf(4, { as: 'ana' }, (number) => ({
      is_public: number > 2,
      rights: number % 2 ? 'CC BY' : null,
    }));
    await screen.type('fvisib\rpriv\r');
    await screen.sees(/Visibility: private[^]*1–2 of 2/);
    await screen.type('fmiss\rrights\r');
    await screen.sees(/Missing: rights[^]*1 item/);
    expect(numbers()).toEqual([2]);
    await screen.type('fsince\rontem\r');
    await screen.sees(/✗.*ontem/);
    await screen.press('escape');
    await screen.sees(/1–4 of 4/);
  });
});

describe('playing', () => {
  /** A player that writes down what it was given. */
  function fakePlayer(name, lastLine = '', firstLine = '') {
    const folder = scratchFolder({
      [name]: `#!/bin/sh\n${firstLine}\n[ "$2" = --version ] && exit\ncd "\${0%/*}"\necho "$@" > given; export >> given; [ -f /dev/stdin ] && echo seekable >> given\n/bin/cat > part; /bin/mv part heard\n${lastLine}`,
    });
    chmodSync(join(folder, name), 0o755);
    const read = (file) => existsSync(join(folder, file)) && readFileSync(join(folder, file), 'latin1');
    return { env: { PATH: folder, BBX_SECRET: 'segredo' }, read };
  }
  const sound = (bytes) => () => ({
    type: 'audio',
    is_public: false,
    files: { 'capa.jpg': 'x', 'toque.m4a': bytes },
  });

  it.each([
    ['mpv', 'tum tá', false],
    ['ffplay', '\0\0\0\x10ftypM4A mdat', true],
    ['mpv', '\0\0\0\x08wide\0\0\0\x10mdat', true],
  ])('feeds a private sound to %s, which gets no token and no address', async (name, bytes, isSeekable) => {
    const { env, read } = fakePlayer(name);
    const { screen } = await archiveOf(1, { as: 'ana', env }, sound(bytes));
    await screen.press('p');
    await expect.poll(() => read('heard')).toBe(Buffer.from(bytes).toString('latin1'));
    expect(read('given')).not.toMatch(/http|segredo|BBX_|eyJ/);
    expect(read('given').includes('seekable')).toBe(isSeekable);
  });

  it.each([
    ['has', '', true],
    ['lacks', 'case "$*" in *--ytdl*) exit 1;; esac', false],
  ])('plays with an mpv that %s the option to leave yt-dlp alone', async (_, firstLine, isGiven) => {
    const { env, read } = fakePlayer('mpv', '', firstLine);
    const { screen } = await archiveOf(1, { as: 'ana', env }, sound('tum'));
    await screen.press('p');
    await expect.poll(() => read('heard')).toBe('tum');
    expect(read('given').includes('--ytdl=no')).toBe(isGiven);
  });

  it('gives the reason when ffplay fails, and exits 0', async () => {
    const { env } = fakePlayer('ffplay', "printf '    nan    :  0.000 fd=0 \\rpipe:0: Invalid data\\n' >&2");
    const { screen } = await archiveOf(1, { as: 'ana', env }, sound('tum'));
    await screen.press('p');
    await screen.sees(/ffplay could not play the file. Invalid data/);
  });

  it('goes on while one browses, until it is stopped', async () => {
    const { env, read } = fakePlayer('mpv', 'exec /bin/sleep 60');
    const { screen } = await archiveOf(1, { as: 'ana', env }, sound('tum'));
    await screen.press('p', 'tab');
    await expect.poll(() => read('heard')).toBe('tum');
    await screen.sees(/search the blog[^]*♪ Playing.*Item 1/);
    await screen.press('P');
    expect(screen.text()).not.toMatch(/♪|✗/);
  });

  it('offers the link over SSH, and y copies it', async () => {
    const { env, read } = fakePlayer('mpv');
    const { mucua, screen } = await archiveOf(
      1,
      { as: 'ana', env: { ...env, SSH_TTY: '/dev/pts/0' } },
      sound('tum'),
    );
    await screen.press('p');
    await screen.sees(/Over SSH[^]*\/en-US\/midia\//);
    await screen.press('y');
    await screen.sees(/Copied/);
    expect(atob(screen.written().split(']52;c;')[1].slice(0, -1))).toContain(`${mucua.url}/en-US/midia/`);
    expect(read('given')).toBe(false);
  });
});

it('shows an artigo’s attached picture', async () => {
  const mucua = await startMucua();
  const { ref } = mucua.addArtigo('Festa', { files: { 'texto.md': 'Foi.', 'roda.jpg': picture(1) } });
  const screen = await openScreens(mucua, { route: `blog/${ref}` });
  await screen.sees(/Foi\./);
  await screen.press('p');
  await screen.sees(/[▀▄]{3}[^]*roda\.jpg/);
});

it('the palette finds a route or one of the screen’s keys, without accents', async () => {
  const screen = await openScreens(await startMucua());
  await screen.type(':langu\rportugues\r');
  await screen.type(':historico\r');
  await screen.sees(/ainda não alterou nada/);
  await screen.type(':so falhas\r');
  await screen.sees(/Nada falhou/);
  await screen.type(':zzz\r');
  expect(screen.text()).toMatch(/\/ zzz[^]*Nada/);
});
