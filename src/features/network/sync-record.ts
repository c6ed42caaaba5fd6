/** bbx's own record of each galaxia's syncs: the mucua keeps none. */
import { findNamed, type Galaxia } from '../../domain/directory.js';
import { EXIT } from '../../domain/exit.js';
import type { Failure } from '../../domain/failure.js';
import type { Connection } from '../../engine/connection.js';
import { knownDirectory } from '../../engine/places.js';
import { syncLogFile } from '../../store/small-files.js';

export function recordSync({ folders }: Connection, { smid, name }: Galaxia, failure?: Failure): void {
  const log = syncLogFile(folders);
  const galaxias = log.read()?.galaxias ?? {};
  const now = new Date().toISOString();
  const lastGood = failure ? galaxias[smid]?.lastGood : now;
  const entry = { name, lastGood, lastAttempt: now, failure: failure?.kind, facts: failure?.facts };
  log.merge({ galaxias: { ...galaxias, [smid]: entry } });
}

/** For a sync that failed before it knew its galaxias. They are taken from what was listed last time. */
export function recordFalseStart(connection: Connection, names: string[] | 'all', failure: Failure): void {
  if (![EXIT.failed, EXIT.login, EXIT.tryLater].some((code) => code === failure.exitCode)) return;
  const { choices, host, target, folders } = connection;
  const { galaxias } = knownDirectory(connection);
  const usual =
    choices.galaxia ?? (host.env.BBX_GALAXIA || target.profile.galaxia) ?? syncLogFile(folders).read()?.usual;
  const meant = names.length > 0 ? names : usual ? [usual] : 'all';
  for (const galaxia of galaxias)
    if (meant === 'all' || meant.some((name) => findNamed([galaxia], name)))
      recordSync(connection, galaxia, failure);
}
