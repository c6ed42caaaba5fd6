import { type Unzipped, unzipSync } from 'fflate';
import { Failure } from '../../domain/failure.js';

const MAX_UNPACKED_BYTES = 300_000_000;
/** Pictures, charts and comments are left packed. */
const NEEDED = /^(?:mimetype|(?!.*(?:drawing|chart|comment|pivot|calcChain|Object )).*\.(?:xml|rels))$/i;

/** The parts of an xlsx or an ods that hold its cells. A part never unpacks to more than it declares. */
export function unpack(path: string, bytes: Buffer): Unzipped {
  let room = MAX_UNPACKED_BYTES;
  return unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (!NEEDED.test(name)) return false;
      room -= originalSize;
      if (room < 0) throw new Failure('input_too_big', { path, limit: MAX_UNPACKED_BYTES });
      return true;
    },
  });
}
