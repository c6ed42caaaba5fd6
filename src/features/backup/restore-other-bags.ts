/** A backup lacks the files that its mucua never held. Another profile's backup may have them. */
import { Failure, recoverable } from '../../domain/failure.js';
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { Bag } from './bag.js';
import { bagIdOf } from './bag-format.js';

export class OtherBags {
  #opened: Promise<{ name: string; bag: Bag }[]> | undefined;

  constructor(private readonly connection: Connection) {}

  /** An item that is made again without its files would stand beside the whole one. */
  async refuseIfFuller(item: Saber, fileCount: number): Promise<void> {
    for (const { name, bag } of await (this.#opened ??= this.#open())) {
      const folder = bag.folders.get(bagIdOf(item));
      if (folder && (bag.itemAt(folder)?.files.length ?? 0) > fileCount)
        throw new Failure('backup_fuller_elsewhere', { name, path: bag.root, ref: item.smid });
    }
  }

  /** One whose disk is not plugged in is passed over. */
  async #open(): Promise<{ name: string; bag: Bag }[]> {
    const bags = [];
    for (const [name, { backupFolder }] of Object.entries(
      (await this.connection.store.settings.read()).profiles,
    )) {
      const bag = backupFolder && (await Bag.open(backupFolder).catch(recoverable));
      if (bag instanceof Bag) bags.push({ name, bag });
    }
    return bags;
  }
}
