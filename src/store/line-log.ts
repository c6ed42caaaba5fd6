import {
  appendFileSync,
  closeSync,
  fdatasyncSync,
  fstatSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  readSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { parseJson } from '../domain/json.js';
import { atPath, flushToDisk } from '../files/whole-file.js';
import { PRIVATE_FILE, PRIVATE_FOLDER, unlessAbsent } from './json-file.js';

const READ_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

/** An append-only file of JSON lines. A line counts once its line break is there, so a half-written one is dropped. */
export class LineLog {
  /** Where the last whole line ends, as far as this object has read or written. */
  length = 0;
  /** When it was read, it ended in part of a line. */
  wasTorn = false;

  constructor(readonly path: string) {}

  /** Gives `undefined` for a line that is not JSON, and nothing for an absent file. */
  *read(): Generator {
    const descriptor = unlessAbsent(() => openSync(this.path, 'r'));
    if (descriptor === undefined) return;
    try {
      const block = Buffer.allocUnsafe(READ_BYTES);
      let rest = Buffer.alloc(0);
      this.length = 0;
      for (let count; (count = readSync(descriptor, block)) > 0;) {
        rest = Buffer.concat([rest, block.subarray(0, count)]);
        for (let end; (end = rest.indexOf(NEWLINE)) >= 0; rest = rest.subarray(end + 1)) {
          this.length += end + 1;
          yield parseJson(rest.toString('utf8', 0, end));
        }
      }
      this.wasTorn = rest.length > 0;
    } finally {
      closeSync(descriptor);
    }
  }

  /** Call `read` first: bytes past `length` are cut off. `durable` waits until the whole file is on the disk. */
  append(values: unknown[], { durable = false } = {}): void {
    const text = values.map((value) => `${JSON.stringify(value)}\n`).join('');
    const isNew = this.length === 0;
    if (isNew) mkdirSync(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
    const descriptor = openSync(this.path, 'a', PRIVATE_FILE);
    try {
      if (fstatSync(descriptor).size > this.length) ftruncateSync(descriptor, this.length);
      appendFileSync(descriptor, text);
      if (durable) fdatasyncSync(descriptor);
      if (durable && isNew) flushToDisk(dirname(this.path));
      this.length += Buffer.byteLength(text);
    } catch (error) {
      throw atPath(error, this.path);
    } finally {
      closeSync(descriptor);
    }
  }
}
