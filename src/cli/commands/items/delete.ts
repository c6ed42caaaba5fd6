import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { KEPT_DAYS } from '../../../domain/history.js';
import { fileLabel, type Saber, saberJson, type SaberKind } from '../../../domain/saber.js';
import type { KeepOptions } from '../../../engine/keep.js';
import { deleteMany, deleteOrFail, type Deletion, removeFile } from '../../../features/items/delete.js';
import { fileIn, removedWith } from '../../../features/items/files.js';
import { truncate } from '../../../present/columns.js';
import { explain } from '../../../present/explain.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import type { Action } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import { agrees, canPrompt, confirm } from '../../prompt.js';
import type { DELETE_OPTIONS, KEEP_OPTIONS } from './definitions.js';
import { itemToChange } from './edit.js';
import { firstFew, isSingle, manyToChange, noteWayBack, resultJson } from './many.js';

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

async function removeOne(invocation: Keeping, kind: SaberKind): Promise<ExitCode> {
  const { output, words, t } = invocation;
  const { connection, item } = await itemToChange(invocation, kind);
  const title = titleOf(item, words);
  await confirmRemoval(invocation, t('item.confirm_delete', { title, count: item.content.length }));
  await deleteOrFail(connection, item, keepOptions(invocation));
  await output.done(t('item.deleted', { title }), { ref: item.ref, smid: item.smid, deleted: true });
  return EXIT.done;
}

async function removeMany(invocation: Invocation<typeof DELETE_OPTIONS>, kind: SaberKind): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const { connection, items, missing } = await manyToChange(invocation, kind);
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
    items.filter((item) => resultOf(item) === wanted).length + (wanted === 'failed' ? missing.length : 0);
  const summary = (): string =>
    (['deleted', 'planned', 'skipped', 'failed'] as const)
      .filter((result) => countOf(result) > 0)
      .map((result) => t(`many.${result === 'planned' ? 'to_delete' : result}`, { count: countOf(result) }))
      .join(' ') || t('many.nothing');
  async function onResult(deletion: Deletion): Promise<void> {
    const { item, result, failure } = deletion;
    ended.set(item, deletion);
    const reason = failure && Object.values(explain(failure, words)).join(' ');
    if (reason) output.warn({ kind: 'item_failed', ref: item.ref, reason });
    await output.print({ pipe: () => [[item.ref, result, item.title, reason]] });
  }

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
    ...missing.map((each) => ({ ...resultJson(each, 'failed', each.failure, words), kept: null })),
  ];
  await output.print({ json: () => ({ results: results(), history: id ?? null }) });
  output.note(summary());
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
