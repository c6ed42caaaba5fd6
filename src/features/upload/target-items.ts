import { createHash } from 'node:crypto';
import { Failure } from '../../domain/failure.js';
import type { FieldName } from '../../domain/field-list.js';
import { unstoredFields } from '../../domain/fields.js';
import { labelOf } from '../../domain/import.js';
import type { Place, Saber } from '../../domain/saber.js';
import { type LocalFile, WEB_COPY_NAME } from '../../engine/copy-maker.js';
import { fieldsFingerprint } from '../../engine/fingerprint.js';
import { fieldsForCreate, readIfExists } from '../../engine/items.js';
import {
  claimItem,
  createOnce,
  hasOnlyFields,
  isCreatedAround,
  type JournalWriter,
} from '../../engine/send/journalled.js';
import type { StoredItem } from '../../engine/send/stored-files.js';
import type { Journal } from '../../store/journal.js';
import { folderOf, groupKey } from './describe.js';
import type { Duplicates } from './duplicates.js';
import { ignoreFileFault, isSendable, type ItemPlan, type Parts, type Sendable } from './entry.js';
import { intactJournals } from './imports.js';
import type { ImportPlan } from './plan.js';
import { sourceKeyOf } from './prepare.js';

export interface TargetOptions {
  duplicates: Duplicates;
  parts: Parts;
  /** When the journal's last run began, if that run never ended. */
  killedRunAt: number | undefined;
  /** Gets each field that was sent and did not come back. */
  onUnstored(name: FieldName): void;
}

/** Gives each file the item that it goes into. It creates one only when none will do. */
export class TargetItems {
  /** The smid for each `groupKey`. */
  readonly #groups = new Map<string, string>();
  /** Items that an earlier run created and left empty. */
  readonly #spares: { journal: Journal; smid: string; signature: string }[];
  /** The item of each web copy that is in the journal, by the file that it was made from. */
  readonly #webCopies = new Map<string, string>();

