/** What a restore would do with each item. It writes nothing. */
import type { Galaxia } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { compareVersions, type FieldChange } from '../../domain/versions.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { itemsBroughtBack } from '../../engine/items.js';
import { recreatedItems, type Recreation } from '../../engine/send/recreate.js';
import { recoveryFile } from '../../store/small-files.js';
import { RESTORE_JOURNAL } from '../history/recreate.js';
import { bagIdOf, type BagItem, findSameFile, RECORD, type Version } from './bag-format.js';
import { type BagEntry, type Source, supersededIn } from './restore-choose.js';
import { filesToSend, type SendableFile } from './restore-files.js';
import { planPutBack, type PutBack } from './restore-in-place.js';
import { OwnEdits } from './restore-own-edits.js';
import { carriersOf, findElsewhere, planRefill, type Refill } from './restore-refill.js';
import type { Survey } from './restore-rejoin.js';
import { DuplicateFinder } from './restore-twins.js';
import { Visibility } from './restore-visibility.js';
import { filesOf, isBehind, repeatsEarlier } from './versions.js';

export interface RestoreResult {
  /** `present` is on the mucua as in the bag; `kept` is there too, has changed since, and is left as it is. */
  result: 'planned' | 'restored' | 'present' | 'kept' | 'failed';
  /** The version in the bag. Absent when its record is too damaged to be read. */
  old?: Saber;
  /** In the bag, or the ref that names nothing there. */
  folder: string;
  now?: Saber;
  /** Once it is restored. */
  isPublic?: boolean;
  /** What is put back on the item that the mucua has. */
  changes: FieldChange[];
  /** The names of its files that the bag never had. */
  missingFiles: string[];
  /** Fields that the mucua did not store. */
  notStored: string[];
  failure?: Failure;
}

/** One item of the bag: how it stands, and what is to be done. */
export interface Task extends RestoreResult {
  /** Also for what an earlier run made: a late write may have created it twice. */
  recreation?: Omit<Recreation, 'place'>;
  /** For an item under a new smid: the files that it must have. */
  files?: SendableFile[];
  refill?: Refill;
  putBack?: PutBack;
  /** What an earlier run made of it, before a sync brought the item itself back. */
  twin?: string;
  /** Why an item that was public ends private. */
  hidden?: 'since' | 'deleted';
  /** It goes back, but keeps what this computer edited since. */
  keepsOwnEdits?: boolean;
}

export interface RestorePlan {
  source: Source;
  survey: Survey;
  /** To be created first. */
  galaxias: Galaxia[];
  /** Oldest first. */
  tasks: Task[];
  /** Items with files that only the neighbours may hold. */
  elsewhere: Saber[];
  /** Deleted items that a sync brought back. They end private. */
  returned: Saber[];
  /** A stopped refill left carriers on the mucua. */
  hasCarriersLeft: boolean;
  /** Items left out because they were already deleted. */
  deleted: number;
  /** Deleted items left out because they came back, and the bag has the newer item too. */
  superseded: number;
}

/** What the mucua has, and what this computer remembers. */
interface Context {
  connection: Connection;
  source: Source;
  survey: Survey;
  /** By smid: the items that the restore may be about. */
  onMucua: Map<string, Saber>;
  duplicates: DuplicateFinder;
  /** What earlier restores made, by the smid in the bag. */
  recreated: ReturnType<typeof recreatedItems>;
  moves: ReturnType<typeof itemsBroughtBack>;
  visibility: Visibility;
  unfinished: Set<string>;
  /** Only when going back to a time. */
  ownEdits?: OwnEdits;
  /** The smids of the items on the mucua that already have a task. */
  claimed: Set<string>;
}

interface Readable extends BagEntry {
  bagItem: BagItem & { isIntact: boolean };
  version: Version;
}

