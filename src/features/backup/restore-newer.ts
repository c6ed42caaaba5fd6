/** The plan for what no backup saw: items that are newer than the bag, and hidings that a sync undid. */
import { parseReference } from '../../domain/reference.js';
import type { Saber } from '../../domain/saber.js';
import { compareVersions } from '../../domain/versions.js';
import type { Context } from './restore-context.js';
import { planPutBack } from './restore-in-place.js';
import { type Task, taskOf, withVisibility } from './restore-task.js';

/** Items that are newer than the bag go back, or get their lost edits, by what this computer remembers. */
export async function tasksOutsideBag(
  { connection, source, survey, onMucua, laterEdits, visibility }: Context,
  decided: Task[],
): Promise<Task[]> {
  const { asOf, refs } = source.request;
  const taken = new Set(decided.flatMap(({ old, now }) => [old?.smid, now?.smid]));
  const named = refs && new Set(refs.map((ref) => parseReference(ref).id));
  const tasks: Task[] = [];
  for (const now of asOf || survey.isDiskLost ? onMucua.values() : []) {
    if (taken.has(now.smid) || (named && !named.has(now.smid) && !named.has(now.slug))) continue;
    const edited = asOf ? laterEdits.withoutOthers(now) : laterEdits.redone(now);
    const record = { ...edited, is_public: now.is_public && !visibility.wasHiddenAfterBackup(now) };
    if (compareVersions(now, record).length === 0) continue;
    const place = { bag: source.bag, folder: now.ref };
    const putBack = await planPutBack(connection, place, now, { record, files: [], isNewer: false });
    const task = { result: 'planned', old: record, now, putBack, changes: putBack?.changes ?? [] } as const;
    tasks.push(taskOf(place, { ...task, isPublic: record.is_public }));
  }
  return tasks;
}

/** A sync brings back what the neighbours last knew, be it in the bag or not. */
export function withHidings(
  { source, survey, onMucua, visibility }: Context,
  decided: Task[],
): { tasks: Task[]; returned: Saber[] } {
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
