import { useMemo } from 'react';
import type { Saber } from '../../../domain/saber.js';
import { lookUpMany } from '../../../features/search/look-up.js';
import { useApp, useKept, useMemory } from '../../kit/context.js';

export type Mark = Pick<Saber, 'ref' | 'title'>;

export interface Marks {
  all: Mark[];
  has(item: Saber): boolean;
  add(items: Saber[]): void;
  remove(items: Mark[]): void;
  /** The marked items. After a dropped link only their refs are known, so the mucua is asked. */
  items(): Promise<Saber[]>;
}

export function useMarks(onView: Saber[]): Marks {
  const app = useApp();
  const [all, keep] = useKept<Mark[]>('marks', []);
  const [records, remember] = useMemory('marked', () => new Map<string, Saber>());
  const refs = useMemo(() => new Set(all.map(({ ref }) => ref)), [all]);
  const has = ({ ref }: Mark): boolean => refs.has(ref);
  const learn = (items: Saber[]): void => {
    for (const item of items) records.set(item.ref, item);
    remember(records);
  };
  return {
    all,
    has,
    add(items) {
      learn(items);
      keep([...all, ...items.filter((item) => !has(item)).map(({ ref, title }) => ({ ref, title }))]);
    },
    remove(items) {
      const gone = new Set(items.map(({ ref }) => ref));
      keep(all.filter(({ ref }) => !gone.has(ref)));
    },
    async items() {
      learn(onView.filter(has));
      const unknown = [...refs].filter((ref) => !records.has(ref));
      if (unknown.length > 0) learn((await app.wait((connection) => lookUpMany(connection, unknown))).items);
      return all.flatMap(({ ref }) => records.get(ref) ?? []);
    },
  };
}
