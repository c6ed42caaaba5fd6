import { Failure } from '../../../domain/failure.js';
import type { JsonObject } from '../../../domain/json.js';
import { type Edit, readProfilePicture } from '../../../features/directory/edit.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import type { PICTURES } from './definitions.js';

/** `fields` with the picture options, once any removal is agreed to. `noun` names the command. */
export async function editFrom<F extends JsonObject>(
  invocation: Invocation<typeof PICTURES>,
  noun: string,
  fields: F,
): Promise<Edit<F>> {
  const { options, t } = invocation;
  const connection = await invocation.connection();
  const addPictures = [];
  for (const path of options.picture ?? []) addPictures.push(await readProfilePicture(connection, path));
  const removePictures = options.removePicture ?? [];
  if (
    addPictures.length + removePictures.length === 0 &&
    Object.values(fields).every((value) => value === undefined)
  )
    throw new Failure('no_edit_given', { help: `bbx ${noun} edit --help` });
  if (removePictures.length > 0)
    await confirm(invocation, t('directory.confirm_removal', { names: removePictures.join(', ') }));
  return { fields, addPictures, removePictures, keep: options.noKeep ? 'nothing' : undefined };
}

export function warnOfUnstored({ output }: Invocation, notStored: string[]): void {
  if (notStored.length > 0) output.warn({ kind: 'edit_ignored', fields: notStored.join(', ') });
}
