import { createHash } from 'node:crypto';
import { Failure } from '../../domain/failure.js';
import { unstoredFields } from '../../domain/fields.js';
import { labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import { fieldsForCreate, readIfExists } from '../../engine/items.js';
import { claim, createOnce, fingerprintOf, hasJust, isCreatedAround } from '../../engine/send/recover.js';
import type { StoredItem } from '../../engine/send/stored-files.js';
import type { Journal } from '../../store/journal.js';
import { folderOf, groupKey } from './describe.js';
import { isSendable, type ItemPlan, type Sendable, unlessOwnFault } from './entry.js';
import { intactJournals } from './imports.js';
import { sourceKeyOf } from './payload.js';
import { type MadeFile, WEB_COPY_NAME } from './prepare.js';
import type { ImportRun } from './run.js';

/** Gives each file the item that it goes into. It creates one only when none will do. */
export class Containers {
  readonly #groups = new Map<string, string>();
  /** Items that an earlier run created and left empty. */
  readonly #spares: { journal: Journal; smid: string; signature: string }[];
  /** The item of each web copy that is in the journal, by the file that it was made from. */
  readonly #webCopies = new Map<string, string>();

  constructor(private readonly run: ImportRun) {
    for (const [smid, { files }] of run.journal.state.items) {
      for (const { webCopyOf } of files) if (webCopyOf) this.#webCopies.set(webCopyOf, smid);
    }
    this.#spares = run.journals.flatMap((journal) =>
      [...journal.state.items].flatMap(([smid, { signature, files, isDiscarded }]) =>
        signature && files.length === 0 && !isDiscarded ? [{ journal, smid, signature }] : [],
      ),
    );
  }

  /** `begun` and `webCopy` lead to the item of an earlier run that got no further than the web copy. */
  async for(entry: Sendable, becomes: ItemPlan, begun?: StoredItem, webCopy?: MadeFile): Promise<StoredItem> {
    const key = groupKey(entry, becomes, this.run.plan.request);
    const shared = key && this.run.stored.get(this.#groups.get(key) ?? '');
    const imported = shared && this.run.journal.state.items.get(shared.smid);
    if (imported && !imported.isDiscarded && !begun) return shared;
    const item =
      (await this.#join(begun ?? (webCopy && (await this.#holdingOnly(webCopy, entry, becomes))))) ??
      (entry.part
        ? await this.#withParts(entry, becomes)
        : key
          ? await this.#begun(entry, becomes)
          : undefined) ??
      (await this.#empty(entry, becomes));
    if (key) this.#groups.set(key, item.smid);
    return item;
  }

  /** The item to which this import has sent the entry's web copy, unless the entry has become private since. */
  begunByWebCopy(entry: Sendable, { fields }: ItemPlan): StoredItem | undefined {
    const smid = this.#webCopies.size > 0 && this.#webCopies.get(sourceKeyOf(entry));
    const item = smid ? this.run.stored.get(smid) : undefined;
    if (!item?.is_public || fields.is_public !== false) return item;
    this.run.notices.push({ is: 'web_copy_exposed', path: entry.path, smid: item.smid });
    return undefined;
  }

  async #holdingOnly(
    webCopy: MadeFile,
    { path }: Sendable,
    becomes: ItemPlan,
  ): Promise<StoredItem | undefined> {
    const { item } = (await this.run.stored.find({ ...webCopy, path, title: becomes.fields.title })) ?? {};
    return item?.content.length === 1 && this.#mayJoin(item, becomes) ? item : undefined;
  }

  /** The item that holds another part. A picture is of no use outside its artigo. */
  async #withParts(entry: Sendable, becomes: ItemPlan): Promise<StoredItem | undefined> {
    const { duplicates, stored } = this.run;
    const lead = duplicates.leadOf(entry);
    const isArtigo = becomes.type === 'artigo';
    const others = isArtigo ? (lead ? [lead] : []) : duplicates.partsWith(entry);
    const items = others.flatMap(({ item }) => stored.get(item?.smid ?? '') ?? []);
    const item = await this.#join(items.find((each) => this.#mayJoin(each, becomes)));
    if (!item && lead && isArtigo)
      throw new Failure('no_artigo_for_picture', { path: entry.path, artigo: lead.path });
    return item;
  }

  /** Only the user's own item, and never one that would show a file meant to be private. */
  #mayJoin(item: StoredItem, { type, fields }: ItemPlan): boolean {
    const { username, plan } = this.run;
    return (
      (item.kind === 'artigo') === (type === 'artigo') &&
      item.creator === username &&
      !(item.is_public && fields.is_public === false) &&
      item.galaxia_smid === plan.destination.galaxia_smid &&
      item.mucua_smid === plan.destination.mucua_smid
    );
  }

  /** Lets an item that already holds files take this import's. */
  async #join(item: StoredItem | undefined): Promise<StoredItem | undefined> {
    const { journal, stored } = this.run;
    if (item && !journal.state.items.has(item.smid)) {
      // Its fingerprint tells an undo whether someone has described it since.
      const saber = await readIfExists(this.run.connection, item);
      if (!saber) return undefined;
      journal.write({ is: 'item', item: labelOf(saber), fingerprint: fingerprintOf(saber) });
    }
    const imported = item && journal.state.items.get(item.smid);
    if (imported) stored.follow(imported);
    return imported?.isDiscarded ? undefined : item;
  }

  /** A folder's midia from an earlier upload: known by its title, and by holding mostly that folder's files. */
  async #begun(entry: Sendable, becomes: ItemPlan): Promise<StoredItem | undefined> {
    const { stored, duplicates } = this.run;
    const { type, fields } = becomes;
    const taken = new Set(this.#groups.values());
    const isAlike = (item: StoredItem): boolean =>
      item.type === type &&
      item.is_public === (fields.is_public ?? true) &&
      this.#mayJoin(item, becomes) &&
      !taken.has(item.smid);
    if (!stored.titled(fields.title).some(isAlike)) return undefined;

    const votes = new Map<string | undefined, number>();
    for (const sibling of this.run.entries.filter(isSendable)) {
      if (folderOf(sibling) !== folderOf(entry)) continue;
      const smid = (await duplicates.holdingOf(sibling).catch(unlessOwnFault))?.item.smid;
      votes.set(smid, (votes.get(smid) ?? 0) + 1);
    }
    const isMostly = ({ smid, content }: StoredItem): boolean =>
      (votes.get(smid) ?? 0) >=
      Math.max(1, content.filter(({ name }) => !WEB_COPY_NAME.test(name ?? '')).length / 2);
    return this.#join(stored.titled(fields.title).find((each) => isAlike(each) && isMostly(each)));
  }

  async #empty(entry: Sendable, becomes: ItemPlan): Promise<StoredItem> {
    const { path } = entry;
    const { plan, unstored, stored } = this.run;
    const { galaxia_smid, mucua_smid } = plan.destination;
    const signature = createHash('sha256')
      .update(JSON.stringify([galaxia_smid, mucua_smid, this.run.username, becomes.type, becomes.fields]))
      .digest('base64url')
      .slice(0, 16);
    const kind = becomes.type === 'artigo' ? 'artigo' : 'midia';
    const born = { ...becomes, fields: await fieldsForCreate(this.run.connection, kind, becomes.fields) };
    const saber =
      (await this.#spare(signature)) ??
      (await this.#orphan(entry, born, signature)) ??
      (await this.#create(born, signature));
    if (becomes.fields.is_public === false && saber.is_public)
      throw new Failure('not_kept_private', { path });
    if (born.fields.status !== becomes.fields.status)
      this.run.journal.write({ is: 'publishes', smid: saber.smid });
    for (const name of unstoredFields(born.fields, saber)) unstored.add(name);
    return stored.get(saber.smid) ?? stored.take(saber, true);
  }

  async #spare(signature: string): Promise<Saber | undefined> {
    const index = this.#spares.findIndex((spare) => spare.signature === signature);
    const [spare] = index < 0 ? [] : this.#spares.splice(index, 1);
    const imported = spare?.journal.state.items.get(spare.smid);
    if (!spare || !imported) return undefined;
    const saber = await this.run.stored.refresh(imported.label);
    if (saber?.content.length !== 0) return this.#spare(signature);
    if (spare.journal !== this.run.journal) {
      claim(this.run, this.run.journal, saber, imported);
      // The new owner must be on disk before the old one lets go.
      this.run.journal.flush();
      spare.journal.write({ is: 'gone', smid: spare.smid });
    }
    return saber;
  }

  async #orphan(entry: Sendable, becomes: ItemPlan, signature: string): Promise<Saber | undefined> {
    const saber = await findOrphan(this.run, entry, becomes);
    if (saber) claim(this.run, this.run.journal, saber, { signature, isAdopted: true });
    return saber;
  }

  #create({ type, fields }: ItemPlan, signature: string): Promise<Saber> {
    const { journal, stored, plan, username } = this.run;
    return createOnce(this.run, journal, {
      kind: type === 'artigo' ? 'artigo' : 'midia',
      place: { galaxia_smid: plan.destination.galaxia_smid, mucua_smid: plan.destination.mucua_smid },
      creator: username,
      fields,
      signature,
      lookalikes: stored.titled(fields.title).flatMap(({ smid, content }) => (content[0] ? [] : [smid])),
    });
  }
}

