import type { Saber } from '../../domain/saber.js';
import type { App } from '../app.js';
import { alreadyLoaded } from '../kit/use-load.js';
import { pathOf } from './route.js';

function itemRoute(item: Saber, ...rest: string[]): string {
  return pathOf(
    item.kind === 'midia' ? 'midia' : 'blog',
    item.galaxia_smid,
    item.mucua_smid,
    item.smid,
    ...rest,
  );
}

/** Opens an item that is already in hand, without asking for it again. */
export function openItem(app: App, item: Saber, how: 'go' | 'replace' = 'go'): void {
  app.navigation[how](itemRoute(item), { item: alreadyLoaded(item, app.edition.get()) });
}

/** Opens one of an item's own pages: `edit`, `files` or `pictures`. */
export function openPage(app: App, item: Saber, page: string): void {
  app.navigation.go(itemRoute(item, page), { item: alreadyLoaded(item, app.edition.get()) });
}
