import { FIELDS, fieldText, unstoredFields } from '../../domain/fields.js';
import type { Fields, Saber } from '../../domain/saber.js';
import type { Draft, Sendable } from './entry.js';
import type { Job } from './job.js';

/** How long after one file's item the next one's may have been created: the time to send that file. */
const LONGEST_GAP_MS = 24 * 3_600_000;

/**
 * The empty item that a run left for this entry when both the run and its journal were lost. Being this user's,
 * with the very same fields, is not enough: it must also have been created right after the item of the file before.
 */
export async function findOrphan(job: Job, entry: Sendable, draft: Draft): Promise<Saber | undefined> {
  const { holdings, journals, plan } = job;
  const isUnrecorded = (smid: string): boolean =>
    holdings.get(smid)?.creator === plan.username && !journals.some(({ state }) => state.items.has(smid));
  const empties = holdings
    .titled(draft.fields.title)
    .filter(({ smid, content }) => content.length === 0 && isUnrecorded(smid));
  if (empties.length === 0) return undefined;

  const earlier = plan.entries.slice(0, plan.entries.indexOf(entry));
  const previous = earlier.findLast(
    ({ reason, item }) => reason?.is === 'held' && item && isUnrecorded(item.smid),
  );
  const forerunner = previous?.item && (await holdings.refresh(previous.item));
  if (!forerunner) return undefined;
  for (const empty of empties) {
    const saber = await holdings.refresh(empty);
    if (saber && follows(saber, forerunner) && isMadeFor(saber, draft, job)) return saber;
  }
  return undefined;
}

/** Both times are the mucua's, so neither its zone nor a wrong clock matters. */
function follows(saber: Saber, forerunner: Saber): boolean {
  const gap = Date.parse(saber.created ?? '') - Date.parse(forerunner.created ?? '');
  return gap >= 0 && gap <= LONGEST_GAP_MS;
}

function isMadeFor(saber: Saber, { type, fields }: Draft, { plan: { destination } }: Job): boolean {
  const sent: Fields = { is_public: true, status: 'draft', ...fields };
  return (
    saber.content.length === 0 &&
    saber.kind === (type === 'artigo' ? 'artigo' : 'midia') &&
    saber.galaxia_smid === destination.galaxia_smid &&
    saber.mucua_smid === destination.mucua_smid &&
    unstoredFields(sent, saber).length === 0 &&
    FIELDS.every(({ name }) => name === 'type' || sent[name] !== undefined || fieldText(saber, name) === '')
  );
}
