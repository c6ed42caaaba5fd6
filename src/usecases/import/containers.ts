import { createHash } from 'node:crypto';
import { Failure } from '../../domain/failure.js';
import { unstoredFields } from '../../domain/fields.js';
import { type ImportRequest, labelOf } from '../../domain/import.js';
import type { Saber } from '../../domain/saber.js';
import type { Journal } from '../../store/journal.js';
import { folderOf, isGrouped } from './describe.js';
import { type Draft, isOwnFault, isSendable, type Sendable } from './entry.js';
import type { HeldItem } from './holdings.js';
import type { Job } from './job.js';
import { findOrphan } from './orphan.js';
import { claim } from './settle.js';
import { writeOnce } from './write-once.js';

/** Entries with the same key share a midia. `undefined` for an entry that has an item to itself. */
export function groupKey(entry: Sendable, draft: Draft, request: ImportRequest): string | undefined {
  return isGrouped(entry, draft.type, request) ? JSON.stringify([folderOf(entry), draft.fields]) : undefined;
}

/** Gives each file the item that it goes into. It creates one only when none will do. */
export class Containers {
  readonly #groups = new Map<string, string>();
  /** Items that an earlier run created and left empty. */
  readonly #spares: { journal: Journal; smid: string; signature: string }[];

  constructor(private readonly job: Job) {
    this.#spares = job.journals.flatMap((journal) =>
      [...journal.state.items].flatMap(([smid, { signature, files, isDiscarded }]) =>
        signature && files.length === 0 && !isDiscarded ? [{ journal, smid, signature }] : [],
      ),
    );
  }

  async for(entry: Sendable, draft: Draft): Promise<HeldItem> {
    const key = groupKey(entry, draft, this.job.plan.request);
    const shared = key && this.job.holdings.get(this.#groups.get(key) ?? '');
    const imported = shared && this.job.journal.state.items.get(shared.smid);
    if (imported && !imported.isDiscarded) return shared;
    const item = (key && (await this.#begun(entry, draft))) || (await this.#empty(entry, draft));
    if (key) this.#groups.set(key, item.smid);
    return item;
  }

  /** A folder's midia from an earlier upload: known by its title, and by holding mostly that folder's files. */
  async #begun(entry: Sendable, { type, fields }: Draft): Promise<HeldItem | undefined> {
    const { holdings, plan, comparison, journal } = this.job;
    const taken = new Set(this.#groups.values());
    const isAlike = (item: HeldItem): boolean =>
      item.type === type &&
      item.creator === plan.username &&
      item.is_public === (fields.is_public ?? true) &&
      item.galaxia_smid === plan.destination.galaxia_smid &&
      item.mucua_smid === plan.destination.mucua_smid &&
      !taken.has(item.smid);
    if (!holdings.titled(fields.title).some(isAlike)) return undefined;

    const votes = new Map<string | undefined, number>();
    for (const sibling of plan.entries.filter(isSendable)) {
      if (folderOf(sibling) !== folderOf(entry)) continue;
      const smid = (await comparison.holdingOf(sibling).catch(unlessOwnFault))?.item.smid;
      votes.set(smid, (votes.get(smid) ?? 0) + 1);
    }
    const isMostly = ({ smid, content }: HeldItem): boolean =>
      (votes.get(smid) ?? 0) >= Math.max(1, content.length / 2);
    const item = holdings.titled(fields.title).find((each) => isAlike(each) && isMostly(each));
    if (item && !journal.state.items.has(item.smid)) journal.write({ is: 'item', item: labelOf(item) });
    const imported = item && journal.state.items.get(item.smid);
    if (imported) holdings.follow(imported);
    return imported?.isDiscarded ? undefined : item;
  }

  async #empty(entry: Sendable, draft: Draft): Promise<HeldItem> {
    const { path } = entry;
    const { plan, unstored, holdings } = this.job;
    const { galaxia_smid, mucua_smid } = plan.destination;
    const signature = createHash('sha256')
      .update(JSON.stringify([galaxia_smid, mucua_smid, plan.username, draft.type, draft.fields]))
      .digest('base64url')
      .slice(0, 16);
    const saber =
      (await this.#spare(signature)) ??
      (await this.#orphan(entry, draft, signature)) ??
      (await this.#create(draft, signature));
    if (draft.fields.is_public === false && saber.is_public) throw new Failure('not_kept_private', { path });
    for (const name of unstoredFields(draft.fields, saber)) unstored.add(name);
    return holdings.get(saber.smid) ?? holdings.take(saber, true);
  }

  async #spare(signature: string): Promise<Saber | undefined> {
    const index = this.#spares.findIndex((spare) => spare.signature === signature);
    const [spare] = index < 0 ? [] : this.#spares.splice(index, 1);
    const imported = spare?.journal.state.items.get(spare.smid);
    if (!spare || !imported) return undefined;
    const saber = await this.job.holdings.refresh(imported.label);
    if (saber?.content.length !== 0) return this.#spare(signature);
    if (spare.journal !== this.job.journal) {
      claim(this.job, this.job.journal, saber, signature);
      // The new owner must be on disk before the old one lets go.
      this.job.journal.flush();
      spare.journal.write({ is: 'gone', smid: spare.smid });
    }
    return saber;
  }

  async #orphan(entry: Sendable, draft: Draft, signature: string): Promise<Saber | undefined> {
    const saber = await findOrphan(this.job, entry, draft);
    if (saber) claim(this.job, this.job.journal, saber, signature);
    return saber;
  }

  async #create({ type, fields }: Draft, signature: string): Promise<Saber> {
    const { connection, journal, holdings, plan } = this.job;
    const kind = type === 'artigo' ? 'artigo' : 'midia';
    const place = { galaxia_smid: plan.destination.galaxia_smid, mucua_smid: plan.destination.mucua_smid };
    return writeOnce(this.job, journal, async (announce) => {
      announce({
        is: 'create',
        kind,
        place,
        creator: plan.username,
        fields: { title: fields.title, description: fields.description, type: fields.type },
        signature,
        lookalikes: holdings.titled(fields.title).flatMap(({ smid, content }) => (content[0] ? [] : [smid])),
      });
      const saber = await connection.client.saberes.create(kind, place, fields);
      claim(this.job, journal, saber, signature);
      return saber;
    });
  }
}

/** A sibling that cannot be read fails in its own turn. */
function unlessOwnFault(error: unknown): undefined {
  if (isOwnFault(error)) return undefined;
  throw error;
}
