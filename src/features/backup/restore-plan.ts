/** What a restore would do with each item. It writes nothing. */
import type { Galaxia } from '../../domain/directory.js';
import { Failure } from '../../domain/failure.js';
import { parseReference } from '../../domain/reference.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { compareVersions } from '../../domain/versions.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { bagIdOf, type BagItem, findSameFile, RECORD, type Version } from './bag-format.js';
import { type BagEntry, type Source, supersededIn } from './restore-choose.js';
import { type Context, laterSmids, readContext } from './restore-context.js';
import { filesToSend } from './restore-files.js';
import { planPutBack } from './restore-in-place.js';
import { tasksOutsideBag, withHidings } from './restore-newer.js';
import { carriersOf, findElsewhere, planRefill } from './restore-refill.js';
import type { Survey } from './restore-rejoin.js';
import { type Task, taskOf, withVisibility } from './restore-task.js';
import { filesOf, isBehind, repeatsEarlier } from './versions.js';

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
  /** Whether this computer was the last to say that an item is public. */
  wasPublishedHere(item: Saber): boolean;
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
  const { refs } = source.request;
  const carriers = carriersOf(connection);
  const context = await readContext(connection, source, survey, carriers);
  const strangers = tasksForUnknownRefs(context);

  // A backup may have run between the loss of a disk and the sync that brought the records back, or during a restore.
  const back = source.deleted.filter(({ bagItem }) => {
    const smid = bagItem?.item.smid ?? '';
    return (
      context.recreated.get(smid)?.isComplete === false || (!source.request.asOf && context.onMucua.has(smid))
    );
  });
  const staysDeleted = ({ item }: BagItem): boolean =>
    context.visibility.staysDeleted(item) &&
    !context.onMucua.has(item.smid) &&
    laterSmids(context, item.smid).length === 0;
  const chosen = source.chosen.filter(({ bagItem }) => !bagItem || !staysDeleted(bagItem));
  const candidates = chosen.concat(back);
  const wanted = refs ? candidates : withoutSuperseded(context, candidates);
  for (const { bagItem } of wanted) if (bagItem) context.claimed.add(bagItem.item.smid);
  const decided = await runBatch<BagEntry, Task>(connection, wanted, {
    step: 'comparing_backup',
    parallel: readsAtOnce(connection),
    nameOf: ({ bagItem, folder }) => bagItem?.item.title ?? folder,
    work: (entry) => decide(context, entry),
    failed: (entry, failure) => taskOf(entry, { result: 'failed', failure }),
  });

  const { tasks, returned } = withHidings(context, [
    ...decided,
    ...(await tasksOutsideBag(context, decided)),
  ]);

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
    deleted: countStillDeleted(source, new Set(back)) + source.chosen.length - chosen.length,
    superseded: candidates.length - wanted.length,
    wasPublishedHere: (item) => context.visibility.wasPublishedHere(item),
  };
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
  // Where this computer edited and deleted it, going back to a time is about both.
  const goesBackWholly = source.request.asOf && visibility.wasDeletedHere(version.item);
  const record = goesBackWholly ? version.item : context.laterEdits.redone(version.item, version.seenAt);
  const recreation = { key: smid, record, files, verdict };
  const missingFiles = version.item.content.filter((file) => !findSameFile(bagFiles, file)).map(fileLabel);
  if (madeBefore) {
    const task = { ...(await decideInPlace(context, entry, madeBefore)), recreation, files, missingFiles };
    return earlier?.wasPrivate && visibility.mayPublishCopy(madeBefore, verdict)
      ? withVisibility(task, true)
      : task;
  }
  if (missingFiles.length > 0) await context.otherBags.refuseIfFuller(version.item, bagFiles.length);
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
  const withOwnEdits =
    isOriginal && source.request.asOf ? context.laterEdits.keptIn(version, now) : undefined;
  const keepsOwnEdits = withOwnEdits !== undefined;
  const base = goesBack ? (withOwnEdits ?? version.item) : now;
  const hasLostEdits = survey.isDiskLost && !source.request.asOf;
  const record = { ...(hasLostEdits ? context.laterEdits.redone(base, version.seenAt) : base), is_public };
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
