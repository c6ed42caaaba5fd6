import { isFailure } from '../../../domain/failure.js';
import type { ContentItem } from '../../../domain/saber.js';
import { type Edit, readProfilePicture } from '../../../features/directory/edit.js';
import { explain } from '../../../present/explain.js';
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
      await app.finish(
        apply({ addPictures: [await readProfilePicture(app.connection, path)] }),
        t('item.saved'),
      );
  } else if (
    choice &&
    (await app.confirm(t('item.delete_question'), t('item.delete'), choice.name ?? undefined))
  ) {
    const remove = (keep?: 'nothing'): Promise<void> =>
      app.finish(apply({ removePictures: [choice.hash_sum], keep }), t('item.saved'));
    await remove().catch(async (error: unknown) => {
      if (!isFailure(error, 'picture_not_kept')) throw error;
      const { message } = explain(error, app.words.get());
      if (await app.confirm(t('pictures.remove_anyway'), t('item.delete'), message)) await remove('nothing');
    });
  }
}