  constructor(
    private readonly writer: JournalWriter,
    /** Its entries carry this run's results. */
    private readonly plan: ImportPlan,
    private readonly options: TargetOptions,
  ) {
    for (const [smid, { files }] of writer.journal.state.items) {
      for (const { webCopyOf } of files) if (webCopyOf) this.#webCopies.set(webCopyOf, smid);
    }
    this.#spares = writer.journals.flatMap((journal) =>
      [...journal.state.items].flatMap(([smid, { signature, files, isDiscarded }]) =>
        signature && files.length === 0 && !isDiscarded ? [{ journal, smid, signature }] : [],
      ),
    );
  }

  /** `begun` and `webCopy` lead to the item of an earlier run that sent only the web copy. */
  async for(
    entry: Sendable,
    becomes: ItemPlan,
    begun?: StoredItem,
    webCopy?: LocalFile,
  ): Promise<StoredItem> {
    const key = groupKey(entry, becomes, this.plan.request);
    const shared = key && this.writer.stored.get(this.#groups.get(key) ?? '');
    const imported = shared && this.writer.journal.state.items.get(shared.smid);
    if (imported && !imported.isDiscarded && !begun) return shared;
    let item = await this.#join(begun ?? (webCopy && (await this.#withOnly(webCopy, entry, becomes))));
    if (entry.part) item ??= await this.#withOtherParts(entry, becomes);
    else if (key) item ??= await this.#ofSameFolder(entry, becomes);
    item ??= await this.#emptyItem(entry, becomes);
    if (key) this.#groups.set(key, item.smid);
    return item;
  }

  /** The item to which this import has sent the entry's web copy. */
  withWebCopyOf(entry: Sendable): StoredItem | undefined {
    const smid = this.#webCopies.size > 0 && this.#webCopies.get(sourceKeyOf(entry));
    return smid ? this.writer.stored.get(smid) : undefined;
  }

  async #withOnly(
    webCopy: LocalFile,
    { path }: Sendable,
    becomes: ItemPlan,
  ): Promise<StoredItem | undefined> {
    const { item } = (await this.writer.stored.find({ ...webCopy, path, title: becomes.fields.title })) ?? {};
    return item?.content.length === 1 && this.#mayJoin(item, becomes) ? item : undefined;
  }

  /** The item that holds another part. A picture is of no use outside its artigo. */
  async #withOtherParts(entry: Sendable, becomes: ItemPlan): Promise<StoredItem | undefined> {
    const { stored } = this.writer;
    const lead = this.options.parts.leadOf(entry);
    const isArtigo = becomes.type === 'artigo';
    const others = isArtigo ? (lead ? [lead] : []) : this.options.parts.of(entry);
    const items = others.flatMap(({ item }) => stored.get(item?.smid ?? '') ?? []);
    const item = await this.#join(items.find((each) => this.#mayJoin(each, becomes)));
    if (!item && lead && isArtigo)
      throw new Failure('no_artigo_for_picture', { path: entry.path, artigo: lead.path });
    return item;
  }

  /** Only the user's own item, and never one that would show a file meant to be private. */
  #mayJoin(item: StoredItem, { type, fields }: ItemPlan): boolean {
    const { username, destination } = this.plan;
    return (
      (item.kind === 'artigo') === (type === 'artigo') &&
      item.creator === username &&
      !(item.is_public && fields.is_public === false) &&
      item.galaxia_smid === destination.galaxia_smid &&
      item.mucua_smid === destination.mucua_smid
    );
  }

  /** Lets an item that already holds files take this import's. */
  async #join(item: StoredItem | undefined): Promise<StoredItem | undefined> {
    const { journal, stored } = this.writer;
    if (item && !journal.state.items.has(item.smid)) {
      // Its fingerprint tells an undo whether somebody has described it since.
      const saber = await readIfExists(this.writer.connection, item);
      if (!saber) return undefined;
      journal.write({ is: 'item', item: labelOf(saber), fingerprint: fieldsFingerprint(saber) });
    }
    const imported = item && journal.state.items.get(item.smid);
    if (imported) stored.useJournal(imported);
    return imported?.isDiscarded ? undefined : item;
  }

  /** A folder's midia from an earlier upload: known by its title, and by holding mostly that folder's files. */
  async #ofSameFolder(entry: Sendable, becomes: ItemPlan): Promise<StoredItem | undefined> {
    const { stored } = this.writer;
    const { type, fields } = becomes;
    const taken = new Set(this.#groups.values());
    const isAlike = (item: StoredItem): boolean =>
      item.type === type &&
      item.is_public === (fields.is_public ?? true) &&
      this.#mayJoin(item, becomes) &&
      !taken.has(item.smid);
    if (!stored.withTitle(fields.title).some(isAlike)) return undefined;

    const filesPerItem = new Map<string | undefined, number>();
    for (const sibling of this.plan.entries.filter(isSendable)) {
      if (folderOf(sibling) !== folderOf(entry)) continue;
      const smid = (await this.options.duplicates.findOnMucua(sibling).catch(ignoreFileFault))?.item.smid;
      filesPerItem.set(smid, (filesPerItem.get(smid) ?? 0) + 1);
    }
    const isMostlyThisFolder = ({ smid, content }: StoredItem): boolean =>
      (filesPerItem.get(smid) ?? 0) >=
      Math.max(1, content.filter(({ name }) => !WEB_COPY_NAME.test(name ?? '')).length / 2);
    return this.#join(
      stored.withTitle(fields.title).find((each) => isAlike(each) && isMostlyThisFolder(each)),
    );
  }

  async #emptyItem(entry: Sendable, becomes: ItemPlan): Promise<StoredItem> {
    const { path } = entry;
    const { stored } = this.writer;
    const { galaxia_smid, mucua_smid } = this.plan.destination;
    const signature = createHash('sha256')
      .update(JSON.stringify([galaxia_smid, mucua_smid, this.plan.username, becomes.type, becomes.fields]))
      .digest('base64url')
      .slice(0, 16);
    const kind = becomes.type === 'artigo' ? 'artigo' : 'midia';
    const toCreate = {
      ...becomes,
      fields: await fieldsForCreate(this.writer.connection, kind, becomes.fields),
    };
    const saber =
      (await this.#takeSpare(signature)) ??
      (await this.#adoptUnrecorded(entry, toCreate, signature)) ??
      (await this.#create(toCreate, signature));
    if (becomes.fields.is_public === false && saber.is_public)
      throw new Failure('not_kept_private', { path });
    if (toCreate.fields.status !== becomes.fields.status)
      this.writer.journal.write({ is: 'publishes', smid: saber.smid });
    for (const name of unstoredFields(toCreate.fields, saber)) this.options.onUnstored(name);
    return stored.get(saber.smid) ?? stored.remember(saber, true);
  }

  async #takeSpare(signature: string): Promise<Saber | undefined> {
    const index = this.#spares.findIndex((spare) => spare.signature === signature);
    const [spare] = index < 0 ? [] : this.#spares.splice(index, 1);
    const imported = spare?.journal.state.items.get(spare.smid);
    if (!spare || !imported) return undefined;
    const saber = await this.writer.stored.refresh(imported.label);
    if (saber?.content.length !== 0) return this.#takeSpare(signature);
    if (spare.journal !== this.writer.journal) {
      claimItem(this.writer, this.writer.journal, saber, imported);
      // The new owner must be on disk before the old one lets go.
      this.writer.journal.flush();
      spare.journal.write({ is: 'gone', smid: spare.smid });
    }
    return saber;
  }

  async #adoptUnrecorded(entry: Sendable, becomes: ItemPlan, signature: string): Promise<Saber | undefined> {
    const saber = await findUnrecorded(this.writer, this.plan, this.options.killedRunAt, entry, becomes);
    if (saber) claimItem(this.writer, this.writer.journal, saber, { signature, isAdopted: true });
    return saber;
  }

  #create({ type, fields, verdict }: ItemPlan, signature: string): Promise<Saber> {
    const { journal, stored } = this.writer;
    const { username, destination } = this.plan;
    return createOnce(
      this.writer,
      journal,
      {
        kind: type === 'artigo' ? 'artigo' : 'midia',
        place: { galaxia_smid: destination.galaxia_smid, mucua_smid: destination.mucua_smid },
        creator: username,
        fields,
        signature,
        lookalikes: stored.withTitle(fields.title).flatMap(({ smid, content }) => (content[0] ? [] : [smid])),
      },
      verdict,
    );
  }
}

