import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { MucuaFolders } from './folders.js';
import { PRIVATE_FOLDER } from './json-file.js';

/** Where an import keeps the copies that it is about to send. Use it only under the lock that names it. */
export class PreparedFolder {
  readonly path: string;

  constructor({ cache }: MucuaFolders, lock: string) {
    this.path = join(cache, 'prepared', lock);
  }

  /** A new, empty folder that only this user can enter. A program left over from a killed run cannot know its name. */
  newFolder(): string {
    mkdirSync(this.path, { recursive: true, mode: PRIVATE_FOLDER });
    return mkdtempSync(join(this.path, 'file-'));
  }

  /** Also removes what a killed run left. */
  clear(): void {
    rmSync(this.path, { recursive: true, force: true, maxRetries: 3 });
  }
}
