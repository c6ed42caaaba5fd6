import type { FileChoice } from '../../domain/import-request.js';
import type { Entry } from './entry.js';
import { type ImportPlan, passSurvey } from './plan.js';

export interface Revision {
  /** By each entry's `path`. */
  titles?: Record<string, string>;
  leftOut?: Iterable<string>;
  stripLocation?: boolean;
}

/**
 * The plan with someone's corrections, which its request keeps too. It sends no request. Revise the first plan
 * each time: a file that is left out cannot come back. The files of an item share its title, and leave with its lead.
 */
export function revisePlan(
  plan: ImportPlan,
  { titles = {}, leftOut = [], stripLocation }: Revision,
): ImportPlan {
  const choices = new Map<string, FileChoice>(Object.entries(plan.request.choices ?? {}));
  const leads = new Map(plan.entries.map(({ path, part }) => [path, part?.lead?.path ?? path]));
  for (const [path, title] of Object.entries(titles)) {
    const lead = leads.get(path) ?? path;
    if (title.trim()) choices.set(lead, { ...choices.get(lead), title: title.trim() });
  }
  for (const path of leftOut) choices.set(path, { ...choices.get(path), isLeftOut: true });

  const entries = plan.entries.map((entry): Entry => {
    const { path, row, part, origin, becomes } = entry;
    const ofItem = choices.get(part?.lead?.path ?? path);
    if (origin && (ofItem?.isLeftOut || choices.get(path)?.isLeftOut)) {
      return { path, row, becomes, result: 'ignored', reason: { is: 'odd', oddity: 'left_out' } };
    }
    if (!becomes || !ofItem?.title) return entry;
    return { ...entry, becomes: { ...becomes, fields: { ...becomes.fields, title: ofItem.title } } };
  });
  const stripsLocation = stripLocation ?? plan.request.stripsLocation;
  const request = { ...plan.request, stripsLocation, choices: Object.fromEntries(choices) };
  return passSurvey(plan, { ...plan, entries, request });
}
