import type { ReactNode } from 'react';
import { editFields } from '../../../features/items/edit.js';
import { titleOf } from '../../../present/items/saber.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import { Loaded } from '../../kit/notice.js';
import type { ScreenProps } from '../../routes/route.js';
import { fieldsOf, itemFields, savedNote, valuesOf } from './item-fields.js';
import { useItem } from './use-item.js';

export function MidiaEditScreen({ params }: ScreenProps): ReactNode {
  const { app, words, t } = useScreen();
  return (
    <Loaded load={useItem('midia', params)}>
      {(item) => (
        <Form
          title={t('route.edit_midia')}
          note={titleOf(item, words)}
          fields={itemFields('midia', valuesOf(item), words)}
          initial={valuesOf(item)}
          draft={`midia ${item.smid}`}
          submitLabel={t('form.save')}
          onSubmit={async (values, connection) => {
            const edited = await editFields(connection, item, fieldsOf(values, valuesOf(item), words));
            app.leaveChanged(...(await savedNote(connection, edited, words)));
          }}
        />
      )}
    </Loaded>
  );
}
