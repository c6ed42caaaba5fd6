import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { KEPT_DAYS } from '../../../domain/history.js';
import type { ItemLabel } from '../../../domain/import.js';
import { fileLabel, refOf, type Saber, saberJson, type SaberKind } from '../../../domain/saber.js';
import { requireLogin } from '../../../engine/connection.js';
import type { KeepOptions } from '../../../engine/keep.js';
import {
  deleteMany,
  deleteOrFail,
  type Deletion,
  removeFile,
  selectToDelete,
} from '../../../features/items/delete.js';
import { fileIn, removedWith } from '../../../features/items/files.js';
import { checkSurvivors } from '../../../features/items/survivors.js';
import { truncate } from '../../../present/columns.js';
import { explain } from '../../../present/explain.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import type { Action } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import { hideOnNeighbours } from '../../neighbours.js';
import { agrees, canPrompt, confirm } from '../../prompt.js';
import { refsFrom } from '../../selection.js';
import type { DELETE_OPTIONS, KEEP_OPTIONS } from './definitions.js';
import { itemToChange } from './edit.js';
import { firstFew, isSingle, type Many, noteWayBack, resultJson, warnOfMissing } from './many.js';

type Deleting = Invocation<typeof DELETE_OPTIONS>;
type Keeping = Invocation<typeof KEEP_OPTIONS>;

/** Where files cannot be kept, a person is asked. With `--yes`, or nobody to ask, the item fails and stays. */
export function keepOptions(invocation: Keeping): KeepOptions {
  const { options, output, words, t } = invocation;
  const keep = options.noKeep ? 'nothing' : options.keepFiles && 'files';
  if (!canPrompt(invocation) || options.yes) return { keep };
  return {
    keep,
    async ifNotKept(_, why) {
      output.say(explain(why, words).message);
      if (why.kind === 'too_big_to_keep' && (await agrees(invocation, t('item.keep_anyway'), '--keep-files')))
        return 'keep';
      return (await agrees(invocation, t('item.delete_anyway'), '--no-keep')) ? 'delete' : 'skip';
    },
  };
}

export function remove(kind: SaberKind): Action<typeof DELETE_OPTIONS> {
  return (invocation) => (isSingle(invocation) ? removeOne : removeMany)(invocation, kind);
}

export function detach(kind: SaberKind): Action<typeof KEEP_OPTIONS> {
  return async (invocation): Promise<void> => {
    const { output, words, args, t } = invocation;
    const { connection, item } = await itemToChange(invocation, kind);
    const file = fileIn(item, args[1] ?? '');
    const facts = { name: removedWith(item, file).map(fileLabel).join(', '), title: titleOf(item, words) };
    await confirmRemoval(invocation, t('item.confirm_detach', facts));
    const now = await removeFile(connection, item, file, keepOptions(invocation));
    await output.done(t('item.detached', facts), saberJson(now));
  };
}

/** `already` are those that this command deleted before it was stopped. */
async function itemsToDelete(
  invocation: Deleting,
  kind: SaberKind,
): Promise<Many & { already: ItemLabel[] }> {
  const refs = await refsFrom(invocation);
  const connection = await invocation.connection();
  if (refs.length > 0) await requireLogin(connection);
  const { items, missing, already } = await selectToDelete(connection, refs, kind);
  warnOfMissing(invocation, missing);
  if (already.length > 0 && !invocation.options.dryRun) await checkSurvivors(connection);
  return { connection, items, missing, already };
}

async function removeOne(invocation: Deleting, kind: SaberKind): Promise<ExitCode> {
  const { output, words, t } = invocation;
  const { connection, items, already } = await itemsToDelete(invocation, kind);
  for (const item of items) {
    const facts = { title: titleOf(item, words), count: item.content.length };
    await confirmRemoval(invocation, t('item.confirm_delete', facts));
    await deleteOrFail(connection, item, keepOptions(invocation));
  }
  for (const item of [...items, ...already]) {
    const message = t('item.deleted', { title: titleOf(item, words) });
    await output.done(message, { ref: refOf(item), smid: item.smid, deleted: true });
  }
  await hideOnNeighbours(
    invocation,
    items.filter(({ is_public }) => is_public),
  );
  return EXIT.done;
}

async function removeMany(invocation: Deleting, kind: SaberKind): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const { connection, items, missing, already } = await itemsToDelete(invocation, kind);
  const line = (item: Saber): string[] => [
    truncate(
      safeLine(`${item.smid}  ${titleOf(item, words)} (${t('many.files', { count: item.content.length })})`),
      output.width,
    ),
  ];
  await output.print({
    pipe: () =>
      options.yes && !options.dryRun ? [] : items.map(({ ref, title }) => [ref, 'planned', title, '']),
    terminal: () => firstFew(invocation, items, line),
  });

  const ended = new Map<Saber, Deletion>();
  const resultOf = (item: Saber): Deletion['result'] | 'planned' => ended.get(item)?.result ?? 'planned';
  const countOf = (wanted: string): number =>
    items.filter((item) => resultOf(item) === wanted).length +
    ({ failed: missing.length, deleted: already.length }[wanted] ?? 0);
  const summary = (): string =>
    (['deleted', 'planned', 'skipped', 'failed'] as const)
      .filter((result) => countOf(result) > 0)
      .map((result) => t(`many.${result === 'planned' ? 'to_delete' : result}`, { count: countOf(result) }))
      .join(' ') || t('many.nothing');
  async function onResult(deletion: Deletion): Promise<void> {
    const { item, result, failure } = deletion;
    ended.set(item, deletion);
    const reason = failure && Object.values(explain(failure, words)).join(' ');
    if (reason && !output.rowsAreRead)
      output.warnOfItem({
        kind: 'item_failed',
        cause: failure.kind,
        ref: `${titleOf(item, words)} (${item.smid})`,
        reason,
      });
    await output.print({ pipe: () => [[item.ref, result, item.title, reason]] });
  }

  await output.print({ pipe: () => already.map((item) => [refOf(item), 'deleted', item.title, '']) });
  let id: string | undefined;
  if (items.length > 0 && !options.dryRun) {
    await confirmRemoval(invocation, t('many.confirm_delete', { count: items.length }));
    const deleting = deleteMany(connection, items, { ...keepOptions(invocation), onResult });
    ({ actionId: id } = await deleting.catch((error: unknown) => {
      output.note(summary());
      throw error;
    }));
  }

  const results = (): object[] => [
    ...items.map((item) => ({
      ...resultJson(item, resultOf(item), ended.get(item)?.failure, words),
      kept: ended.get(item)?.kept ?? null,
    })),
    ...already.map((item) => ({
      ...resultJson({ ...item, ref: refOf(item) }, 'deleted', undefined, words),
      kept: null,
    })),
    ...missing.map((each) => ({ ...resultJson(each, 'failed', each.failure, words), kept: null })),
  ];
  await output.print({ json: () => ({ results: results(), history: id ?? null }) });
  output.note(summary());
  await hideOnNeighbours(
    invocation,
    items.filter((item) => item.is_public && resultOf(item) === 'deleted'),
  );
  if (countOf('deleted') > 0 && !options.noKeep) noteWayBack(invocation, id);
  return countOf('failed') > 0 ? EXIT.partial : EXIT.done;
}

export function confirmRemoval(invocation: Keeping, question: string): Promise<void> {
  const { options, t } = invocation;
  return confirm(
    invocation,
    `${question}\n${t(options.noKeep ? 'item.no_way_back' : 'item.way_back', { days: KEPT_DAYS })}`,
  );
}
