/** Whether a restored item is public. What was hidden stays hidden, and so does what may have been deleted on purpose. */
import type { Saber } from '../../domain/saber.js';
import type { Connection } from '../../engine/connection.js';
import { holdsWithdrawn } from '../../engine/gate/holders.js';
import { judgeReturn } from '../../engine/gate/stored.js';
import type { Verdict } from '../../engine/gate/verdict.js';
import type { MucuaFolders } from '../../store/folders.js';
import { listChanges } from '../history/changes.js';
import { knownVisibility } from '../history/list.js';
import { bagIdOf, type BagItem, type Version } from './bag-format.js';
import { deletedHere } from './deleted-here.js';
import type { Source } from './restore-choose.js';
import type { SendableFile } from './restore-files.js';
import type { LaterEdits } from './restore-later-edits.js';
import type { Survey } from './restore-rejoin.js';
import { newestVersion } from './versions.js';

interface Entry {
  bagItem: BagItem;
  version: Version;
}

export class Visibility {
  /** By smid: whether the item was public when this computer last changed that. */
  readonly #known: Map<string, boolean>;
  /** By galaxia: when the newest item was made that came back from the neighbours. They once had all that is older. */
  readonly #sharedUntil = new Map<string, string>();
  readonly #deletedHere: Set<string>;
  /** The smids of the items that are to come back as they were, even if somebody deleted them. */
  readonly #wantedAsBefore: Set<string | undefined>;
  /** The smids of the items that others were seen to publish or hide. */
  #decidedByOthers: Set<string> | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly source: Source,
    private readonly survey: Survey,
    /** The smids of the items that an earlier restore brought back. If they are gone again, somebody meant it. */
    private readonly restoredOnce: Set<string>,
    /** Of the other profiles: a hiding or a deletion reaches this mucua from any of them. */
    others: MucuaFolders[],
    private readonly laterEdits: LaterEdits,
  ) {
    this.#known = knownVisibility(connection.folders, ...others);
    this.#deletedHere = deletedHere(connection, others);
    const wanted = source.request.keepsVisibility ? source.chosen : [];
    this.#wantedAsBefore = new Set(wanted.map(({ bagItem }) => bagItem?.item.smid));
    for (const { item } of source.living) {
      if (!survey.linked.has(item.galaxia_smid) || !survey.listing.ids.has(bagIdOf(item))) continue;
      const created = (this.#wasMadeHere(item) && item.created) || '';
      if (created >= (this.#sharedUntil.get(item.galaxia_smid) ?? ''))
        this.#sharedUntil.set(item.galaxia_smid, created);
    }
  }

  /** For an item that is made again. `later` are the smids that it has had since. */
  async ofNewItem(
    entry: Entry,
    later: string[],
    files: SendableFile[],
  ): Promise<{ verdict: Verdict; hidden?: 'since' | 'deleted' }> {
    const { bagItem, version } = entry;
    const { item } = version;
    const wasHidden = this.#isPrivateInBag(bagItem) || this.#lastKnown(item, later) === false;
    const mayShow = Boolean(this.source.request.keepsVisibility) || this.#wasLostByAccident(bagItem);
    // A file may have been replaced since because of what it holds, so the gate reads it.
    const hasFormerFiles = files.some(
      ({ digests }) => !bagItem.files.some(({ sha256 }) => sha256 === digests.sha256),
    );
    const verdict = await judgeReturn(
      this.connection,
      { ...item, is_public: item.is_public && !wasHidden },
      files,
      {
        keepsVisibility: mayShow && !hasFormerFiles,
        wasDeleted: !mayShow,
      },
    );
    const isHeld = item.is_public && verdict.is === 'held';
    return { verdict, hidden: !isHeld ? undefined : wasHidden || mayShow ? 'since' : 'deleted' };
  }

  /** For an item that the mucua has as `now`. */
  inPlace(
    { bagItem, version }: Entry,
    later: string[],
    now: Saber,
    { goesBack, isNewer, getsFiles }: { goesBack: boolean; isNewer: boolean; getsFiles: boolean },
  ): boolean {
    const known = this.#lastKnown(version.item, later);
    if (goesBack && !version.item.is_public) return false;
    if (this.source.request.asOf && this.wasHiddenAfterBackup(now)) return false;
    if (!now.is_public) {
      // Only the very record that was published afterwards: any other may be a hiding that the bag never saw.
      const isPast = ({ item }: Version): boolean => !item.is_public && item.last_update === now.last_update;
      return isNewer && known !== false && !this.#isPrivateInBag(bagItem) && bagItem.earlier.some(isPast);
    }
    // A newer record proves nothing: a neighbour that never heard of the hiding may have edited it.
    if (this.survey.isDiskLost || isNewer) return known !== false && !this.#isPrivateInBag(bagItem);
    return !getsFiles || (known ?? !this.#isPrivateInBag(bagItem));
  }

  /** Going back over somebody's publishing must hide the item again, though no backup saw it private. */
  wasHiddenAfterBackup(item: Saber): boolean {
    return this.#known.get(item.smid) === false || this.laterEdits.wasPublished(item);
  }

  wasPublishedHere({ smid }: Saber): boolean {
    return this.#known.get(smid) === true;
  }

  wasDeletedHere({ smid }: Saber): boolean {
    return this.#deletedHere.has(smid);
  }

  /** After a lost disk, what this computer deleted is no loss. */
  staysDeleted({ smid }: Saber): boolean {
    const { refs, includeDeleted, asOf } = this.source.request;
    return this.survey.isDiskLost && !(refs ?? includeDeleted ?? asOf) && this.#deletedHere.has(smid);
  }

  /** For an item that the mucua has: it was deleted, and a neighbour that never heard of that gave it back. */
  isBackFromDeletion({ smid }: Saber): boolean {
    return (this.source.lost.has(smid) || this.#deletedHere.has(smid)) && !this.#wantedAsBefore.has(smid);
  }

  /** For any item that the mucua has, even one that is newer than the bag. */
  mustBeHidden(item: Saber): boolean {
    if (this.isBackFromDeletion(item)) return true;
    if (!this.survey.isDiskLost) return false;
    return this.#known.get(item.smid) === false || holdsWithdrawn(this.connection, item);
  }

  /** For a copy that an earlier restore made private, and that `verdict` would now have made public. */
  mayPublishCopy({ smid }: Saber, verdict: Verdict): boolean {
    if (!this.source.request.keepsVisibility || verdict.is === 'held') return false;
    this.#decidedByOthers ??= new Set(
      listChanges(this.connection, null).flatMap(({ kind, fields, item }) =>
        kind === 'edited' && fields.some(({ name }) => name === 'is_public') ? item.smid : [],
      ),
    );
    return !this.#decidedByOthers.has(smid);
  }

  #isPrivateInBag(bagItem: BagItem): boolean {
    // The two differ when a sync brought an old record back, or the mucua's clock went back.
    return !bagItem.item.is_public || !newestVersion(bagItem).item.is_public;
  }

  #lastKnown({ smid }: Saber, later: string[]): boolean | undefined {
    return [smid, ...later].flatMap((each) => this.#known.get(each) ?? []).at(-1);
  }

  #wasLostByAccident({ item, lostAt }: BagItem): boolean {
    if (lostAt || this.restoredOnce.has(item.smid)) return false;
    if (!this.survey.isDiskLost) return this.survey.isWiped;
    if (this.#deletedHere.has(item.smid)) return false;
    // What the neighbours once had, and did not give back, was deleted there.
    const sharedUntil = this.#sharedUntil.get(item.galaxia_smid);
    return sharedUntil === undefined || (this.#wasMadeHere(item) && (item.created ?? '') >= sharedUntil);
  }

  #wasMadeHere({ mucua_smid }: Saber): boolean {
    return mucua_smid === this.source.network.installation.mucua;
  }
}