export async function planRestore(
  connection: Connection,
  source: Source,
  survey: Survey,
): Promise<RestorePlan> {
  const { refs, asOf } = source.request;
  const carriers = carriersOf(connection);
  const context = readContext(connection, source, survey, carriers);
  if (asOf) context.ownEdits = await OwnEdits.read(connection, asOf);
  const strangers = tasksForUnknownRefs(context);

  // A backup may have run between the loss of a disk and the sync that brought the records back, or during a restore.
  const back = source.deleted.filter(({ bagItem }) => {
    const smid = bagItem?.item.smid ?? '';
    return (
      context.recreated.get(smid)?.isComplete === false || (!source.request.asOf && context.onMucua.has(smid))
    );
  });
  const candidates = source.chosen.concat(back);
  const wanted = refs ? candidates : withoutSuperseded(context, candidates);
  for (const { bagItem } of wanted) if (bagItem) context.claimed.add(bagItem.item.smid);
  const decided = await runBatch<BagEntry, Task>(connection, wanted, {
    step: 'comparing_backup',
    parallel: readsAtOnce(connection),
    nameOf: ({ bagItem, folder }) => bagItem?.item.title ?? folder,
    work: (entry) => decide(context, entry),
    failed: (entry, failure) => taskOf(entry, { result: 'failed', failure }),
  });

  const { tasks, returned } = withHidings(context, decided);

  // An item that must be hidden, and could not be planned, gets no file.
  const failed = new Set(tasks.flatMap(({ failure, old }) => (failure && old ? old.smid : [])));
  const elsewhere = await findElsewhere(
    connection,
    survey.isDiskLost && !refs ? [...context.onMucua.values()].filter(({ smid }) => !failed.has(smid)) : [],
    tasks.flatMap(({ refill }) => refill ?? []),
    wanted.flatMap(({ bagItem }) => bagItem ?? []),
  );
  const created = tasks.flatMap(
    ({ result, recreation }) => (result === 'planned' && recreation?.record) || [],
  );
  return {
    source,
    survey,
    galaxias: survey.places.galaxiasToCreate(
      refs ? new Set(created.map(({ galaxia_smid }) => galaxia_smid)) : 'all',
    ),
    tasks: [...tasks, ...strangers],
    elsewhere,
    returned,
    hasCarriersLeft: [...carriers].some((smid) => context.onMucua.has(smid)),
    deleted: countStillDeleted(source, new Set(back)),
    superseded: candidates.length - wanted.length,
  };
}

/** A sync brings back what the neighbours last knew, be it in the bag or not. */
function withHidings(
  { source, survey, onMucua, visibility }: Context,
  decided: Task[],
): Pick<RestorePlan, 'tasks' | 'returned'> {
  const isConcerned = ({ now }: Task): boolean => now !== undefined && visibility.mustBeHidden(now);
  const taken = new Set(decided.map(({ now }) => now?.smid));
  const others = (source.request.refs && !survey.isDiskLost ? [] : [...onMucua.values()])
    .filter(({ smid }) => !taken.has(smid))
    .map((now) => taskOf({ folder: now.ref }, { result: 'present', old: now, now, isPublic: now.is_public }))
    .filter(isConcerned);
  const exposed = others.filter(({ isPublic }) => isPublic);
  return {
    tasks: [...decided, ...exposed].map((task) => (isConcerned(task) ? withVisibility(task, false) : task)),
    returned: [...decided, ...others].flatMap(({ now }) =>
      now && visibility.isBackFromDeletion(now) ? now : [],
    ),
  };
}

/** The same task, for an item that the mucua has, but ending public or private. */
function withVisibility(task: Task, is_public: boolean): Task {
  const { now, putBack: given, refill } = task;
  if (!now || task.isPublic === is_public) return task;
  const changes = [
    ...task.changes.filter(({ name }) => name !== 'is_public'),
    ...compareVersions(now, { ...now, is_public }),
  ];
  const base = given ?? {
    item: now,
    target: now,
    toSend: [],
    toRemove: [],
    missingFiles: [],
    isNewer: false,
  };
  const putBack =
    changes.length > 0 ? { ...base, changes, target: { ...base.target, is_public } } : undefined;
  const result = (putBack ?? refill) ? 'planned' : 'kept';
  return { ...task, result, putBack, changes, isPublic: is_public, hidden: undefined };
}

/** Not those that came back under another smid. */
function countStillDeleted({ chosen, deleted, network }: Source, back: Set<BagEntry>): number {
  const superseded = supersededIn(
    [...chosen, ...deleted].flatMap(({ bagItem }) => bagItem ?? []),
    network,
  );
  return deleted.filter((entry) => !back.has(entry) && !superseded.has(entry.bagItem?.item.smid ?? ''))
    .length;
}

