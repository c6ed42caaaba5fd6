/** A file may be sent while it is still being copied. Once it has grown, the whole replaces the half in the same item. */
import { createReadStream } from 'node:fs';
import { resolve } from 'node:path';
import { identityKeys, type SentFile } from '../../domain/import.js';
import type { ContentItem, StoredFile } from '../../domain/saber.js';
import type { Algorithm } from '../../domain/sums.js';
import { signalOf } from '../../engine/connection.js';
import { receiptForPart } from '../../engine/keep.js';
import { detachFiles } from '../../engine/remove.js';
import { arrange } from '../../engine/send/arrange.js';
import type { JournalWriter } from '../../engine/send/journalled.js';
import type { StoredItem } from '../../engine/send/stored-files.js';
import { digestStream } from '../../files/digest.js';
import { readJournals } from '../../store/journal.js';
import { pathKey, type SentRecord } from '../../store/journal-sent.js';
import type { Entry, Sendable } from './entry.js';
import type { Survey } from './survey.js';

const ALGORITHMS: Algorithm[] = ['md5', 'sha1', 'sha256'];

/** A midia's file that is proven to be the start of an entry's. */
export interface Half {
  item: StoredItem;
  file: StoredFile;
}

export class GrownFiles {
  readonly #halves = new Map<Entry, Half>();

  constructor(
    private readonly writer: JournalWriter,
    private readonly survey: Survey,
    private readonly cwd: string,
  ) {}

  /** What this computer sent from the same path, if the file now starts with those very bytes. */
  async halfOf(entry: Sendable): Promise<Half | undefined> {
    const { location, size } = entry.origin;
    const { sentBefore, stored } = this.survey;
    if (!location || sentBefore.isEmpty) return undefined;
    for (const sent of sentBefore.find([pathKey(resolve(this.cwd, entry.path))])) {
      if (sent.item.kind !== 'midia' || sent.size === 0 || sent.size >= size) continue;
      const start = createReadStream(location, { end: sent.size - 1 });
      const digests = await digestStream(start, ALGORITHMS, signalOf(this.writer.connection));
      const isSame = ({ hash_sum }: StoredFile | SentRecord): boolean => hash_sum === sent.hash_sum;
      if (!sentBefore.find(identityKeys({ digests })).some(isSame)) continue;
      const item = (await stored.refresh(sent.item)) && stored.get(sent.item.smid);
      const file = item?.content.find(isSame);
      if (!item || !file) continue;
      this.#halves.set(entry, { item, file });
      return { item, file };
    }
    return undefined;
  }

  /** Call it after the check. A half goes only once its item holds the whole, which then takes its place and caption. */
  async removeHalves(): Promise<void> {
    const { connection, stored } = this.writer;
    for (const [{ result, item: holder }, { item, file }] of this.#halves) {
      const saber = holder?.smid === item.smid && result !== 'failed' && (await stored.refresh(item));
      const half = saber && saber.content.find(({ hash_sum }) => hash_sum === file.hash_sum);
      const whole =
        half && saber.content.findLast((each) => each.name === half.name && each.hash_sum !== half.hash_sum);
      if (!saber || !half || !whole) continue;
      const order = saber.content
        .filter((each) => each !== whole)
        .map((each) => (each === half ? { ...whole, caption: half.caption } : each));
      const wanted = order.map(asSentFile);
      await arrange(connection, saber, wanted, wanted);
      await detachFiles(connection, receiptForPart(saber, half));
      this.#forget(item, half);
    }
  }

  /** The import that sent the half no longer answers for it. */
  #forget({ smid }: StoredItem, half: StoredFile): void {
    const { connection, journals } = this.writer;
    const others = readJournals(connection.folders).filter(
      ({ id }) => !journals.some((each) => each.id === id),
    );
    for (const journal of others.filter((each) => 'state' in each).concat(journals)) {
      const sent = journal.state.items.get(smid)?.files.find(({ hash_sum }) => hash_sum === half.hash_sum);
      if (sent) journal.write({ is: 'dropped', smid, name: sent.name });
    }
  }
}

function asSentFile({ name, hash_sum, caption }: ContentItem): SentFile {
  return {
    path: '',
    name: name ?? '',
    hash_sum,
    caption: caption ?? undefined,
    size: 0,
    digests: {},
    position: Infinity,
  };
}
