import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure } from '../../../domain/failure.js';
import type { Found } from '../../../domain/match.js';
import { requireLogin } from '../../../engine/connection.js';
import {
  deleteAll,
  hideAll,
  holdForUploads,
  isGone,
  outOfReach,
  type OutOfReach,
  planWithdrawal,
  type Why,
  type Withdrawal,
} from '../../../features/items/withdraw.js';
import { MAX_DOCUMENT_BYTES } from '../../../features/items/withdraw-documents.js';
import { type MentionField, OTHER_FIELDS } from '../../../features/items/withdraw-mentions.js';
import { truncate } from '../../../present/columns.js';
import { EXAMPLES, explain, someOf, TO_DO } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import { titleOf } from '../../../present/items/saber.js';
import { safeLine } from '../../../present/safe.js';
import { tableLines } from '../../../present/table.js';
import type { Invocation } from '../../invocation.js';
import { hideOnNeighbours } from '../../neighbours.js';
import { confirm } from '../../prompt.js';
import { refsFrom } from '../../selection.js';
import type { WITHDRAW_OPTIONS } from './definitions.js';
import { confirmRemoval } from './delete.js';
import { noteWayBack } from './many.js';

type Withdrawing = Invocation<typeof WITHDRAW_OPTIONS>;

/** They matter only once something was found. */
const ABOUT_COPIES: OutOfReach['kind'][] = ['mucuas', 'git', 'backups', 'sticks'];

/** Narrow, so that the reason beside it is not cut. */
const TITLE_WIDTH = 20;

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
  const hasOwnWork = count > 0 || (options.noKeep && plan.missing.some(isGone));
  const hasWork = Boolean(hasOwnWork) || plan.shared.length > 0;
  const beyond = outOfReach(connection, plan).filter(({ kind }) => hasWork || !ABOUT_COPIES.includes(kind));
  if (count > 0) await output.print({ terminal: () => planLines(invocation, plan) });

  let history: string | undefined;
  let id: string | undefined;
  try {
    if (hasWork && !options.dryRun) {
      if (options.delete && hasOwnWork) await confirmRemoval(invocation, t('many.confirm_delete', { count }));
      else await confirm(invocation, t('withdraw.confirm', { count: count + plan.shared.length }));
      if (options.delete) history = await deleteAll(connection, plan, Boolean(options.noKeep));
      else ({ id, history } = await hideAll(connection, plan));
    } else if (!options.dryRun) holdForUploads(plan);
  } finally {
    // Also after a cut, so that a script knows what is still public.
    await output.print({
      pipe: () =>
        rowsOf(invocation, plan).map(({ ref, result, title, why }) => [ref, result, title, whyWord(why)]),
    });
  }

  const ended = [...plan.items, ...plan.shared].filter(
    ({ result }) => result !== 'planned' && result !== 'failed',
  );
  await hideOnNeighbours(
    invocation,
    ended.map(({ item }) => item),
  );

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
      out_of_reach: beyond.map((each) => ({ ...each, message: reachText(each, words, true) })),
      history: history ?? null,
      withdrawal: id ?? null,
    }),
  });
  // What happened and what to do next come last, where a small screen still shows them.
  const reach = beyond.map((each) => `- ${reachText(each, words, Boolean(options.dryRun))}`);
  if (reach.length > 0) output.note([t('withdraw.out_of_reach'), ...reach, ''].join('\n'));
  for (const { ref, failure } of rows) if (failure) output.failResult(failure, ref);
  const countOf = (wanted: string): number => rows.filter(({ result }) => result === wanted).length;
  const summary = [
    countOf('hidden') > 0 && t('withdraw.hidden', { count: countOf('hidden') }),
    countOf('unchanged') > 0 && t('withdraw.unchanged', { count: countOf('unchanged') }),
    countOf('deleted') > 0 && t('many.deleted', { count: countOf('deleted') }),
    countOf('absent') > 0 && t('withdraw.absent', { count: countOf('absent') }),
    countOf('failed') > 0 && t('many.failed', { count: countOf('failed') }),
  ].filter(Boolean);
  if (plan.words && !options.dryRun) output.note(t('withdraw.holds'));
  output.note(
    rows.length === 0 ? t('withdraw.nothing') : options.dryRun ? t('upload.dry_run') : summary.join(' '),
  );
  noteWayBack(invocation, history);
  if (id) output.note(t('withdraw.how_to_erase', { id }));
  if (countOf('deleted') + countOf('absent') > 0 && !options.dryRun && options.noKeep)
    output.note(t('withdraw.erased'));
  const shared = plan.shared.map(({ item }) => `${item.smid} ${truncate(titleOf(item, words), TITLE_WIDTH)}`);
  if (shared.length > 0)
    output.warn({ kind: 'withdraw_shared', count: shared.length, names: someOf(shared, TO_DO) });
  return countOf('failed') + plan.unread.length + shared.length > 0 ? EXIT.partial : EXIT.done;
}

