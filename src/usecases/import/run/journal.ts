/** Which earlier import, if any, a run goes on with. */
import { createHash } from 'node:crypto';
import { resolve } from 'node:path';
import type { Journal } from '../../../store/journal.js';
import { stateOf } from '../past/history.js';
import type { ImportPlan } from '../plan/plan.js';

/** The same files for the same place have the same key, whatever the other options. */
export function keyOf({ request: { paths, sheet, cwd }, destination }: ImportPlan): string {
  const named = [...paths, ...(sheet ? [sheet] : [])].map((path) => resolve(cwd, path)).sort();
  const identity = JSON.stringify([named, destination.galaxia_smid, destination.mucua_smid]);
  return createHash('sha256').update(identity).digest('hex').slice(0, 16);
}

/** An import that is not done is continued by the same command, or by its report fed back. */
export function journalToContinue(plan: ImportPlan): Journal | undefined {
  const key = keyOf(plan);
  const open = plan.survey.journals.filter((each) => ['unfinished', 'partial'].includes(stateOf(each)));
  return open.find(({ header }) => header.key === key) ?? open.find((each) => isReportOf(each, plan));
}

function isReportOf({ state }: Journal, { sheet, entries, destination }: ImportPlan): boolean {
  if (!sheet?.columns.includes('result')) return false;
  const isElsewhere = [...state.items.values()].some(
    ({ label }) =>
      label.galaxia_smid !== destination.galaxia_smid || label.mucua_smid !== destination.mucua_smid,
  );
  // Once it has been fed back, a report that was written over calls those files skipped.
  const wasFedBack = resolve(state.request?.cwd ?? '', state.request?.sheet ?? '') === sheet.path;
  const namesItsItems = entries.some(
    ({ row }) =>
      (row?.result === 'uploaded' || wasFedBack) && state.items.has(row?.ref?.split('/').at(-1) ?? ''),
  );
  return namesItsItems && !isElsewhere;
}
