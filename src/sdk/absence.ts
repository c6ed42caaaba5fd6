/** A mucua may answer 500 or `null` for a record that it lacks, so only a listing can say that it is absent. */
import type { Named } from '../domain/directory.js';
import { Failure, isFailure, isOutage } from '../domain/failure.js';
import type { Api } from './api.js';
import type { Decoder } from './decode.js';
import type { OperationName } from './operations.js';

type Path = Record<string, string>;

export interface RecordRead<T> {
  name: OperationName;
  path: Path;
  decode: Decoder<T>;
}

/** Asks once. Gives the record, or a failure that may mean only that it is absent. */
export function probe<T>(api: Api, { name, path, decode }: RecordRead<T>): Promise<T | Failure> {
  return api.call(name, { path, mayBeAbsent: true }, decode).catch((error: unknown) => {
    if (is500(error) || isFailure(error, 'bad_reply')) return error;
    throw error;
  });
}

/** `listed` gives where a listing shows the record, or `undefined` when a whole listing lacks it. */
export async function readRecord<T>(
  api: Api,
  read: RecordRead<T>,
  what: string,
  listed: () => Promise<Path | undefined>,
): Promise<T> {
  const first = await probe(api, read);
  if (!(first instanceof Failure)) return first;
  const path = await listed().catch((error: unknown) => {
    // With no listing to go by, the record's own call has the last word.
    if (isFailure(error) && !isOutage(error) && !isFailure(error, 'interrupted', 'session_ended')) return {};
    throw error;
  });
  if (!path) throw new Failure('not_found', { what });
  return api.call(read.name, { path: { ...read.path, ...path } }, read.decode);
}

/** For a galaxia or a mucua, whose address a listing does not change. */
export function whereListed(records: Named[], id: string): Path | undefined {
  return records.some(({ smid, slug }) => smid === id || slug === id) ? {} : undefined;
}

export function is500(error: unknown): error is Failure<'server_error'> {
  return isFailure(error, 'server_error') && error.facts.status === 500;
}
