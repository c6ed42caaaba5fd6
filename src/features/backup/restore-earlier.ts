/** Without `--as-of` a restore takes no edit back. This finds the edits that were probably meant, and the time before them. */
import { DAY_MS } from '../../domain/day.js';
import { groupBy } from '../../domain/lists.js';
import type { Saber } from '../../domain/saber.js';
import { compareVersions } from '../../domain/versions.js';
import type { BagItem } from './bag-format.js';
import { FEW_ITEMS } from './loss.js';
import type { RestorePlan } from './restore-plan.js';
import { versionsOf } from './versions.js';

const RECENT_MS = 7 * DAY_MS;

export interface Earlier {
  asOf: string;
  items: Saber[];
}

interface Edit {
  item: Saber;
  /** The last instant at which the bag has the item as it was before. */
  asOf: string;
  publishes: boolean;
}

/** The last edit of each named item. With no refs, a recent change of many items, or one that made something public. */
export function findEarlier(plan: RestorePlan): Earlier | undefined {
  const { source, survey, tasks } = plan;
  const { request, chosen, lastRunAt } = source;
  if (request.asOf || survey.isDiskLost || survey.isWiped) return undefined;
  const inBag = new Map(chosen.map(({ bagItem }) => [bagItem?.item.smid, bagItem]));
  const edits = tasks.flatMap(({ now, result }) => {
    const bagItem = now && (result === 'present' || result === 'kept') && inBag.get(now.smid);
    return (bagItem && lastEdit(now, bagItem, lastRunAt)) || [];
  });
  const runs = [...groupBy(edits, ({ asOf }) => asOf)].sort(([one], [other]) => one.localeCompare(other));
  const recent = runs.filter(([asOf]) => asOf === lastRunAt || Date.now() - Date.parse(asOf) < RECENT_MS);
  const suspect = recent.filter(
    ([, run]) =>
      request.refs ??
      (run.length > FEW_ITEMS ||
        run.some(({ item, publishes }) => publishes && !plan.wasPublishedHere(item))),
  );
  const meant = request.refs && suspect.length === 0 ? runs.slice(-1) : suspect;
  return meant[0] && { asOf: meant[0][0], items: meant.flatMap(([, run]) => run.map(({ item }) => item)) };
}

function lastEdit(item: Saber, bagItem: BagItem, lastRunAt: string): Edit | undefined {
  const isInBag = compareVersions(item, bagItem.item).length === 0;
  const past = (isInBag ? bagItem.earlier : versionsOf(bagItem)).map((version) => version.item);
  const before = past.pop();
  if (!before) return undefined;
  const publishes = item.is_public && !before.is_public;
  // No restore takes a hiding back, and an edit that was itself a going back needs none.
  const isAs = (record: Saber): boolean =>
    compareVersions(item, { ...record, is_public: item.is_public }).length === 0;
  if (!publishes && [...past, before].some(isAs)) return undefined;
  return {
    item,
    publishes,
    asOf: isInBag ? new Date(Date.parse(bagItem.seenAt) - 1).toISOString() : lastRunAt,
  };
}
