/** Finds the calls that a mucua lacks, when it has no description to go by. */
import { isFailure, recoverable } from '../../domain/failure.js';
import { readsAtOnce, runBatch } from '../../engine/batch.js';
import type { Connection } from '../../engine/connection.js';
import { API_PREFIX } from '../../domain/address.js';
import { NO_SUCH_SMID } from '../../sdk/listed-ids.js';
import { type OperationName, OPERATIONS } from '../../sdk/operations.js';

/** OPTIONS runs no handler: FastAPI answers 405 for a path that it has, and 404 for one that it lacks. */
export async function absentCalls(connection: Connection, names: OperationName[]): Promise<OperationName[]> {
  if (names.length === 0) return [];
  const api = connection.client.api.using({ waitSeconds: 0 });
  const statusOf = (path: string): Promise<number | undefined> =>
    api
      .send(
        { method: 'OPTIONS', target: API_PREFIX + path.replace(/\{\w+\}/g, NO_SUCH_SMID), anonymous: true },
        (reply) => reply.discard().then(() => undefined),
      )
      .catch((error: unknown) => {
        const failure: unknown = recoverable(error);
        return isFailure(failure, 'not_found') ? failure.facts.status : undefined;
      });
  if ((await statusOf(OPERATIONS.listGalaxias.path)) !== 405) return [];

  // Files may be served from the site root.
  const asked = names.filter((name) => !OPERATIONS[name].media);
  const paths = [...new Set(asked.map((name) => OPERATIONS[name].path))];
  const statuses = await runBatch(connection, paths, {
    step: 'checking',
    parallel: readsAtOnce(connection),
    work: statusOf,
  });
  return asked.filter((name) => statuses[paths.indexOf(OPERATIONS[name].path)] === 404);
}
