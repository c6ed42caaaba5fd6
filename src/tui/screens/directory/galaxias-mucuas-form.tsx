import type { ReactNode } from 'react';
import type { Named, NamedFields, NamedKind } from '../../../domain/directory.js';
import type { Connection } from '../../../engine/connection.js';
import { createNamed, editNamed, showNamed } from '../../../features/directory/galaxias-mucuas.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import { Loaded } from '../../kit/notice.js';
import { changedValues, type Values } from '../../kit/use-draft.js';
import { useLoad } from '../../kit/use-load.js';
import { pathOf, type ScreenProps } from '../../routes/route.js';

export const NewGalaxiaScreen = (): ReactNode => <NamedForm kind="galaxia" />;
export const NewMucuaScreen = (): ReactNode => <NamedForm kind="mucua" />;
export const GalaxiaEditScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedEdit kind="galaxia" params={params} />
);
export const MucuaEditScreen = ({ params }: ScreenProps): ReactNode => (
  <NamedEdit kind="mucua" params={params} />
);

function NamedEdit({ kind, params }: ScreenProps & { kind: NamedKind }): ReactNode {
  const load = useLoad('profile', (connection) => showNamed(connection, kind, params[kind]));
  return <Loaded load={load}>{({ record }) => <NamedForm kind={kind} record={record} />}</Loaded>;
}

function NamedForm({ kind, record }: { kind: NamedKind; record?: Named }): ReactNode {
  const { app, t } = useScreen();
  const initial = {
    name: record?.name ?? '',
    description: record?.description ?? '',
    is_public: String(record?.is_public ?? true),
  };

  async function create(values: Values, connection: Connection): Promise<boolean> {
    const name = values.name ?? '';
    if (!(await app.confirm(t(`route.new_${kind}`), t('form.create'), t('directory.forever', { name }))))
      return false;
    const created = await createNamed(connection, kind, { ...namedFields(values), name });
    app.changed();
    app.navigation.replace(pathOf(kind, created.record.smid));
    if (created.notStored.length > 0)
      app.say('bad', t('item.unstored', { fields: created.notStored.join(', ') }));
    else app.say('good', t(`directory.${kind}.created`, { name }));
    return true;
  }

  async function save({ smid }: Named, values: Values, connection: Connection): Promise<void> {
    const { name } = await editNamed(connection, kind, smid, {
      fields: namedFields(changedValues(values, initial)),
    });
    app.leaveChanged('good', t('directory.saved', { name }));
  }

  const visibility = [
    { value: 'true', label: t('saber.public') },
    { value: 'false', label: t('saber.private') },
  ];
  return (
    <Form
      title={t(record ? `route.edit_${kind}` : `route.new_${kind}`)}
      note={record?.name}
      fields={[
        { name: 'name', label: t('field.name'), required: true },
        { name: 'description', label: t('field.description'), isLong: true },
        { name: 'is_public', label: t('field.visibility'), options: visibility },
      ]}
      initial={initial}
      draft={`${kind} ${record?.smid ?? 'new'}`}
      submitLabel={t(record ? 'form.save' : 'form.create')}
      onSubmit={(values, connection) =>
        record ? save(record, values, connection) : create(values, connection)
      }
    />
  );
}

function namedFields({ name, description, is_public }: Values): NamedFields {
  return { name, description, is_public: is_public === undefined ? undefined : is_public === 'true' };
}
