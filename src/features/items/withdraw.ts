/** Taking down everything about one person: finding it, hiding it, and as a second step erasing it. */
import { randomBytes } from 'node:crypto';
import { Failure } from '../../domain/failure.js';
import { identityKeys } from '../../domain/import.js';
import { groupBy } from '../../domain/lists.js';
import type { Found } from '../../domain/match.js';
import { keysToFile, keysToSeek, type Picture } from '../../domain/picture.js';
import { parseReference } from '../../domain/reference.js';
import { fileLabel, type Saber } from '../../domain/saber.js';
import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { foldersOfAll } from '../../engine/catalog/own-work.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import type { Connection } from '../../engine/connection.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { asMember } from '../../engine/items.js';
import { readUnlisted } from '../../engine/unlisted.js';
import { isSheet } from '../../files/media-type.js';
import { eraseItems } from '../../store/erase.js';
import { withLock } from '../../store/lock.js';
import { lastBackupFile, pastDownloads } from '../../store/small-files.js';
import { type PastWithdrawal, pastWithdrawals, wasUndone, withdrawalFile } from '../../store/withdrawals.js';
import { lookUpMany, type Missing } from '../search/look-up.js';
import { select } from '../search/select.js';
import { IMPORT_LOCK } from '../upload/imports.js';
import { deleteMany } from './delete.js';
import { editMany, planEdit } from './edit-many.js';
import { Bars, sumsOf } from './withdraw-bars.js';
import { type Unread, UNREAD_REASONS } from './withdraw-documents.js';
import { lookalikeFinder } from './withdraw-lookalikes.js';
import { findMentions, type MentionField, mentionsOutsideItems } from './withdraw-mentions.js';

export type Why =
  | { is: 'named' }
  | { is: 'mentions'; found: Found<MentionField> }
  | { is: 'same_bytes' | 'lookalike'; title: string };

export interface Withdrawn {
  item: Saber;
  why: Why;
  result: 'planned' | 'hidden' | 'unchanged' | 'deleted' | 'failed';
  failure?: Failure;
  /** See `Mention`. */
  isDoubtful?: boolean;
}

export interface Withdrawal {
  items: Withdrawn[];
  missing: Missing[];
  /** Absent when refs were given. */
  words?: string;
  /** The other names that the archive gives the person. */
  nicknames?: string[];
  /** Items that a deletion only hides, because they may hold other people's material too. */
  shared: Withdrawn[];
  /** Items of the past withdrawal that somebody has made public again. They are left alone. */
  republished: Saber[];
  /** Items that hold the same bytes, and stay because a deletion takes only what was named. */
  spared: Saber[];
  /** Files that could not be read, and may hold the words. */
  unread: Unread[];
  /** What holds the words, and is no item. */
  outside?: Awaited<ReturnType<typeof mentionsOutsideItems>>;
  hidesPrivate: boolean;
  /** Items that are gone, and had the same files. A restore gives a new smid, and an import still has the old one. */
  formerSmids: string[];
  bars: Bars;
}

export interface WithdrawRequest {
  /** Words, refs, or the id of a past withdrawal. */
  args: string[];
  /** They came through a pipe. */
  areRefs?: boolean;
  deletes?: boolean;
}

