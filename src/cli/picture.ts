import type { Host } from '../engine/target.js';
import { ANSWER_WAIT_MS, detectGraphics, isAnswered } from '../present/items/picture/detect.js';
import { graphicOf, MOST_SLOW_BYTES } from '../present/items/picture/graphic.js';
import { decodePicture, linesOfPixels } from '../present/items/picture/picture.js';
import { colourDepth } from '../present/style.js';
import type { Invocation } from './invocation.js';

const MOST_ROWS = 20;

/** A picture among a command's lines: real pixels where the terminal has them, and else blocks. */
export async function printedPicture(
  { host, output, settings, isSlow }: Invocation,
  bytes: Buffer,
): Promise<string[]> {
  const pixels = await decodePicture(bytes);
  const room = { columns: output.width, rows: Math.min(MOST_ROWS, (host.stdout.rows || Infinity) - 2) };
  const terminal = {
    env: host.env,
    columns: host.stdout.columns || 80,
    rows: host.stdout.rows || 24,
    ask: (question: string) => ask(host, question),
  };
  const graphics = output.isTerminal && (await detectGraphics(settings.pictures, terminal));
  const graphic = graphics && (await graphicOf(pixels, room, graphics, isSlow ? MOST_SLOW_BYTES : Infinity));
  if (!graphic)
    return linesOfPixels(pixels, room.columns, room.rows, colourDepth(host.env, output.isTerminal));
  // Room is made first, so that nothing scrolls while it is drawn. Each protocol leaves the cursor somewhere else.
  const { rows, draw } = graphic;
  const toLastRow = rows > 1 ? `\x1b[${rows - 1}B` : '';
  return [`${'\n'.repeat(rows)}\x1b[${rows}A\x1b7${draw}\x1b8${toLastRow}`];
}

function ask({ stdin, stdout }: Host, question: string): Promise<string> {
  if (!stdin.isTTY || !stdin.setRawMode) return Promise.resolve('');
  return new Promise((resolve) => {
    let replies = '';
    const timer = setTimeout(finish, ANSWER_WAIT_MS);
    function hear(bytes: Buffer): void {
      replies += bytes.toString();
      if (isAnswered(replies)) finish();
    }
    function finish(): void {
      clearTimeout(timer);
      stdin.off('data', hear).pause();
      stdin.setRawMode?.(false);
      resolve(replies);
    }
    stdin.setRawMode?.(true);
    stdin.on('data', hear).resume();
    stdout.write(question);
  });
}
