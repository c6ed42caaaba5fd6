import type { SaberKind } from '../../../domain/saber.js';
import { safeLine } from '../../../present/safe.js';
import { copiesOf } from '../../../usecases/browse/index.js';
import { findSaber, viewSaber } from '../../../usecases/catalog/index.js';
import { directoryNaming } from '../../../usecases/core/places.js';
import { openOnDesktop, webPageOf } from '../../../usecases/core/web-page.js';
import type { Action } from '../../definition.js';

export function whereis(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args } = invocation;
    const { t } = words;
    const connection = await invocation.connection();
    const item = await findSaber(connection, args[0] ?? '', kind);
    const files = await copiesOf(connection, item);
    if (output.mode.json) return output.json({ items: files });
    await output.list({
      // A file that nobody holds is what an admin most needs to see.
      rows: files.flatMap(({ file, copies }) =>
        (copies.length ? copies : [undefined]).map((copy) => ({ file, copy })),
      ),
      columns: [
        { header: t('item.whereis.file'), value: ({ file }) => file ?? '', flexible: true },
        {
          header: t('item.whereis.holder'),
          value: ({ copy }) => (copy ? copy.description || copy.uuid : t('item.whereis.nowhere')),
          flexible: true,
        },
        { header: t('field.copy'), value: ({ copy }) => (copy?.here ? t('saber.local') : '') },
        { header: 'UUID', value: ({ copy }) => copy?.uuid ?? '', dim: true, optional: true },
      ],
      fields: ({ file, copy }) => [
        file,
        copy?.description,
        copy?.uuid,
        copy ? (copy.here ? 'here' : 'remote') : 'none',
      ],
      empty: t('item.whereis.none'),
    });
    if (!item.is_local) output.note(t('failure.no_local_copy.next', { ref: item.ref }));
  };
}

export function open(kind: SaberKind): Action {
  return async (invocation): Promise<void> => {
    const { output, words, args, host } = invocation;
    const connection = await invocation.connection();
    const item = await viewSaber(connection, args[0] ?? '', kind);
    const link = webPageOf(item, await directoryNaming(connection, item), connection.site, words.locale);
    const opened = await openOnDesktop(host, link);
    if (output.mode.json) return output.json({ link, opened });
    if (!opened && output.isTerminal) output.note(words.t('item.no_browser'));
    await output.lines([safeLine(link)]);
  };
}
