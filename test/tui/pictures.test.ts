/* eslint-disable no-control-regex -- pictures are control codes */
import jpeg from 'jpeg-js';
import { PNG } from 'pngjs';
import { decode } from 'sixel';
import { expect, it } from 'vitest';
import { picture } from '../../src/demo/seed/media.js';
import { decodePicture } from '../../src/files/picture/decode.js';
import { detectGraphics } from '../../src/present/items/picture/detect.js';
import { graphicOf } from '../../src/present/items/picture/graphic.js';
import { GraphicLayer, PLACEHOLDERS } from '../../src/tui/terminal/graphic-layer.js';
import { Painter } from '../../src/tui/terminal/painter.js';
import { newUser } from '../support/bbx.js';
import { startMucua } from '../support/mucua.js';
import { openScreens } from '../support/screens.js';
import { atTerminal } from '../support/terminal.js';

const [PLAIN, SIXEL] = ['\x1b[?62;22c', '\x1b[?63;4;22c'];
const cell = { width: 8, height: 17 };

it.each([
  [
    'kitty, over SSH',
    undefined,
    { TERM: 'xterm-kitty' },
    `\x1b[6;17;8t${PLAIN}`,
    { protocol: 'kitty', cell },
  ],
  ['iTerm2, over SSH', 'auto', { TERM: 'xterm', LC_TERMINAL: 'iTerm2' }, SIXEL, { protocol: 'iterm' }],
  ['Debian’s xterm', undefined, { TERM: 'xterm' }, `\x1b[?2;0;640;408S${SIXEL}`, { protocol: 'sixel', cell }],
  ['a VT400 without sixel', undefined, { TERM: 'xterm' }, '\x1b[?64;14;42c', undefined],
  ['tmux inside iTerm2', undefined, { TERM: 'tmux-256color', LC_TERMINAL: 'iTerm2' }, SIXEL, undefined],
  ['the setting blocks', 'blocks', { TERM: 'xterm-kitty' }, SIXEL, undefined],
  ['the setting sixel', 'sixel', { TERM: 'screen' }, '', { protocol: 'sixel' }],
])('chooses how to draw for %s', async (_, setting, env, answer, wanted) => {
  const found = await detectGraphics(setting, { env, columns: 80, rows: 24, ask: async () => answer });
  if (wanted) expect(found).toMatchObject(wanted);
  else expect(found).toBeUndefined();
});

const READERS = {
  kitty: (draw) => PNG.sync.read(Buffer.from(draw.replace(/\x1b_G[^;]*;|\x1b\\/g, ''), 'base64')),
  iterm: (draw) => jpeg.decode(Buffer.from(/:(.*)\x07/.exec(draw)[1], 'base64')),
  sixel(draw) {
    const { width, height, data8 } = decode(/q(.*)\x1b\\/s.exec(draw)[1]);
    return { width, height, data: data8 };
  },
};

it.each(Object.keys(READERS))(
  'writes a %s picture that reads back, within its cells and its bytes',
  async (protocol) => {
    const pixels = await decodePicture(picture(1));
    const meanRed = ({ data }) =>
      data.reduce((sum, value, at) => sum + (at % 4 ? 0 : value), 0) / (data.length / 4);
    for (const budget of [Infinity, 3000]) {
      const { draw, columns, rows } = await graphicOf(
        pixels,
        { columns: 30, rows: 8 },
        { protocol, cell },
        budget,
      );
      const read = READERS[protocol](draw);
      expect(draw.length).toBeLessThanOrEqual(budget);
      expect(rows).toBeLessThanOrEqual(8);
      expect(read.width).toBeLessThanOrEqual(columns * cell.width);
      expect(read.height).toBeLessThanOrEqual(rows * cell.height);
      expect(Math.abs(meanRed(read) - meanRed(pixels))).toBeLessThan(8);
    }
  },
);

it('draws a picture once, and takes it away under a dialog and for the next one', () => {
  const [layer, painter] = [new GraphicLayer(), new Painter({ hasColour: true, isAscii: false })];
  const paint = (...lines) => layer.paint(lines.join('\n'), (frame) => painter.paint(frame, 3));
  const place = PLACEHOLDERS[0].repeat(10);
  layer.set({ columns: 10, rows: 1, draw: 'ONE', erase: 'ERASE' });
  expect(paint('a', `long text ${place}`)).toContain('\x1b[10X\x1b[10C\x1b[2;11HONE');
  expect(paint('b', `          ${place}`)).not.toMatch(/ONE|ERASE|\[K/);
  expect(paint('b', `         │ x │${place.slice(4)}`)).toMatch(/^ERASE(?!.*ONE).*\[K/);
  expect(paint('b', `          ${place}`)).toMatch(/ONE$/);
  layer.set({ columns: 10, rows: 1, draw: 'TWO', erase: 'ERASE' });
  expect(paint('b', `          ${place}`)).toBe('ERASE\x1b[2;11H\x1b[10X\x1b[10C\x1b[2;11HTWO');
});

it('sends real pixels in slow mode only on request, within 10 kB, and erases them on quitting', async () => {
  const mucua = await startMucua();
  const { ref } = mucua.addMidia('Roda', { files: { 'roda.jpg': picture(1) } });
  const user = newUser({ mucua });
  const { stdin, stdout, sees, exit } = atTerminal(user, ['tui', `midia/${ref}`], { TERM: 'xterm-kitty' });
  await sees(/roda\.jpg/);
  Object.assign(stdout, { columns: 140, rows: 40 }).emit('resize');
  await sees(/─{90}/);
  const before = stdout.text();
  expect(before).not.toContain('\x1b_G');
  stdin.write('p');
  await expect.poll(stdout.text).toContain('m=0;');
  expect(Buffer.byteLength(stdout.text().slice(before.length))).toBeLessThanOrEqual(10_000);
  stdin.write('q');
  await exit;
  expect(stdout.text().split('m=0;').at(-1)).toContain('\x1b_Ga=d');

  const shown = atTerminal(user, ['midia', 'show', ref, '--picture'], {}, { answer: SIXEL });
  expect(await shown.exit).toBe(0);
  expect(shown.stdout.text()).toMatch(/\x1bP0;1;q"/);
  expect(shown.stdin.isRaw).toBe(false);
});

it('shows the preview’s picture larger in the detail, without fetching it again, and none when they are off', async () => {
  const mucua = await startMucua();
  mucua.addMidia('Roda', { files: { 'roda.jpg': picture(1) } });
  const screen = await openScreens(mucua, { isSlow: false, env: { TERM: 'xterm' } });
  const rowsDrawn = () => screen.raw().match(/^.*48;5;.*$/gm)?.length ?? 0;
  await expect.poll(rowsDrawn).toBeGreaterThan(0);
  await screen.press('enter');
  await expect.poll(rowsDrawn).toBeGreaterThan(8);
  expect(screen.text()).toContain('roda.jpg');

  await screen.user('config set pictures off');
  const without = await openScreens(mucua, { user: screen.user, isSlow: false, route: 'gallery' });
  await without.sees(/Pictures are turned off/);
  expect(mucua.lines(/thumbnail/)).toHaveLength(1);
});