/** Reads the whole archive and blog as they are now, since one miss leaves the person in public. */
export async function planWithdrawal(
  given: Connection,
  { args, areRefs, deletes }: WithdrawRequest,
): Promise<Withdrawal> {
  const connection = asMember(given);
  const listed = await select(connection, { queries: SABER_KINDS.map((kind) => ({ kind })) });
  if (!listed.isComplete) throw new Failure('listing_unsteady', {});
  const all = listed.items;
  const ids = new Set<string>();
  for (const { smid, slug } of all) ids.add(smid).add(slug);
  const isListed = (smid: string): boolean => ids.has(smid);
  const unlisted = await readUnlisted(connection, { isListed });
  for (const item of unlisted.items) {
    all.add(item);
    ids.add(item.smid).add(item.slug);
  }

  const isRef = (arg: string): boolean =>
    ids.has(arg) || /^(https?:\/\/|\S+\/\S+\/[^\s/]*[^\d\s/]\S*$)/.test(arg);
  const past = pastWithdrawals(connection.folders).find(({ id }) => id === args.join());
  const word = areRefs || past ? undefined : args.find((arg) => !isRef(arg));
  if (word !== undefined && (deletes || args.some(isRef))) throw new Failure('withdraw_needs_refs', { word });
  const plan: Withdrawal = {
    items: [],
    missing: [],
    shared: [],
    republished: [],
    spared: [],
    unread: [],
    formerSmids: [],
    bars: new Bars(await foldersOfAll(connection)),
    hidesPrivate: unlisted.hidesPrivate,
  };
  if (word === undefined) {
    const refs = past?.items.map(({ ref }) => ref) ?? args;
    const { items, missing } = await lookUpMany(connection, refs, { failsAlone: true });
    const reasons = new Map(
      pastWithdrawals(connection.folders)
        .concat(past ?? [])
        .flatMap(({ items }) => items.map((each) => [each.smid, each])),
    );
    plan.missing = missing;
    for (const item of items) {
      const reason = reasons.get(item.smid);
      const each: Withdrawn = { item, why: whyOf(reason), result: 'planned' };
      // A list may be pasted unread, so only a ref that is typed alone deletes whatever it holds.
      const isAlone = !past && !areRefs && args.length === 1;
      const isShared = item.content.some(({ name }) => isSheet(name ?? '')) || (past && reason?.isDoubtful);
      if (deletes && past && item.is_public) plan.republished.push(item);
      else
        plan[deletes && isShared && !isAlone ? 'shared' : 'items'].push({
          ...each,
          isDoubtful: reason?.isDoubtful,
        });
    }
  } else {
    const words = (plan.words = args.join(' '));
    const { found, unread, nicknames } = await findMentions(connection, () => all.pages(), isListed, words);
    plan.items = found.map(({ found, ...rest }) => ({
      ...rest,
      why: { is: 'mentions', found },
      result: 'planned',
    }));
    plan.unread = unread;
    plan.nicknames = nicknames;
    plan.outside = await mentionsOutsideItems(connection, words);
  }

  const chosen = new Set([...plan.items, ...plan.shared].map(({ item }) => item.smid));
  // One item may hold a cleaned copy, and another the original.
  const sent = groupBy(plan.bars.sentFiles(), ({ item }) => item.smid);
  const keysOf = (item: Saber): string[] => [
    ...sumsOf(item),
    ...(sent.get(item.smid) ?? []).flatMap(({ file }) => identityKeys(file.original ?? {})),
  ];
  const holders = new Map(plan.items.flatMap((each) => keysOf(each.item).map((sum) => [sum, each])));
  const picturesOf = (item: Saber): (Picture | undefined)[] =>
    (sent.get(item.smid) ?? []).map(({ file }) => file.picture);
  for (const each of plan.items)
    for (const key of picturesOf(each.item).flatMap(keysToFile)) holders.set(key, each);
  for (const item of all) {
    const keys = chosen.has(item.smid) ? [] : [...keysOf(item), ...picturesOf(item).flatMap(keysToSeek)];
    const [as] = keys.flatMap((key) => holders.get(key) ?? []);
    if (as && deletes) plan.spared.push(item);
    else if (as) {
      // Its other files may be anybody's.
      const isDoubtful =
        Boolean(as.isDoubtful) || sumsOf(item).some((sum) => !holders.has(sum) && item.content.length > 1);
      plan.items.push({
        item,
        why: { is: 'same_bytes', title: as.item.title },
        result: 'planned',
        isDoubtful,
      });
    }
  }
  const taken = new Set(plan.items.map(({ item }) => item.smid));
  const lookalikeOf = await lookalikeFinder(connection, deletes ? [] : plan.items.map(({ item }) => item));
  for (const item of all) {
    const as = !taken.has(item.smid) && lookalikeOf(item);
    if (as)
      plan.items.push({
        item,
        why: { is: 'lookalike', title: as.title },
        result: 'planned',
        isDoubtful: true,
      });
  }
  plan.unread = plan.unread.filter(({ item }) => !taken.has(item.smid));
  for (const { item, file } of deletes ? [...sent.values()].flat() : [])
    if (!isListed(item.smid) && holders.has(bytesKeyOf(file.hash_sum ?? '')))
      plan.formerSmids.push(item.smid);
  return plan;
}

function whyOf({ found, sameAs, looksLike }: Partial<PastWithdrawal['items'][number]> = {}): Why {
  if (found) return { is: 'mentions', found: found as Found<MentionField> };
  if (looksLike !== undefined) return { is: 'lookalike', title: looksLike };
  return sameAs === undefined ? { is: 'named' } : { is: 'same_bytes', title: sameAs };
}

/** Each item's `result` is set as it ends. `history` is the entry that `undo` takes, and `id` stands for the list. */
export async function hideAll(
  connection: Connection,
  plan: Withdrawal,
): Promise<{ id: string; history?: string }> {
  const { items, words, bars } = plan;
  holdForUploads(plan);
  const history = await hide(connection, bars, items);
  holdForUploads(plan, history);
  const id = history ?? randomBytes(4).toString('hex');
  const listed = items.flatMap(({ item: { ref, smid }, why, result, isDoubtful }) =>
    result === 'failed'
      ? []
      : {
          ref,
          smid,
          isDoubtful,
          found: 'found' in why ? why.found : undefined,
          sameAs: why.is === 'same_bytes' ? why.title : undefined,
          looksLike: why.is === 'lookalike' ? why.title : undefined,
        },
  );
  withdrawalFile(connection.folders, id).write({ id, words, items: listed });
  return { id, history };
}

/** Later uploads keep private what holds the words, until `history` is undone. */
export function holdForUploads({ bars, words, nicknames = [] }: Withdrawal, history?: string): void {
  for (const each of words ? [words, ...nicknames] : []) bars.addWords(each, history);
}