/** For a deletion, an item that is not there is no failure. It is not called deleted, since its ref may be mistyped. */
function rowsOf({ options }: Withdrawing, { items, shared, missing }: Withdrawal): Row[] {
  return [
    ...shared.map(({ item: { ref, title }, ...rest }) => ({
      ref,
      title,
      ...rest,
      result: rest.failure ? 'failed' : 'kept',
    })),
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
function planLines({ options, output, words, t }: Withdrawing, { items }: Withdrawal): string[] {
  const whyText = (why: Why): string =>
    why.is === 'mentions'
      ? mentionText(why.found, words)
      : why.is === 'named'
        ? t('withdraw.why.named')
        : t(`withdraw.why.${why.is}`, { title: why.title });
  return tableLines(
    [
      { header: t('field.smid'), value: ({ item }) => item.smid, dim: true },
      { header: t('field.type'), value: ({ item }) => t(`type.${item.type}`) },
      {
        header: t('field.title'),
        value: ({ item }) =>
          truncate(
            `${item.is_public || options.delete ? '' : `(${t('search.private')}) `}${titleOf(item, words)}`,
            Math.max(TITLE_WIDTH, output.width - 60),
          ),
      },
      { header: t('withdraw.why'), value: ({ why }) => whyText(why), flexible: true },
    ],
    items,
    output.width,
    output.style,
  );
}

/** The words come first, since a narrow column cuts the end. */
function mentionText({ field, excerpt }: Found<MentionField>, { t }: Words): string {
  const label = isOther(field)
    ? t(`withdraw.why.${field}`)
    : t(field === 'text' || field === 'caption' ? `search.field.${field}` : `field.${field}`).toLowerCase();
  return `${excerpt} (${label})`;
}

function isOther(field: MentionField): field is (typeof OTHER_FIELDS)[number] {
  return OTHER_FIELDS.some((other) => other === field);
}

/** For scripts: `named`, `same_bytes`, `lookalike`, or the field that holds the words. */
function whyWord(why: Why): string {
  return why.is === 'mentions' ? why.found.field : why.is;
}

function reachText({ kind, names, files }: OutOfReach, { t }: Words, showsAll: boolean): string {
  const text = t(`withdraw.beyond.${kind}`, { limit: MAX_DOCUMENT_BYTES });
  if (files) {
    const shown = showsAll ? files : files.slice(0, EXAMPLES);
    const lines = shown.map((file, at) => `    ${safeLine(`${names[at]} ${file}`)}`);
    const count = files.length - shown.length;
    if (count > 0) lines.push(`    ${t('many.more', { count })} ${t('many.see_all')}`);
    return [`${t('withdraw.unread', { count: files.length })} ${text}`, ...lines].join('\n');
  }
  return names.length > 0
    ? `${text} ${t('withdraw.known', { names: someOf(names, showsAll ? names.length : TO_DO) })}`
    : text;
}
