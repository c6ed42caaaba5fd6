import type { Named, NamedKind } from '../../../domain/directory.js';
import { saveDefaultPlace } from '../../../features/directory/galaxias-and-mucuas.js';
import type { App } from '../../app.js';
import type { Binding } from '../../state/keyboard.js';

export function defaultKey(app: App, kind: NamedKind, { smid }: Named): Binding {
  const { t } = app.words.get();
  async function choose(): Promise<void> {
    const { galaxia, mucua } = await app.busy(saveDefaultPlace(app.connection, kind, smid));
    app.changed();
    app.say('good', t('directory.using', { galaxia: galaxia.name, mucua: mucua.name }));
  }
  return { keys: ['u'], label: t('key.set_default'), hint: true, run: choose };
}
