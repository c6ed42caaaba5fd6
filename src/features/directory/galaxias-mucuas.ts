/** Galaxias and mucuas, which are found, made and changed in the same way. */
import {
  checkName,
  type Directory,
  type Galaxia,
  type Mucua,
  type Named,
  type NamedFields,
  type NamedKind,
  tidied,
  unstoredFields,
} from '../../domain/directory.js';
import { Failure, onFailure } from '../../domain/failure.js';
import type { ProfileLabel } from '../../domain/history.js';
import { filterByWords, fold } from '../../domain/text.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import {
  destination,
  type Destination,
  directory,
  forgetDirectory,
  galaxiaIn,
  mucuaIn,
} from '../../engine/places.js';
import { writeAndConfirm } from '../../engine/write.js';
import { saveInProfile } from '../setup/profiles.js';
import { applyEdit, type Created, type Edit, type Editable } from './edit.js';

export interface NamedDetails {
  record: Galaxia | Mucua;
  /** A galaxia's mucuas, or a mucua's galaxias. */
  related: Named[];
}

/** `within` lists only a galaxia's mucuas, or a mucua's galaxias. */
export async function listNamed(
  connection: Connection,
  kind: NamedKind,
  { words = '', within }: { words?: string; within?: string } = {},
): Promise<Named[]> {
  const records = within
    ? (await showNamed(connection, kind === 'galaxia' ? 'mucua' : 'galaxia', within)).related
    : recordsOf(await directory(connection), kind);
  return filterByWords(records, words, ({ name, slug, description }) => [name, slug, description]);
}

/** By name, slug or smid; without one, the one that writes go to. */
export async function showNamed(
  connection: Connection,
  kind: NamedKind,
  value?: string,
): Promise<NamedDetails> {
  const { galaxias, mucuas } = connection.client;
  const record = await findOrDefault(connection, kind, value);
  const related = kind === 'galaxia' ? mucuas.ofGalaxia(record.smid) : galaxias.ofMucua(record.smid);
  return { record, related: await related.catch(onFailure(['not_offered'], [])) };
}

/** A new galaxia starts on the mucua that writes go to; a new mucua joins their galaxia. Neither can be removed. */
export async function createNamed(
  connection: Connection,
  kind: NamedKind,
  given: NamedFields & { name: string },
  /** For a galaxia: the smid of its default mucua, on a mucua that may have no galaxia yet. */
  mucua?: string,
): Promise<Created<Named>> {
  const { client } = connection;
  const fields = tidied(given);
  checkName(fields.name);
  await requireLogin(connection);
  const taken = await findWithSameName(connection, kind, fields.name);
  if (taken) throw new Failure('name_taken', { name: taken.name, slug: taken.slug });
  const parent =
    kind === 'galaxia'
      ? (mucua ?? (await destination(connection)).mucua_smid)
      : (await destination(connection)).galaxia_smid;

  const look = (): Promise<Named | undefined> => findWithSameName(connection, kind, fields.name);
  const create = (): Promise<Named | null> =>
    kind === 'galaxia' ? client.galaxias.create(parent, fields) : client.mucuas.create(parent, fields);
  const record =
    (await writeAndConfirm(connection, {
      send: create,
      look,
      about: { command: `${kind}s create`, subject: fields.name },
    })) ?? (await look());
  forgetDirectory(connection);
  if (!record) throw new Failure('edit_ignored', { fields: 'name' });
  return { record, notStored: unstoredFields(fields, record) };
}

export async function editNamed(
  connection: Connection,
  kind: NamedKind,
  value: string,
  edit: Edit<NamedFields>,
): Promise<Named> {
  const name = edit.fields?.name;
  checkName(name);
  const taken = name === undefined ? undefined : await findWithSameName(connection, kind, name);
  const record = await findOrDefault(connection, kind, value);
  if (taken && taken.smid !== record.smid && fold(taken.name) !== fold(record.name))
    throw new Failure('name_taken', { name: taken.name, slug: taken.slug });
  const fields = edit.fields && tidied(edit.fields);
  return withNamed(connection, { kind, id: record.smid, name: record.name }, (target) =>
    applyEdit(connection, target, { ...edit, fields }),
  );
}

export async function withNamed<T>(
  connection: Connection,
  label: ProfileLabel,
  work: (target: Editable<Named, NamedFields>) => Promise<T>,
): Promise<T> {
  try {
    return await work(
      label.kind === 'galaxia' ? editableGalaxia(connection, label) : await editableMucua(connection, label),
    );
  } finally {
    // Listing again renews the names that other commands show; the edit does not depend on it.
    forgetDirectory(connection);
    await directory(connection).catch(() => undefined);
  }
}

/** Saves where writes go from now on. A galaxia alone brings its own default mucua. */
export async function saveDefaultPlace(
  connection: Connection,
  kind: NamedKind,
  value: string,
): Promise<Destination> {
  const { smid } = await findOrDefault(connection, kind, value);
  const names =
    kind === 'galaxia'
      ? { galaxia: smid, mucua: undefined }
      : { galaxia: await galaxiaOfMucua(connection, smid), mucua: smid };
  const chosen = await destination(connection, names);
  await saveInProfile(connection, names);
  return chosen;
}

function recordsOf(listed: Directory, kind: NamedKind): Named[] {
  return kind === 'galaxia' ? listed.galaxias : listed.mucuas;
}

async function findOrDefault(
  connection: Connection,
  kind: NamedKind,
  value?: string,
): Promise<Galaxia | Mucua> {
  if (value === undefined) return (await destination(connection))[kind];
  return (kind === 'galaxia' ? galaxiaIn : mucuaIn)(await directory(connection), value);
}

async function findWithSameName(
  connection: Connection,
  kind: NamedKind,
  name: string,
): Promise<Named | undefined> {
  forgetDirectory(connection);
  return recordsOf(await directory(connection), kind).find(
    (record) => fold(record.name) === fold(name.trim()),
  );
}

/** A mucua's address goes through a galaxia: the usual one, if the mucua belongs to it. */
async function galaxiaOfMucua(connection: Connection, mucua: string): Promise<string> {
  const [{ galaxia_smid }, galaxias] = await Promise.all([
    destination(connection, { mucua }),
    connection.client.galaxias.ofMucua(mucua).catch(onFailure(['not_offered'], [])),
  ]);
  return (galaxias.find(({ smid }) => smid === galaxia_smid) ?? galaxias[0])?.smid ?? galaxia_smid;
}

function editableGalaxia(
  { client: { galaxias } }: Connection,
  label: ProfileLabel,
): Editable<Galaxia, NamedFields> {
  const smid = label.id;
  return {
    label,
    read: () => galaxias.get(smid),
    update: (current, changes) => galaxias.update(current, changes),
    addPicture: (file) => galaxias.addPicture(smid, file),
    removePicture: ({ file }) => galaxias.removePicture(smid, file.hash_sum),
  };
}

async function editableMucua(
  connection: Connection,
  label: ProfileLabel,
): Promise<Editable<Mucua, NamedFields>> {
  const { mucuas } = connection.client;
  const place = { galaxia_smid: await galaxiaOfMucua(connection, label.id), mucua_smid: label.id };
  return {
    label,
    read: () => mucuas.get(place),
    update: (current, changes) => mucuas.update(place.galaxia_smid, current, changes),
    addPicture: (file) => mucuas.addPicture(place, file),
    removePicture: ({ file }) => mucuas.removePicture(place, file.hash_sum),
  };
}