function readContext(connection: Connection, source: Source, survey: Survey, carriers: Set<string>): Context {
  const recreated = recreatedItems(connection, RESTORE_JOURNAL);
  const moves = itemsBroughtBack(connection);
  const madeHere = new Set([...recreated.values(), ...moves.values()].map(({ smid }) => smid));
  const onMucua = new Map<string, Saber>();
  const duplicates = new DuplicateFinder(connection);
  for (const item of survey.listing.items) {
    onMucua.set(item.smid, item);
    const isStranger = !source.known.has(bagIdOf(item)) || source.onceLost.has(bagIdOf(item));
    if (isStranger && !madeHere.has(item.smid) && !carriers.has(item.smid)) duplicates.add(item);
  }
  const hasLivingCopies = [...recreated.values()].some(({ smid }) => onMucua.has(smid));
  const deletedAgain = [...recreated].flatMap(([key, { isComplete }]) =>
    isComplete && hasLivingCopies ? key : [],
  );
  const visibility = new Visibility(connection, source, survey, new Set(deletedAgain));
  const unfinished = new Set(recoveryFile(connection.folders).read()?.unfinished);
  return {
    connection,
    source,
    survey,
    onMucua,
    duplicates,
    recreated,
    moves,
    visibility,
    unfinished,
    claimed: new Set(),
  };
}

/** With `--as-of`, an item that the mucua has and the bag lacks is simply newer. One ref that names nothing fails all. */
function tasksForUnknownRefs({ source, onMucua }: Context): Task[] {
  const { unknownRefs, request } = source;
  const names = new Set(
    unknownRefs.length > 0 ? [...onMucua.values()].flatMap(({ smid, slug }) => [smid, slug]) : [],
  );
  const wrong = unknownRefs.filter((ref) => !(request.asOf && names.has(parseReference(ref).id)));
  if (wrong[0] && wrong.length === request.refs?.length)
    throw new Failure('not_in_backup', { ref: wrong[0] });
  return wrong.map((ref) =>
    taskOf({ folder: ref }, { result: 'failed', failure: new Failure('not_in_backup', { ref }) }),
  );
}

/** Leaves out each deleted item that came back under another smid, which the bag has too. */
function withoutSuperseded(context: Context, entries: BagEntry[]): BagEntry[] {
  const { network, known } = context.source;
  const superseded = supersededIn(
    entries.flatMap(({ bagItem }) => bagItem ?? []),
    network,
  );
  return entries.filter(({ bagItem }) => {
    if (!bagItem?.lostAt) return true;
    const later = laterSmids(context, bagItem.item.smid);
    // One that is on the mucua gets its result, with the new link.
    if ([bagItem.item.smid, ...later].some((smid) => context.onMucua.has(smid))) return true;
    // Two that were there on the same day are two items, however alike.
    const hasLookalike = !context.source.request.asOf && superseded.has(bagItem.item.smid);
    return !hasLookalike && !later.some((smid) => known.has(bagIdOf({ smid })));
  });
}

async function decide(context: Context, given: BagEntry): Promise<Task> {
  const { connection, source, onMucua, visibility } = context;
  const { folder, bagItem, version } = given;
  const damaged = (): Failure => new Failure('backup_damaged', { path: `${folder}/${RECORD}` });
  if (!bagItem || !version) throw damaged();
  const entry: Readable = { ...given, bagItem, version };
  const { smid } = version.item;
  const earlier = context.recreated.get(smid);
  const later = laterSmids(context, smid);

  // The mucua still has it, or an undo on this computer brought it back.
  const original = onMucua.get(smid);
  const now = original ?? later.flatMap((each) => (each !== earlier?.smid && onMucua.get(each)) || [])[0];
  if (now) {
    const twin = original && earlier && onMucua.has(earlier.smid) ? earlier.smid : undefined;
    return { ...(await decideInPlace(context, entry, now)), twin };
  }

  if (!bagItem.isIntact) throw damaged();
  const bagFiles = filesOf(bagItem, version);
  const place = context.survey.places.of(version.item);
  const madeBefore = earlier?.isComplete ? onMucua.get(earlier.smid) : undefined;
  const files = await filesToSend(connection, { bag: source.bag, folder }, bagFiles, false);

  // Another computer restored it.
  const mayBeDuplicate = place && !madeBefore && (!earlier || earlier.isComplete);
  const duplicate =
    mayBeDuplicate && (await context.duplicates.take(version.item, files, place.galaxia_smid));
  if (duplicate) return { ...(await decideInPlace(context, entry, duplicate)), files };

  const { verdict, hidden } = await visibility.ofNewItem(entry, later, files);
  const recreation = { key: smid, record: version.item, files, verdict };
  const missingFiles = version.item.content.filter((file) => !findSameFile(bagFiles, file)).map(fileLabel);
  if (madeBefore) {
    const task = { ...(await decideInPlace(context, entry, madeBefore)), recreation, files, missingFiles };
    return earlier?.wasPrivate && visibility.mayPublishCopy(madeBefore, verdict)
      ? withVisibility(task, true)
      : task;
  }
  await filesToSend(connection, { bag: source.bag, folder }, bagFiles);
  return taskOf(entry, {
    result: 'planned',
    recreation,
    files,
    missingFiles,
    hidden,
    isPublic: verdict.is !== 'held',
  });
}

