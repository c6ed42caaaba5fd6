import { groupKey } from './containers.js';
import { countResults, type Draft, isSendable, type Result } from './entry.js';
import type { ImportPlan } from './plan.js';

export interface PlanSummary extends Record<Result, number> {
  /** Of the planned files. */
  bytes: number;
  types: Partial<Record<Draft['type'], { files: number; bytes: number }>>;
  /** The midias and artigos that the planned files go into. */
  items: number;
  publicItems: number;
  /** Planned photos whose bytes tell where they were taken. */
  withGps: number;
}

export function summarize({ entries, request }: ImportPlan): PlanSummary {
  const summary: PlanSummary = {
    ...countResults(entries),
    bytes: 0,
    types: {},
    items: 0,
    publicItems: 0,
    withGps: 0,
  };
  const groups = new Set<string | undefined>();
  for (const entry of entries) {
    const { draft } = entry;
    if (entry.result !== 'planned' || !draft || !isSendable(entry)) continue;
    const tally = (summary.types[draft.type] ??= { files: 0, bytes: 0 });
    tally.files++;
    tally.bytes += entry.origin.size;
    summary.bytes += entry.origin.size;
    if (draft.hasGps) summary.withGps++;
    const key = groupKey(entry, draft, request);
    if (key && groups.has(key)) continue;
    groups.add(key);
    summary.items++;
    if (draft.fields.is_public !== false) summary.publicItems++;
  }
  return summary;
}
