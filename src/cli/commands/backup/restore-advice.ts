/** The commands that finish what a restore leaves to people, ready to be pasted. */
import { isFailure } from '../../../domain/failure.js';
import { groupBy } from '../../../domain/lists.js';
import type { Saber } from '../../../domain/saber.js';
import type { LostAttachment, LostUpload } from '../../../features/backup/lost-uploads.js';
import type { RestoreResult } from '../../../features/backup/restore-task.js';
import type { Source } from '../../../features/backup/restore-choose.js';
import type { Earlier } from '../../../features/backup/restore-earlier.js';
import { EXAMPLES, MOST_IN_A_COMMAND, someOf, TO_DO } from '../../../present/explain.js';
import { shellWord } from '../../../present/safe.js';
import { uploadArguments } from '../../../present/upload/command.js';
import { wordsForProfile } from '../../other-profiles.js';
import type { Restoration } from './restore-report.js';

function command({ words }: Pick<Restoration, 'words'>, ...parts: string[]): string {
  return [words.bbx, ...parts.map(shellWord)].join(' ');
}

export function commandFor(invocation: Restoration, { request }: Source, { asOf, items }: Earlier): string {
  const { yes, keepVisibility } = invocation.options;
  const refs = items.length <= MOST_IN_A_COMMAND ? items.map(({ smid }) => smid) : request.refs ? ['-'] : [];
  const flags = [...(keepVisibility ? ['--keep-visibility'] : []), ...(yes ? ['--yes'] : [])];
  return command(invocation, 'backup', 'restore', request.folder, ...refs, '--as-of', asOf, ...flags);
}

export function adviseDeleting(invocation: Restoration, returned: Saber[]): void {
  for (const [noun, items] of groupBy(returned, ({ kind }) => kind))
    invocation.output.warn({
      kind: 'backup_returned',
      count: items.length,
      names: someOf(
        items.map(({ title }) => title),
        TO_DO,
      ),
      command: command(invocation, noun, 'delete', ...items.map(({ smid }) => smid)),
    });
}

/** The failures show only a few examples, each with its own command. */
export function adviseOtherBags(invocation: Restoration, results: RestoreResult[]): void {
  const fuller = results.flatMap(({ failure }) =>
    isFailure(failure, 'backup_fuller_elsewhere') ? failure.facts : [],
  );
  for (const [name, items] of groupBy(fuller, (each) => each.name)) {
    if (items.length <= EXAMPLES) continue;
    const words = wordsForProfile(invocation, name);
    const all = command({ words }, 'backup', 'restore', items[0]?.path ?? '', ...items.map(({ ref }) => ref));
    invocation.output.note(invocation.t('backup.restore_elsewhere', { name, command: all }));
  }
}

export function adviseUploading(invocation: Restoration, uploads: LostUpload[]): void {
  for (const { id, request, files } of uploads) {
    invocation.output.warn({
      kind: 'backup_lost_upload',
      id,
      count: files.length,
      names: someOf(
        files.map(({ file }) => file.path),
        TO_DO,
      ),
      command: command(invocation, 'upload', ...(request ? uploadArguments(request) : [])),
    });
  }
}

export function adviseAttaching({ output }: Restoration, lost: LostAttachment[]): void {
  const names = someOf(
    lost.map(({ item, name }) => `${name} (${item.title}, ${item.smid})`),
    TO_DO,
  );
  if (lost.length > 0) output.warn({ kind: 'backup_lost_attachment', count: lost.length, names });
}