/** How long after one file's item the next one's may have been created: the time to send that file. */
const LONGEST_GAP_MS = 24 * 3_600_000;

/**
 * The empty item that a run left for this entry when the journal, or its last line, was lost with the run. Being this
 * user's, with the very same fields, is not enough: it must also have been created right after the item of the file before.
 */
async function findUnrecorded(
  { connection, stored, journal }: JournalWriter,
  { entries, username, destination }: ImportPlan,
  killedRunAt: number | undefined,
  entry: Sendable,
  becomes: ItemPlan,
): Promise<Saber | undefined> {
  let journals: Journal[] | undefined;
  const isUnrecorded = (smid: string): boolean =>
    stored.get(smid)?.creator === username &&
    !journal.state.items.has(smid) &&
    !(journals ??= intactJournals(connection)).some(({ state }) => state.items.has(smid));
  const empties = stored
    .withTitle(becomes.fields.title)
    .filter(({ smid, content }) => content.length === 0 && isUnrecorded(smid));
  if (empties.length === 0) return undefined;

  const earlier = entries.slice(0, entries.indexOf(entry));
  const isOfLostRun = (smid: string): boolean =>
    isUnrecorded(smid) || (killedRunAt !== undefined && journal.state.items.has(smid));
  const previous = earlier.findLast(
    ({ reason, item }) => reason?.is === 'stored' && item && isOfLostRun(item.smid),
  );
  const previousItem = previous?.item && (await stored.refresh(previous.item));
  // The first file has no item before it, but a half-written line shows that a write had begun.
  const tornAt = journal.wasTorn && !previous ? killedRunAt : undefined;
  const isNext = (saber: Saber): boolean =>
    previousItem
      ? follows(saber, previousItem)
      : tornAt !== undefined && isCreatedAround(saber, tornAt + (connection.client.clockOffset ?? 0));
  if (!previousItem && tornAt === undefined) return undefined;
  for (const empty of empties) {
    const saber = await stored.refresh(empty);
    if (saber && isNext(saber) && isMadeFor(saber, becomes, destination)) return saber;
  }
  return undefined;
}

/** Both times are the mucua's, so neither its zone nor a wrong clock matters. */
function follows(saber: Saber, previousItem: Saber): boolean {
  const gap = Date.parse(saber.created ?? '') - Date.parse(previousItem.created ?? '');
  return gap >= 0 && gap <= LONGEST_GAP_MS;
}

function isMadeFor(saber: Saber, { type, fields }: ItemPlan, destination: Place): boolean {
  return (
    saber.content.length === 0 &&
    saber.kind === (type === 'artigo' ? 'artigo' : 'midia') &&
    saber.galaxia_smid === destination.galaxia_smid &&
    saber.mucua_smid === destination.mucua_smid &&
    hasOnlyFields(saber, fields)
  );
}
