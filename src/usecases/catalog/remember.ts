import { EventEmitter } from 'node:events';
import { Failure, isFailure, isOutage } from '../../domain/failure.js';
import { type Answer, answerFile } from '../../store/catalog-answers.js';
import type { Connection } from '../core/connection.js';
import { memberOf } from './catalog.js';

/** Reads only what is on this computer, and tells nobody: for a first drawing while the mucua is asked. */
export function offlineOnly(connection: Connection): Connection {
  return { ...connection, choices: { ...connection.choices, offline: true }, events: new EventEmitter() };
}

/**
 * Asks the mucua, and turns to `copied` only with `--offline` or in an outage: a refusal stands. `missing` is
 * the failure for `--offline` when nothing was copied.
 */
export async function liveOrOffline<T>(
  connection: Connection,
  live: () => Promise<T>,
  copied: () => Answer<T> | undefined,
  missing: 'no_catalog' | 'not_copied',
): Promise<T> {
  let outage: Failure | undefined;
  if (!connection.choices.offline) {
    try {
      return await live();
    } catch (error) {
      if (!isOutage(error)) throw error;
      outage = error;
    }
  }
  const answer = copied();
  if (!answer) throw outage ?? new Failure(missing, {});
  connection.events.emit('offline', answer.copiedAt);
  return answer.value;
}

/**
 * Keeps the last answer of `fetch`, which must be plain JSON, for `--offline` and outages. What a member was
 * told goes at logout, unless it `isPublic`.
 */
export function remembered<T>(
  connection: Connection,
  name: string,
  fetch: () => Promise<T>,
  { isPublic = false } = {},
): Promise<T> {
  const { folders } = connection;
  const member = memberOf(connection);
  const files = [...new Set([member, null])].map((asker) => answerFile<T>(folders, asker, name));

  async function live(): Promise<T> {
    const value = await fetch().catch((error: unknown) => {
      if (isFailure(error, 'not_found', 'not_allowed')) for (const file of files) file.remove();
      throw error;
    });
    // After a login or logout meanwhile, there is no telling whose answer this is.
    if (memberOf(connection) === member) {
      files.at(isPublic ? -1 : 0)?.write({ copiedAt: new Date().toISOString(), value });
    }
    return value;
  }
  const latest = (): Answer<T> | undefined =>
    files
      .flatMap((file) => file.read() ?? [])
      .sort((first, second) => second.copiedAt.localeCompare(first.copiedAt))[0];
  return liveOrOffline(connection, live, latest, 'not_copied');
}