/** How long after one file's item the next one's may have been created: the time to send that file. */
const LONGEST_GAP_MS = 24 * 3_600_000;

/**
 * The empty item that a run left for this entry when the journal, or its last line, was lost with the run. Being this
 * user's, with the very same fields, is not enough: it must also have been created right after the item of the file before.
 */
async function findOrphan(run: ImportRun, entry: Sendable, becomes: ItemPlan): Promise<Saber | undefined> {
  const { stored, connection, entries, username, journal, killedRunAt } = run;
  let journals: Journal[] | undefined;
  const isUnrecorded = (smid: string): boolean =>
    stored.get(smid)?.creator === username &&
    !run.journal.state.items.has(smid) &&
    !(journals ??= intactJournals(connection)).some(({ state }) => state.items.has(smid));
  const empties = stored
    .titled(becomes.fields.title)
    .filter(({ smid, content }) => content.length === 0 && isUnrecorded(smid));
  if (empties.length === 0) return undefined;

  const earlier = entries.slice(0, entries.indexOf(entry));
  const isOfLostRun = (smid: string): boolean =>
    isUnrecorded(smid) || (killedRunAt !== undefined && journal.state.items.has(smid));
  const previous = earlier.findLast(
    ({ reason, item }) => reason?.is === 'held' && item && isOfLostRun(item.smid),
  );
  const previousItem = previous?.item && (await stored.refresh(previous.item));
  // The first file has no item before it, but a torn line shows that something was being done.
  const tornAt = journal.wasTorn && !previous ? killedRunAt : undefined;
  const isInTurn = (saber: Saber): boolean =>
    previousItem
      ? follows(saber, previousItem)
      : tornAt !== undefined && isCreatedAround(saber, tornAt + (connection.client.clockOffset ?? 0));
  if (!previousItem && tornAt === undefined) return undefined;
  for (const empty of empties) {
    const saber = await stored.refresh(empty);
    if (saber && isInTurn(saber) && isMadeFor(saber, becomes, run)) return saber;
  }
  return undefined;
}

/** Both times are the mucua's, so neither its zone nor a wrong clock matters. */
function follows(saber: Saber, previousItem: Saber): boolean {
  const gap = Date.parse(saber.created ?? '') - Date.parse(previousItem.created ?? '');
  return gap >= 0 && gap <= LONGEST_GAP_MS;
}

function isMadeFor(saber: Saber, { type, fields }: ItemPlan, { plan: { destination } }: ImportRun): boolean {
  return (
    saber.content.length === 0 &&
    saber.kind === (type === 'artigo' ? 'artigo' : 'midia') &&
    saber.galaxia_smid === destination.galaxia_smid &&
    saber.mucua_smid === destination.mucua_smid &&
    hasJust(saber, fields)
  );
}
