import { MEDIA_TYPES } from '../../../domain/saber.js';
import type { App } from '../../app.js';
import type { Binding } from '../../state/keyboard.js';
import { hasFilters, NO_FILTERS } from './criteria.js';
import type { Search } from './use-search.js';

/** The keys that change what is searched for. */
export function searchKeys(app: App, { criteria, text, refine }: Search): Binding[] {
  const { t } = app.words.get();
  const apply = (name: 'chooseFilter' | 'chooseTag' | 'chooseOrder') => async () => {
    const changes = await (await app.lazy(import('./filters.js')))[name](app, criteria);
    if (changes) refine(changes);
  };
  function toggleType(key: string): void {
    const type = MEDIA_TYPES[Number(key) - 1];
    refine({ type: type === criteria.type ? undefined : type });
  }
  return [
    {
      keys: ['escape'],
      label: t('key.clear'),
      hint: true,
      when: text !== '',
      run: () => refine({ keywords: '' }),
    },
    {
      keys: ['escape'],
      label: t('key.clear_filters'),
      hint: true,
      when: hasFilters(criteria),
      run: () => refine(NO_FILTERS),
    },
    { keys: ['f'], label: t('key.filters'), hint: true, run: apply('chooseFilter') },
    {
      keys: ['1', '2', '3', '4'],
      label: t('key.type'),
      shown: '1–4',
      when: criteria.kind === 'midia',
      run: ({ name }) => toggleType(name),
    },
    { keys: ['t'], label: t('key.tags'), run: apply('chooseTag') },
    { keys: ['s'], label: t('key.sort'), run: apply('chooseOrder') },
  ];
}
