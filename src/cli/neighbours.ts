import { recoverable } from '../domain/failure.js';
import type { Saber } from '../domain/saber.js';
import { planSpread, spreadHidings } from '../features/network/spread.js';
import { someOf, TO_DO } from '../present/explain.js';
import type { Invocation } from './invocation.js';
import { wordsForProfile } from './other-profiles.js';

/** After hiding or deleting. That is done here whatever happens, so a fault fails nothing. */
export async function hideOnNeighbours(invocation: Invocation, hidden: Saber[]): Promise<void> {
  const connection = await invocation.connection();
  const spread = await planSpread(connection, hidden).catch((error: unknown) => void recoverable(error));
  if (!spread) return;
  if (spread.profiles.length > 0)
    invocation.output.note(invocation.t('sync.for_hiding', { names: spread.profiles.join(', ') }));
  adviseSyncing(invocation, await spreadHidings(connection, spread), spread.unsaved);
}

export function adviseSyncing(invocation: Invocation, profiles: string[], unsaved: string[]): void {
  const { output } = invocation;
  for (const name of profiles)
    output.warn({
      kind: 'neighbour_still_shows',
      name,
      command: `${wordsForProfile(invocation, name).bbx} sync --all`,
    });
  if (unsaved.length > 0) output.warn({ kind: 'neighbours_unsaved', names: someOf(unsaved, TO_DO) });
}
