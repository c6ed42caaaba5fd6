import type { Stored, Tables } from '../../mucua.js';
import { type Asked, found, pageOf, requiredFile, type Route } from '../../route.js';

type Table = 'galaxias' | 'mucuas' | 'mocambolas';

export const FINDING: Route['takes'] = { query: ['keywords?', 'pag_atual?', 'pag_tamanho?'] };

export function optionalText(value: unknown): string | null {
  return typeof value === 'string' ? value : null;
}

export function pageMatching<T>(asked: Asked, records: T[], textOf: (record: T) => string): unknown {
  const words = asked.query.keywords?.toLowerCase().split(/\s+/) ?? [];
  return pageOf(
    asked,
    records.filter((record) => words.every((word) => textOf(record).toLowerCase().includes(word))),
  );
}

export function changed<T extends Table>(
  { mucua }: Asked,
  table: T,
  record: Tables[T],
  changes: Partial<Stored>,
): Tables[T] {
  return mucua.db.put(table, { ...record, ...changes, last_update: mucua.stamp() });
}

export function withPicture<T extends Table>(asked: Asked, table: T, record: Tables[T]): Tables[T] {
  return changed(asked, table, record, {
    content: [...record.content, asked.mucua.keep(requiredFile(asked))],
  });
}

export function withoutPicture<T extends Table>(asked: Asked, table: T, record: Tables[T]): Tables[T] {
  const sum = asked.params.hash_sum ?? asked.query.hash_sum;
  found(record.content.find(({ hash_sum }) => hash_sum === sum));
  return changed(asked, table, record, {
    content: record.content.filter(({ hash_sum }) => hash_sum !== sum),
  });
}
