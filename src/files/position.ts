import { readEmbedded } from './embedded.js';

/** Whether a file's own bytes say where it was made. `name` gives its format where `location` does not. */
export async function carriesPosition(location: string | Buffer, name: string): Promise<boolean> {
  return (await readEmbedded(location, name)).gps !== undefined;
}
