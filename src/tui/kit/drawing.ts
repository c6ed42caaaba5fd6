/** Loaded only when a picture is drawn. */
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pixels } from '../../files/picture/decode.js';
import {
  ANSWER_WAIT_MS,
  detectGraphics,
  type Graphics,
  isAnswered,
} from '../../present/items/picture/detect.js';
import { type Graphic, graphicOf, MOST_SLOW_BYTES } from '../../present/items/picture/graphic.js';
import { decodePicture, linesOfPixels } from '../../present/items/picture/picture.js';
import type { App } from '../app.js';
import { cellsOf, textOfCells } from '../terminal/cells.js';
import type { Room } from './context.js';

/** Lines of blocks, or real pixels. */
export type Drawing = string[] | Graphic;

interface DrawingRequest {
  name: string;
  room: Room;
  mostBlockBytes: number;
  fetch(): Promise<Buffer | undefined>;
}

const SHRINK = 0.9;
const CURSOR_MOVE_BYTES = 8;
/** To clear one row for real pixels. */
const BLANKING_BYTES = 20;

/** The picture that each run of the screens drew last, so that opening its item does not fetch it again. */
const latest = new WeakMap<App, { key: string; pixels: Pixels }>();
const detected = new WeakMap<App, Promise<Graphics | undefined>>();

export async function drawingOf(app: App, request: DrawingRequest): Promise<Drawing | null> {
  const { terminal, isSlow } = app;
  const { width: columns, height: rows } = request.room;
  const [pixels, graphics] = await Promise.all([
    pixelsOf(app, request),
    terminal.isAscii ? undefined : graphicsOf(app),
  ]);
  if (!pixels) return null;
  const budget = isSlow ? MOST_SLOW_BYTES : Infinity;
  const graphic =
    graphics && (await graphicOf(pixels, { columns, rows }, graphics, budget - rows * BLANKING_BYTES));
  return graphic ?? drawnInBlocks(app, pixels, request.room, Math.min(budget, request.mostBlockBytes));
}

async function pixelsOf(app: App, { name, fetch }: DrawingRequest): Promise<Pixels | undefined> {
  const key = `${app.edition.get()} ${name}`;
  const known = latest.get(app);
  if (known?.key === key) return known.pixels;
  const bytes = await fetch();
  const pixels = bytes && (await decodePicture(bytes));
  if (pixels) latest.set(app, { key, pixels });
  return pixels;
}

function drawnInBlocks({ terminal }: App, pixels: Pixels, { width, height }: Room, budget: number): string[] {
  // Full colour costs twice the bytes.
  const depth = terminal.colourDepth === 'truecolor' && budget < Infinity ? '256' : terminal.colourDepth;
  const costOf = (line: string): number =>
    Buffer.byteLength(textOfCells(cellsOf(line, true))) + CURSOR_MOVE_BYTES;
  for (let share = 1; ;) {
    const lines = linesOfPixels(pixels, Math.floor(width * share), Math.floor(height * share), depth);
    const cost = lines.reduce((sum, line) => sum + costOf(line), 0);
    if (cost <= budget) return lines;
    share *= Math.min(SHRINK, Math.sqrt(budget / cost));
  }
}

/** The terminal is asked once. */
function graphicsOf(app: App): Promise<Graphics | undefined> {
  const { terminal, settings, connection, input } = app;
  async function ask(question: string): Promise<string> {
    const { replies } = input;
    replies.set('');
    if (!terminal.ask(question)) return '';
    const answered = new Promise((resolve) =>
      replies.subscribe(() => isAnswered(replies.get()) && resolve(true)),
    );
    await Promise.race([answered, sleep(ANSWER_WAIT_MS, undefined, { ref: false })]);
    return replies.get();
  }
  const graphics =
    detected.get(app) ??
    detectGraphics(settings.pictures, { ...terminal.size.get(), env: connection.host.env, ask });
  detected.set(app, graphics);
  return graphics;
}
