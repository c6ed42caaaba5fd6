import { Failure } from '../../domain/failure.js';
import type { Saber, SaberKind } from '../../domain/saber.js';
import type { StoredHeader } from '../../store/catalog-file.js';
import type { Connection } from '../connection.js';
import { Copy, memberOf, SABER_KINDS, withCopy } from './copy.js';

export interface CopyStatus extends StoredHeader {
  /** Made with the present login, or without one for a visitor. Otherwise private items are missing. */
  isOwn: boolean;
}

/** A kind that was never copied is absent. */
export type CatalogStatus = Partial<Record<SaberKind, CopyStatus>>;

/**
 * Every record of the copy, with no request. Rather than give too few, it fails as `no_catalog` when there is
 * no copy made by whoever is asking: call `updateCatalog` first.
 */
export async function* catalogRecords(connection: Connection, kind: SaberKind): AsyncIterable<Saber> {
  const copy = Copy.open(connection.folders, kind, memberOf(connection));
  try {
    if (!copy?.isOwn) throw new Failure('no_catalog', {});
    for (const { line } of copy.rows()) yield copy.itemIn(line);
  } finally {
    copy?.close();
  }
}

export function catalogStatus(connection: Connection): Promise<CatalogStatus> {
  const status: CatalogStatus = {};
  for (const kind of SABER_KINDS) {
    withCopy(connection, kind, (copy) => {
      const { member, copiedAt, fullPassAt, isComplete, bytes } = copy.header;
      let count = 0;
      if (copy.isOwn && copy.changes.size === 0) count = copy.header.count;
      else for (const rows = copy.rows(); !rows.next().done;) count++;
      status[kind] = { member, copiedAt, fullPassAt, isComplete, count, bytes, isOwn: copy.isOwn };
    });
  }
  return Promise.resolve(status);
}
