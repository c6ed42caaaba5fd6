import assert from 'node:assert/strict';
import type { Row } from '../report.js';
import { randomFiles } from '../rig/files.js';
import { startMucua } from '../rig/mucua.js';
import { loggedInUser } from '../rig/programs.js';
import { SLOW_LINK, startRelay } from '../rig/relay.js';
import type { Rig } from '../rig/rig.js';
import { Terminal } from '../rig/terminal.js';

const WATCHED_SECONDS = 10;
const [ENTER, UP, SUBMIT] = ['\r', '\x1b[A', '\x13'];

/** Many small files, so that the name, the count and the bars all change every second. */
export async function* uploadOnScreen(rig: Rig): AsyncGenerator<Row> {
  const relay = await startRelay(rig, await startMucua(rig), SLOW_LINK);
  const bbx = await loggedInUser(rig, relay.url);
  const { folder } = randomFiles(rig, 60, 100_000);
  const terminal = new Terminal(rig, { ...bbx('tui', 'createmidia', '--slow'), cwd: folder });
  await terminal.firstFrame();
  await terminal.settles();
  // Open the picker, take the whole folder, submit, and send what the review shows.
  for (const key of [ENTER, UP, ENTER, SUBMIT]) await terminal.bytesFor(key);
  await terminal.receives('60');
  await terminal.settles();
  terminal.type(SUBMIT);
  await terminal.receives('░');

  const carried = relay.bytes;
  const bytes = await terminal.bytesDuring(WATCHED_SECONDS * 1000);
  assert.ok(bytes > 0 && relay.bytes - carried > 500_000, 'The upload must be under way, and shown.');
  yield { work: 'Screen: an upload, in slow mode', value: bytes / WATCHED_SECONDS, unit: 'B/s', limit: 300 };
}
