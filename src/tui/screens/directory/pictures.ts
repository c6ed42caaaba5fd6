import type { ContentItem } from '../../../domain/saber.js';
import { type Edit, readPicture } from '../../../features/directory/edit.js';
import type { App } from '../../app.js';
import { pickFile } from '../../kit/file-picker.js';

/** Adds or removes one picture of a galaxia, a mucua or a mocambola. */
export async function changePictures(
  app: App,
  pictures: ContentItem[],
  apply: (edit: Omit<Edit<never>, 'fields'>) => Promise<unknown>,
): Promise<void> {
  const { t } = app.words.get();
  const choice = await app.dialogs.choose<ContentItem | 'add'>(t('pictures.title'), [
    { label: t('pictures.add'), value: 'add' },
    ...pictures.map((picture) => ({
      label: t('pictures.remove', { name: picture.name ?? picture.hash_sum }),
      value: picture,
    })),
  ]);
  if (choice === 'add') {
    const path = await pickFile(app);
    if (path)
      await app.finish(apply({ addPictures: [await readPicture(app.connection, path)] }), t('item.saved'));
  } else if (
    choice &&
    (await app.confirm(t('item.delete_question'), t('item.delete'), choice.name ?? undefined))
  ) {
    await app.finish(apply({ removePictures: [choice.hash_sum] }), t('item.saved'));
  }
}