/** For an item that the mucua has, under its own smid or a new one. */
async function decideInPlace(context: Context, entry: Readable, now: Saber): Promise<Task> {
  const { connection, source, survey, visibility } = context;
  const { bagItem, version } = entry;
  const isOriginal = now.smid === version.item.smid;
  // A copy may have other checksums, and lack what the mucua did not store.
  const differences = compareVersions(now, version.item).filter(
    ({ name }) => isOriginal || (name !== 'files' && name !== 'captions'),
  );
  const untouched = taskOf(entry, {
    result: differences.length > 0 ? 'kept' : 'present',
    now,
    isPublic: now.is_public,
  });
  // A copy that is in the bag itself has a task of its own.
  if (!isOriginal && context.claimed.has(now.smid)) return untouched;
  const isOld = isBehind(now, bagItem) || (survey.isDiskLost && repeatsEarlier(now, bagItem));
  const isNewer = !source.request.asOf && isOriginal && (isOld || context.unfinished.has(now.smid));
  const goesBack = isNewer || source.request.asOf !== undefined;
  if (!bagItem.isIntact) {
    if (goesBack && differences.length > 0)
      throw new Failure('backup_damaged', { path: `${entry.folder}/${RECORD}` });
    return untouched;
  }

  const place = { bag: source.bag, folder: entry.folder };
  const readsBytes = source.request.refs !== undefined || survey.isDiskLost || !isOriginal;
  const refill = await planRefill(connection, place, now, bagItem, readsBytes);
  const later = laterSmids(context, version.item.smid);
  const is_public = visibility.inPlace(entry, later, now, {
    goesBack,
    isNewer,
    getsFiles: refill !== undefined,
  });
  const withOwnEdits = isOriginal ? context.ownEdits?.keptIn(version, now) : undefined;
  const keepsOwnEdits = withOwnEdits !== undefined;
  const record = { ...(goesBack ? (withOwnEdits ?? version.item) : now), is_public };
  const files = goesBack ? filesOf(bagItem, version) : [];
  const putBack = await planPutBack(connection, place, now, { record, files, isNewer });
  const hidden = goesBack && version.item.is_public && !is_public ? 'since' : undefined;
  if (!refill && !putBack) return { ...untouched, keepsOwnEdits, hidden: isOriginal ? hidden : undefined };
  const missingFiles = [...(refill?.missingFiles ?? []), ...(putBack?.missingFiles ?? [])];
  return {
    ...untouched,
    result: 'planned',
    refill,
    putBack,
    changes: putBack?.changes ?? [],
    missingFiles,
    hidden,
    keepsOwnEdits,
    isPublic: is_public,
  };
}

function taskOf(
  { folder, version }: Pick<BagEntry, 'folder' | 'version'>,
  task: Pick<Task, 'result'> & Partial<Task>,
): Task {
  return { folder, old: version?.item, changes: [], missingFiles: [], notStored: [], ...task };
}

/** Every smid that an undo or a restore of this computer has given an item since. */
function laterSmids(context: Context, smid: string): string[] {
  const next = [context.moves.get(smid), context.recreated.get(smid)].flatMap((label) => label?.smid ?? []);
  return next.flatMap((each) => [each, ...laterSmids(context, each)]);
}
