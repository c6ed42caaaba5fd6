/** How the pictures look that this computer hid, and the small ones that it published. It names no item and no file. */
import type { Likeness } from '../domain/likeness.js';
import type { MucuaFolders } from './folders.js';
import { FORMATS } from './formats.js';
import { SharedLog } from './shared-log.js';

export interface KnownPicture {
  /** The file's sums, as `algorithm:digest`. */
  keys: string[];
  /** Absent when the picture could not be read. */
  likeness?: Likeness;
}

export class Likenesses {
  readonly #logs: SharedLog<KnownPicture>[];
  readonly #byKey = new Map<string, KnownPicture>();

  /** It reads those of all these mucuas, and adds to the first. */
  constructor(all: MucuaFolders[]) {
    this.#logs = all.map((folders) => new SharedLog(FORMATS.likenesses, folders));
    for (const picture of this.all()) for (const key of picture.keys) this.#byKey.set(key, picture);
  }

  all(): KnownPicture[] {
    return this.#logs.flatMap((log) => log.values());
  }

  find(keys: string[]): KnownPicture | undefined {
    return keys.flatMap((key) => this.#byKey.get(key) ?? [])[0];
  }

  add(picture: KnownPicture): KnownPicture {
    for (const key of picture.keys) this.#byKey.set(key, picture);
    this.#logs[0]?.set(picture.keys.join(), picture);
    return picture;
  }
}
