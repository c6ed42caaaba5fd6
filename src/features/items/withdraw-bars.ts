/** What a withdrawal leaves behind, so that no later upload from this computer shows the person again, through any profile. */
import { identityKeys } from '../../domain/import.js';
import { keysToFile } from '../../domain/picture.js';
import type { Saber } from '../../domain/saber.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import type { MucuaFolders } from '../../store/folders.js';
import { filesOfImports } from '../../store/journal.js';
import { addWithdrawnSums, erasedKey, WithdrawnWords } from '../../store/withdrawn.js';

/** Two empty files are not the same thing. */
export function sumsOf({ content }: Saber): string[] {
  return content.flatMap(({ hash_sum, size }) => (hash_sum && size !== 0 ? bytesKeyOf(hash_sum) : []));
}

export class Bars {
  constructor(private readonly all: MucuaFolders[]) {}

  sentFiles(): ReturnType<typeof filesOfImports> {
    return this.all.flatMap(filesOfImports);
  }

  addWords(words: string, action?: string): void {
    for (const folders of this.all) new WithdrawnWords(folders).add(words, action);
  }

  addFiles(items: Saber[]): void {
    this.#add([...items.flatMap(sumsOf), ...this.#sentSums(items.map(({ smid }) => smid))]);
  }

  /** A private item hides the copies of its photos that have other tags. A deleted one no longer can. */
  addPictures(smids: string[]): void {
    this.#add(this.#sentTo(smids).flatMap(({ file }) => keysToFile(file.picture)));
  }

  /** `gone` are the smids of `items`, and of any others that had the same files. */
  addErased(items: Saber[], gone: string[]): void {
    const sums = [...items.flatMap(sumsOf), ...this.#sentSums(gone)];
    this.#add([...sums, ...sums.map(erasedKey)]);
    this.addPictures(gone);
  }

  #add(sums: string[]): void {
    for (const folders of this.all) addWithdrawnSums(folders, sums);
  }

  #sentTo(smids: string[]): ReturnType<typeof filesOfImports> {
    const wanted = new Set(smids);
    return this.sentFiles().filter(({ item }) => wanted.has(item.smid));
  }

  /** The mucua may hold a cleaned copy. The journals know the digests of the user's own file. */
  #sentSums(smids: string[]): string[] {
    return this.#sentTo(smids).flatMap(({ file: { digests, original } }) =>
      [digests, original?.digests].flatMap((each) => identityKeys({ digests: each })),
    );
  }
}
