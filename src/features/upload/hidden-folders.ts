/** With `--group folder`, a folder is one midia. Once somebody has hidden that, the folder's new files are private too. */
import type { ImportRequest } from '../../domain/import-request.js';
import { groupBy } from '../../domain/lists.js';
import type { FileMatch, StoredItem } from '../../engine/send/stored-files.js';
import { folderKey, type SentRecord } from '../../store/journal-sent.js';
import { describe, folderOf, groupKey } from './describe.js';
import { ignoreFileFault, type Sendable } from './entry.js';
import type { Survey } from './survey.js';

export class HiddenFolders {
  readonly #answers = new Map<string, boolean>();
  #byFolder: Map<string, Sendable[]> | undefined;

  constructor(
    private readonly survey: Survey,
    private readonly request: ImportRequest,
    private readonly entries: Sendable[],
    private readonly findOnMucua: (entry: Sendable) => Promise<FileMatch | undefined>,
  ) {}

  async has(entry: Sendable): Promise<boolean> {
    const { request } = this;
    if (request.group !== 'folder' || entry.part) return false;
    const becomes = await describe(entry, request).catch(ignoreFileFault);
    if (!becomes || !groupKey(entry, becomes, request)) return false;
    const folder = folderOf(entry);
    const answer = this.#answers.get(folder) ?? (await this.#isHidden(folder, becomes.fields.title));
    this.#answers.set(folder, answer);
    return answer;
  }

  async #isHidden(folder: string, title: string): Promise<boolean> {
    const { stored, sentBefore } = this.survey;
    const items = new Set<StoredItem>();
    const sends = sentBefore.find([folderKey(folder)]);
    for (const { item: id, wasPrivate } of sends) {
      if (!stored.get(id.smid)?.isFresh) await stored.refresh(id);
      const item = stored.get(id.smid);
      if (item && !item.is_public && !wasPrivate) return true;
      if (item) items.add(item);
    }
    for (const item of stored.withTitle(title)) items.add(item);
    if (this.request.fields.is_public) return false;
    if (this.#mayHaveGoneHidden(sends)) return true;
    if ([...items].every(({ is_public }) => is_public)) return false;
    return this.#hidesOrdinaryFile(folder, new Set([...items].map(({ smid }) => smid)));
  }

  /** A deleted midia goes on hiding its folder, unless it is known to have been public, or a later one is. */
  #mayHaveGoneHidden(sends: SentRecord[]): boolean {
    const { stored, wasLeftPublic, wentWithDisk } = this.survey;
    const isWanted = Boolean(this.request.resends) || wentWithDisk(sends);
    const shown = sends.filter(({ item }) => stored.get(item.smid)?.is_public);
    return sends.some(({ item: { smid }, wasPrivate, at }) => {
      if (stored.get(smid) || shown.some((other) => wasPrivate || other.at > at)) return false;
      return !(wasLeftPublic(smid) ?? (isWanted && !wasPrivate));
    });
  }

  /** A marked file has a private midia of its own, often beside a public one. That says nothing of its folder. */
  async #hidesOrdinaryFile(folder: string, smids: Set<string>): Promise<boolean> {
    const found = new Map<Sendable, StoredItem>();
    for (const entry of (this.#byFolder ??= groupBy(this.entries, folderOf)).get(folder) ?? []) {
      const item = (await this.findOnMucua(entry).catch(ignoreFileFault))?.item;
      if (item && smids.has(item.smid)) found.set(entry, item);
    }
    const publicTypes = new Set(
      [...found.values()].flatMap(({ is_public, type }) => (is_public ? [type] : [])),
    );
    for (const [entry, { type }] of found) {
      if (publicTypes.has(type)) continue;
      const becomes = await describe({ ...entry }, this.request).catch(ignoreFileFault);
      if (becomes?.verdict.is !== 'held') return true;
    }
    return false;
  }
}
