import type { Row } from '../report.js';
import { startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';
import { Terminal } from '../rig/terminal.js';

const IDLE_MS = 5000;
const BETWEEN_LETTERS_MS = 200;
const SEARCH_MS = 2500;
const [DOWN, RIGHT] = ['\x1b[B', '\x1b[C'];

/** The costliest case: colour, animation, and a mucua slow enough for the waiting to be drawn. */
export async function* screenBytes(rig: Rig): AsyncGenerator<Row> {
  const relay = await startRelay(rig, await startMucua(rig, 72), SLOW_LINK);
  const bbx = await loggedInUser(rig, relay.url);
  const terminal = new Terminal(rig, bbx('--no-slow'));
  const row = (work: string, value: number, limit: number): Row => ({ work, value, unit: 'B', limit });

  await terminal.receives('Canção');
  await terminal.bytesDuring(SEARCH_MS);
  yield row('Screen: the first', terminal.bytes, 6000);
  yield row('Screen: idle for 5 s', await terminal.bytesDuring(IDLE_MS), 0);
  let move = 0;
  for (let moves = 0; moves < 8; moves++) move = Math.max(move, await terminal.bytesFor(DOWN));
  yield row('Screen: a move with its preview', move, 500);
  let page = 0;
  // The third crosses into a page that must be fetched.
  for (let turns = 0; turns < 3; turns++) {
    page = Math.max(page, await terminal.bytesFor(RIGHT));
  }
  yield row('Screen: a new page', page, 3500);
  await terminal.bytesFor('/');
  let letter = 0;
  for (const key of 'roça') letter = Math.max(letter, await terminal.bytesFor(key, BETWEEN_LETTERS_MS));
  yield row('Screen: a letter', letter, 120);
  // A pause in the typing sets off the search, whose results are a new page.
  yield row('  the search that follows', await terminal.bytesDuring(SEARCH_MS), 3500);
  await terminal.quit('\x03');
}
