import { type Named, type NamedFields, type NamedKind, recordJson } from '../../../domain/directory.js';
import { onFailure } from '../../../domain/failure.js';
import { destination, directory } from '../../../engine/places.js';
import {
  createNamed,
  editNamed,
  listNamed,
  saveDefaultPlace,
  showNamed,
} from '../../../features/directory/galaxias-mucuas.js';
import { namedRows, visibilityOf } from '../../../present/directory/directory.js';
import type { OptionsOf } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import type { NAMED_EDIT_OPTIONS } from './definitions.js';
import { editFrom, warnOfUnstored } from './edit.js';

export async function list(kind: NamedKind, invocation: Invocation): Promise<void> {
  const { args, choices, output, t, words } = invocation;
  const connection = await invocation.connection();
  const within = kind === 'galaxia' ? choices.mucua : choices.galaxia;
  const [rows, usual] = await Promise.all([
    listNamed(connection, kind, { words: args.join(' '), within }),
    // This list is how someone mends a default that no longer exists.
    destination(connection).catch(
      onFailure(['unknown_galaxia', 'unknown_mucua', 'needs_flag', 'not_offered'], undefined),
    ),
  ]);
  const isDefault = ({ smid }: Named): boolean => smid === usual?.[kind].smid;
  await output.list({
    rows,
    columns: [
      { header: t('field.smid'), value: ({ smid }) => smid, dim: true },
      { header: t('field.name'), value: ({ name }) => name, flexible: true },
      { header: '', value: (row) => (isDefault(row) ? t('directory.default') : '') },
      { header: t('field.description'), value: (row) => row.description, flexible: true, optional: true },
      { header: t('field.visibility'), value: (row) => visibilityOf(row, words), dim: true, optional: true },
    ],
    fields: (row) => [row.smid, row.slug, row.name, row.description, isDefault(row) ? 'default' : ''],
    json: (row) => ({ ...recordJson(row), default: isDefault(row) }),
    empty: t('search.none'),
  });
}

export async function show(kind: NamedKind, invocation: Invocation): Promise<void> {
  const connection = await invocation.connection();
  const profile = await showNamed(connection, kind, invocation.args[0]);
  await invocation.output.details(namedRows(profile, await directory(connection), invocation.words), {
    ...recordJson(profile.record),
    [kind === 'galaxia' ? 'mucuas' : 'galaxias']: profile.related.map(recordJson),
  });
}

export async function create(
  kind: NamedKind,
  invocation: Invocation<typeof NAMED_EDIT_OPTIONS>,
): Promise<void> {
  const { args, options, output, t } = invocation;
  const fields = { ...fieldsFrom(options), name: args[0] ?? '' };
  const { record, notStored } = await createNamed(await invocation.connection(), kind, fields);
  warnOfUnstored(invocation, notStored);
  await output.done(t(`directory.${kind}.created`, { name: record.name }), recordJson(record));
  await output.print({ pipe: () => [[record.smid]] });
}

export async function edit(
  kind: NamedKind,
  invocation: Invocation<typeof NAMED_EDIT_OPTIONS>,
): Promise<void> {
  const { args, options, output, t } = invocation;
  const connection = await invocation.connection();
  const changes = await editFrom(invocation, `${kind}s`, fieldsFrom(options));
  const record = await editNamed(connection, kind, args[0] ?? '', changes);
  await output.done(t('directory.saved', { name: record.name }), recordJson(record));
}

export async function use(kind: NamedKind, invocation: Invocation): Promise<void> {
  const { args, host, output, t } = invocation;
  const { galaxia, mucua } = await saveDefaultPlace(await invocation.connection(), kind, args[0] ?? '');
  const variable = ['BBX_GALAXIA', 'BBX_MUCUA'].find((name) => host.env[name]);
  if (variable) output.warn({ kind: 'directory_overridden', variable });
  await output.done(t('directory.using', { galaxia: galaxia.name, mucua: mucua.name }), {
    galaxia: recordJson(galaxia),
    mucua: recordJson(mucua),
  });
}

function fieldsFrom(options: OptionsOf<typeof NAMED_EDIT_OPTIONS>): NamedFields {
  return {
    name: options.name,
    description: options.description,
    is_public: options.private ? false : options.public || undefined,
  };
}
