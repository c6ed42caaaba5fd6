import type { SaberKind } from '../../domain/saber.js';
import { storedHeader } from '../../store/catalog-file.js';
import type { Connection } from '../core/connection.js';
import { memberOf } from './catalog.js';
import { canBuildOn } from './update.js';

const SAMPLE_SIZE = 4;

export interface ListingCost {
  /** On the mucua. */
  count: number;
  /** The records to read, and about what they weigh uncompressed. */
  items: number;
  bytes: number;
}

/** About what `updateCatalog` would read, at the price of one tiny request. */
export async function listingCost(
  connection: Connection,
  kind: SaberKind,
  { full = false } = {},
): Promise<ListingCost> {
  const sample = await connection.client.saberes.find({ kind, perPage: SAMPLE_SIZE });
  const { item_count: count } = sample;
  const header = storedHeader(connection.folders, kind);
  const items =
    header && !full && canBuildOn(header, memberOf(connection)) ? Math.max(0, count - header.count) : count;
  const each =
    Buffer.byteLength(JSON.stringify(sample.items.map(({ raw }) => raw))) / (sample.items.length || 1);
  return { count, items, bytes: Math.round(items * each) };
}
