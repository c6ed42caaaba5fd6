import type { Saber } from '../../domain/saber.js';
import type { App } from '../app.js';
import { alreadyLoaded } from '../kit/use-load.js';
import { pathOf } from './route.js';

export function itemPath(item: Saber, ...rest: string[]): string {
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
  app.navigation[how](itemPath(item), { item: alreadyLoaded(item, app.edition.get()) });
}

export function openGallery(app: App, items: Saber[], first: Saber | undefined, isDrawing?: true): void {
  app.navigation.go('gallery', { items, smid: first?.smid, ...(isDrawing && { isDrawing }) });
}
