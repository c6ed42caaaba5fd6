/** A site is made to be handed on, so its files pass the gate. */

import { createReadStream } from 'node:fs';
import { rename } from 'node:fs/promises';
import { Failure } from '../../domain/failure.js';
import type { CopyMaker } from '../../engine/copy-maker.js';
import { findingsIn, type GateOptions, passFile, readContents } from '../../engine/gate/contents.js';
import { localFileAt } from '../../engine/gate/single.js';
import { PartialFile } from '../../files/partial-file.js';
import type { DownloadFile } from './folder.js';

export class SiteGate {
  /** Files arrive several at once, and are cleaned one at a time. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly copies: CopyMaker,
    private readonly keepsLocation: boolean | undefined,
  ) {}

  /** For a file that was already in the folder. bbx does not change or remove it: it may be somebody's only copy. */
  async requireClean({ item }: DownloadFile, path: string, name: string): Promise<void> {
    const options = this.#optionsFor(item);
    const { marks } = findingsIn(await readContents(path, name, options), { ...options, isExact: true });
    if (marks[0]) throw new Failure('original_in_site', { path, why: marks[0] });
  }

  /** Puts a cleaned copy in the place of a download that needs one, and says whether it did. One that cannot have it is removed. */
  clean({ item }: DownloadFile, partial: PartialFile, name: string): Promise<boolean> {
    const work = async (): Promise<boolean> => {
      try {
        const file = localFileAt(partial.path, name);
        const { verdict, copy } = await passFile(this.copies, file, name, this.#optionsFor(item));
        const [why] = verdict.whyPrivate;
        if (why) throw new Failure('not_for_site', { path: name, why });
        if (!copy) return false;
        // A cut in the middle must not leave half a copy, to be taken for the start of the download.
        await partial.remove();
        const draft = new PartialFile(`${partial.path}.copy`, partial.mode);
        await draft.write(0, createReadStream(copy.location));
        await rename(draft.path, partial.path);
        return true;
      } catch (error) {
        await partial.remove();
        throw error;
      } finally {
        this.copies.discard();
      }
    };
    const result = this.#turn.then(work);
    this.#turn = result.catch(() => undefined);
    return result;
  }

  #optionsFor({ kind }: DownloadFile['item']): GateOptions {
    return { keepsLocation: this.keepsLocation, isOfArtigo: kind === 'artigo' };
  }
}
