import { onFailure } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import { cellsOf, textOfCells } from '../terminal/cells.js';
import { type Room, useApp } from './context.js';
import { type Load, useLoad } from './use-load.js';

/** Two seconds of a slow link, with the frame around it. */
const MOST_SLOW_BYTES = 9000;
const SHRINK = 0.9;

/** A picture in half blocks, fetched only while `name` is set. No lines where there is none, or it is broken. */
export function usePicture(
  name: string | undefined,
  { width, height }: Room,
  fetch: (connection: Connection) => Promise<Buffer | undefined>,
  mostBytes = Infinity,
): Load<string[]> {
  const { terminal, isSlow } = useApp();
  const budget = Math.min(mostBytes, isSlow ? MOST_SLOW_BYTES : Infinity);
  // Full colour costs twice the bytes.
  const depth = terminal.colourDepth === 'truecolor' && budget < Infinity ? '256' : terminal.colourDepth;

  async function draw(connection: Connection): Promise<string[]> {
    const [bytes, { decodePicture, linesOfPixels }] = await Promise.all([
      fetch(connection),
      import('../../present/items/picture/picture.js'),
    ]);
    if (!bytes) return [];
    const pixels = await decodePicture(bytes);
    for (let share = 1; ;) {
      const lines = linesOfPixels(pixels, Math.floor(width * share), Math.floor(height * share), depth);
      const cost = lines.reduce(
        (sum, line) => sum + Buffer.byteLength(textOfCells(cellsOf(line, true))) + 8,
        0,
      );
      if (cost <= budget) return lines;
      share *= Math.min(SHRINK, Math.sqrt(budget / cost));
    }
  }

  const unlessAbsent = onFailure(['not_found', 'bad_picture', 'server_error', 'reply_too_big'], []);
  return useLoad('picture', async (connection) => (name ? draw(connection).catch(unlessAbsent) : []), {
    request: [name, width, height],
  });
}