async function hide(connection: Connection, bars: Bars, items: Withdrawn[]): Promise<string | undefined> {
  bars.addFiles(items.map(({ item }) => item));
  const edits = items.map((each) => ({ ...planEdit(each.item, { is_public: false }), each }));
  for (const { each, result } of edits) if (result === 'unchanged') each.result = result;
  const { actionId } = await editMany(connection, edits, {
    command: 'withdraw',
    onResult: ({ each, result, failure }) =>
      Object.assign(each, { result: result === 'updated' ? 'hidden' : result, failure }),
  });
  return actionId;
}

/** With `erases`, nothing is kept, and this computer forgets the items: also those that an earlier run deleted. */
export function deleteAll(
  connection: Connection,
  plan: Withdrawal,
  erases: boolean,
): Promise<string | undefined> {
  const { items, bars } = plan;
  return withLock(connection.folders.state, IMPORT_LOCK, async () => {
    await hide(connection, bars, plan.shared);
    bars.addFiles(items.map(({ item }) => item));
    bars.addPictures(items.map(({ item }) => item.smid));
    const byItem = new Map(items.map((each) => [each.item, each]));
    try {
      const { actionId } = await deleteMany(connection, [...byItem.keys()], {
        keep: erases ? 'nothing' : undefined,
        onResult: ({ item, result, failure }) =>
          Object.assign(byItem.get(item) ?? {}, {
            result: result === 'deleted' ? result : 'failed',
            failure,
          }),
      });
      return erases ? undefined : actionId;
    } finally {
      // Also after a cut, for those that are gone by then.
      if (erases) await forgetGone(connection, plan);
    }
  });
}

async function forgetGone(
  connection: Connection,
  { items, missing, formerSmids, bars }: Withdrawal,
): Promise<void> {
  const gone = [
    ...(items.every(({ result }) => result === 'deleted') ? formerSmids : []),
    ...items.flatMap(({ item, result }) => (result === 'deleted' ? item.smid : [])),
    ...missing.filter(isGone).map(({ ref }) => parseReference(ref).id),
  ];
  bars.addErased(
    items.flatMap(({ item, result }) => (result === 'deleted' ? item : [])),
    gone,
  );
  // A catalogue that still names them is thrown away, so a failure here only costs a later listing.
  await updateCatalog(connection).catch(() => undefined);
  const { folders } = connection;
  const smids = new Set(gone);
  const past = pastWithdrawals(folders).filter((each) => each.items.some(({ smid }) => smids.has(smid)));
  eraseItems(
    folders,
    gone,
    past.flatMap((each) => (wasUndone(folders, each) ? [] : (each.words ?? []))),
  );
  // After a failure, the same id finishes the work.
  if (items.every(({ result }) => result === 'deleted') && missing.every(isGone))
    for (const { id } of past) withdrawalFile(folders, id).remove();
}

/** A short id could be part of any text, so only what looks like a smid is erased. */
export function isGone({ ref, failure }: Missing): boolean {
  return failure.kind === 'not_found' && parseReference(ref).id.length >= LEAST_SMID_LENGTH;
}

const LEAST_SMID_LENGTH = 10;

export interface OutOfReach {
  kind:
    | 'inside_files'
    | 'mucuas'
    | 'git'
    | 'backups'
    | 'sticks'
    | 'same_bytes'
    | 'republished'
    | Unread['reason']
    | 'unlisted'
    | 'accounts'
    | 'layers';
  /** The folders, refs, accounts or layers that this computer knows of. */
  names: string[];
  /** For what was not read: the name of the file, beside each ref. */
  files?: string[];
}

/** Call it before erasing, which also forgets the downloads. */
export function outOfReach(
  { folders }: Connection,
  { items, spared, republished, unread, outside, hidesPrivate }: Withdrawal,
): OutOfReach[] {
  const refs = new Set(items.map(({ item }) => item.ref));
  const saved = pastDownloads(folders).flatMap(({ folder, refs: had }) =>
    had.some((ref) => refs.has(ref)) ? folder : [],
  );
  const backup = lastBackupFile(folders).read()?.folder;
  return [
    ...(spared.length > 0 ? [{ kind: 'same_bytes' as const, names: spared.map(({ ref }) => ref) }] : []),
    ...(republished.length > 0
      ? [{ kind: 'republished' as const, names: republished.map(({ ref }) => ref) }]
      : []),
    ...UNREAD_REASONS.flatMap((kind) => {
      const left = unread.filter(({ reason }) => reason === kind);
      const [names, files] = [left.map(({ item }) => item.ref), left.map(({ file }) => fileLabel(file))];
      return left.length > 0 ? { kind, names, files } : [];
    }),
    ...(['accounts', 'layers'] as const).flatMap((kind) =>
      outside && outside[kind]?.length !== 0 ? { kind, names: outside[kind] ?? [] } : [],
    ),
    ...(hidesPrivate ? [{ kind: 'unlisted' as const, names: [] }] : []),
    { kind: 'inside_files', names: [] },
    { kind: 'mucuas', names: [] },
    { kind: 'git', names: [] },
    { kind: 'backups', names: backup ? [backup] : [] },
    { kind: 'sticks', names: [...new Set(saved)] },
  ];
}
