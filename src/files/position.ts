import { Failure } from '../domain/failure.js';
import { readEmbedded } from './embedded.js';
import { asUnreadable } from './small-file.js';

/**
 * Whether a file says where it was made. It reads every byte of a photo, a recording or a sidecar, and fails as
 * `position_unknown` when a damaged file leaves a doubt. `name` helps to tell the format, and names it in errors.
 */
export async function carriesPosition(location: string | Buffer, name: string): Promise<boolean> {
  const { hasPosition, isUnread } = await readEmbedded(location, name, true).catch(asUnreadable(name));
  if (!hasPosition && isUnread) throw new Failure('position_unknown', { path: name });
  return hasPosition === true;
}
