import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { Found } from '../../../domain/match.js';
import { requireLogin } from '../../../engine/connection.js';
import {
  deleteAll,
  hideAll,
  isGone,
  outOfReach,
  type OutOfReach,
  planWithdrawal,
  type Why,
  type Withdrawal,
} from '../../../features/items/withdraw.js';
import { MAX_DOCUMENT_BYTES } from '../../../features/items/withdraw-documents.js';
import type { MentionField } from '../../../features/items/withdraw-mentions.js';
import { explain } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { foundText } from '../../../present/search/found.js';
import { tableLines } from '../../../present/table.js';
import type { Invocation } from '../../invocation.js';
import { confirm } from '../../prompt.js';
import { refsFrom } from '../../selection.js';
import type { WITHDRAW_OPTIONS } from './definitions.js';
import { confirmRemoval } from './delete.js';
import { noteWayBack } from './many.js';

type Withdrawing = Invocation<typeof WITHDRAW_OPTIONS>;

/** They matter only once something was found. */
const ABOUT_COPIES: OutOfReach['kind'][] = ['mucuas', 'git', 'backups', 'sticks'];

interface Row {
  ref: string;
  title: string | null;
  why: Why;
  result: string;
  failure?: Failure;
}

export async function withdraw(invocation: Withdrawing): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  if (options.noKeep && !options.delete) throw new Failure('flag_missing', { flag: '--delete' });
  const areRefs = invocation.args.includes('-');
  const args = areRefs ? await refsFrom(invocation) : invocation.args;
  const connection = await invocation.connection();
  await requireLogin(connection);
  const plan = await planWithdrawal(connection, { args, areRefs, deletes: options.delete });
  const count = plan.items.length;
  const hasWork = count > 0 || (options.noKeep && plan.missing.some(isGone));
  const beyond = outOfReach(connection, plan).filter(({ kind }) => hasWork || !ABOUT_COPIES.includes(kind));
  if (count > 0) await output.print({ terminal: () => planLines(invocation, plan) });

  let history: string | undefined;
  try {
    if (hasWork && !options.dryRun) {
      if (options.delete) await confirmRemoval(invocation, t('many.confirm_delete', { count }));
      else await confirm(invocation, t('withdraw.confirm', { count }));
      history = await (options.delete
        ? deleteAll(connection, plan, Boolean(options.noKeep))
        : hideAll(connection, plan));
    }
  } finally {
    // Also after a cut, so that a script knows what is still public.
    await output.print({
      pipe: () =>
        rowsOf(invocation, plan).map(({ ref, result, title, why }) => [ref, result, title, whyWord(why)]),
    });
  }

  const rows = rowsOf(invocation, plan);
  await output.print({
    json: () => ({
      results: rows.map(({ ref, title, why, result, failure }) => {
        return {
          ref,
          title,
          why: whyWord(why),
          result,
          reason: failure ? explain(failure, words).message : null,
        };
      }),
      out_of_reach: beyond.map((each) => ({ ...each, message: reachText(each, words) })),
      history: history ?? null,
    }),
  });
  for (const { ref, failure } of rows) if (failure) output.failResult(failure, ref);
  const countOf = (wanted: string): number => rows.filter(({ result }) => result === wanted).length;
  const summary = [
    countOf('hidden') > 0 && t('withdraw.hidden', { count: countOf('hidden') }),
    countOf('unchanged') > 0 && t('withdraw.unchanged', { count: countOf('unchanged') }),
    countOf('deleted') > 0 && t('many.deleted', { count: countOf('deleted') }),
    countOf('absent') > 0 && t('withdraw.absent', { count: countOf('absent') }),
    countOf('failed') > 0 && t('many.failed', { count: countOf('failed') }),
  ].filter(Boolean);
  output.note(
    rows.length === 0 ? t('withdraw.nothing') : options.dryRun ? t('upload.dry_run') : summary.join(' '),
  );
  noteWayBack(invocation, history);
  if (hasWork && !options.dryRun && !options.delete) output.note(t('withdraw.how_to_erase'));
  if (hasWork && !options.dryRun && options.noKeep) output.note(t('withdraw.erased'));
  if (beyond.length > 0)
    output.note(
      ['', t('withdraw.out_of_reach'), ...beyond.map((each) => `- ${reachText(each, words)}`)].join('\n'),
    );
  return countOf('failed') > 0 || plan.unread.length > 0 ? EXIT.partial : EXIT.done;
}

/** For a deletion, an item that is not there is no failure. It is not called deleted, since its ref may be mistyped. */
function rowsOf({ options }: Withdrawing, { items, missing }: Withdrawal): Row[] {
  return [
    ...items.map(({ item: { ref, title }, ...rest }) => ({ ref, title, ...rest })),
    ...missing.map((each): Row => {
      const row = { ref: each.ref, title: null, why: { is: 'named' as const } };
      return options.delete && isGone(each)
        ? { ...row, result: 'absent' }
        : { ...row, result: 'failed', failure: each.failure };
    }),
  ];
}

/** Every row is shown, however many: whoever says yes answers for each. */
function planLines({ output, words, t }: Withdrawing, { items }: Withdrawal): string[] {
  const whyText = (why: Why): string =>
    why.is === 'mentions'
      ? mentionText(why.found, words)
      : why.is === 'named'
        ? t('withdraw.why.named')
        : t('withdraw.why.same_bytes', { title: titleOf(why.as, words) });
  return tableLines(
    [
      { header: t('field.smid'), value: ({ item }) => item.smid, dim: true },
      { header: t('field.type'), value: ({ item }) => t(`type.${item.type}`) },
      {
        header: t('field.title'),
        value: ({ item }) => `${item.is_public ? '' : `(${t('search.private')}) `}${titleOf(item, words)}`,
        flexible: true,
      },
      { header: t('withdraw.why'), value: ({ why }) => whyText(why), flexible: true },
    ],
    items,
    output.width,
    output.style,
  );
}

function mentionText({ field, excerpt }: Found<MentionField>, words: Words): string {
  return field === 'file_text' || field === 'original_path' || field === 'taken_out'
    ? words.t(`withdraw.why.${field}`, { excerpt })
    : foundText({ field, excerpt }, words);
}

/** For scripts: `named`, `same_bytes`, or the field that holds the words. */
function whyWord(why: Why): string {
  return why.is === 'mentions' ? why.found.field : why.is;
}

function reachText({ kind, names, files }: OutOfReach, { t }: Words): string {
  const text = t(`withdraw.beyond.${kind}`, { limit: MAX_DOCUMENT_BYTES });
  if (files) {
    const lines = files.map((file, at) => `    ${safeLine(`${names[at]} ${file}`)}`);
    return [`${t('withdraw.unread', { count: files.length })} ${text}`, ...lines].join('\n');
  }
  return names.length > 0 ? `${text} ${t('withdraw.known', { names: names.join(', ') })}` : text;
}
