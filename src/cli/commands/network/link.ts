/** `mucuas link` and `mucuas compare`. */
import { EXIT, type ExitCode } from '../../../domain/exit.js';
import { Failure, isFailure } from '../../../domain/failure.js';
import {
  areAlike,
  compareMucuas,
  type Comparison,
  type LinkProblem,
  type Pair,
  profileThatFailed,
} from '../../../features/network/compare.js';
import { linkMucuas, type LinkStep, planLink, profileChangedBy } from '../../../features/network/link.js';
import { errorOf, type Warning, warningText } from '../../../present/explain.js';
import type { Words } from '../../../present/i18n.js';
import type { Invocation } from '../../invocation.js';
import { invocationFor, noteUnusedLogin, wordsForProfile } from '../../other-profiles.js';
import { canPrompt, confirm } from '../../prompt.js';
import type { LINK_OPTIONS } from './definitions.js';

/** Opens the two profiles that the arguments name. */
async function withPair(invocation: Invocation, work: (pair: Pair) => Promise<ExitCode>): Promise<ExitCode> {
  const { args, options, output, host, t } = invocation;
  const [first = '', second = ''] = args;
  const single = (['server', 'profile', 'demo', 'trust'] as const).find((flag) => options[flag]);
  if (single) throw new Failure('conflicting_options', { first: '<a> <b>', second: `--${single}` });
  const [a, b] = [invocationFor(invocation, first), invocationFor(invocation, second)];
  noteUnusedLogin(invocation);
  try {
    const pair = [await a.connection(), await b.connection()] as const;
    output.mucua = undefined;
    return await work(pair);
  } catch (error) {
    output.mucua = isFailure(error) ? profileThatFailed(error) : undefined;
    // Elsewhere the error names it by itself.
    if (output.mucua && host.stderr.isTTY) output.note(t('link.on', { profile: output.mucua }));
    throw error;
  } finally {
    await Promise.all([a.close(), b.close()]);
  }
}

export function compare(invocation: Invocation): Promise<ExitCode> {
  const { output, words } = invocation;
  return withPair(invocation, async (pair) => {
    const comparison = await compareMucuas(pair);
    if (output.format === 'json') await output.json(comparisonJson(comparison, words));
    else await showComparison(invocation, comparison);
    return areAlike(comparison) && comparison.problems.length === 0 ? EXIT.done : EXIT.failed;
  });
}

async function showComparison(
  { args: [a = '', b = ''], output, t }: Invocation,
  { onlyA, onlyB, different, problems, same }: Comparison,
): Promise<void> {
  const rows = [
    ...onlyA.map((each) => ({ ...each, is: 'only_a', text: t('compare.only', { profile: a }) })),
    ...onlyB.map((each) => ({ ...each, is: 'only_b', text: t('compare.only', { profile: b }) })),
    ...different.map((each) => ({
      ...each,
      is: 'different',
      text: t('compare.differs', { fields: each.fields.join(', ') }),
    })),
  ];
  await output.list({
    rows,
    columns: [
      { header: t('field.title'), value: ({ title }) => title, flexible: true },
      { header: t('compare.difference'), value: ({ text }) => text, flexible: true },
      { header: t('field.smid'), value: ({ ref }) => ref.split('/').at(-1) ?? '', dim: true },
    ],
    fields: ({ ref, is, title, fields }) => [ref, is, title, fields.join(',')],
    empty: t('compare.alike', { a, b, count: same }),
  });
  if (rows.length > 0)
    output.note(
      t('compare.counts', {
        a,
        b,
        same,
        onlyA: onlyA.length,
        onlyB: onlyB.length,
        different: different.length,
      }),
    );
  for (const problem of problems) output.warn(warningOf(problem));
}

function warningOf(problem: LinkProblem): Warning {
  return { ...problem, kind: `compare_${problem.kind}` };
}

function comparisonJson({ onlyA, onlyB, different, problems }: Comparison, words: Words): object {
  return {
    only_a: onlyA.map(({ ref }) => ref),
    only_b: onlyB.map(({ ref }) => ref),
    different: different.map(({ ref }) => ref),
    problems: problems.map((each) => ({
      kind: each.kind,
      profile: each.profile,
      message: warningText(warningOf(each), words),
    })),
  };
}

export function link(invocation: Invocation<typeof LINK_OPTIONS>): Promise<ExitCode> {
  const { options, output, words, t } = invocation;
  const { uri, backUri, all, dryRun } = options;
  if (!uri || !backUri) throw new Failure('needs_flag', { flag: uri ? '--back-uri' : '--uri' });
  return withPair(invocation, async (pair) => {
    const plan = await planLink(pair, { uri, backUri, all });
    const keys = plan.steps.filter(({ kind, result }) => kind === 'key' && result === 'planned');
    if (keys.length > 0 && !options.yes && !dryRun) {
      if (canPrompt(invocation)) output.aside(plan.steps.map((step) => stepLine(step, words)).join('\n'));
      await confirm(invocation, t('keys.confirm', { count: keys.length }));
    }
    const onStep = (step: LinkStep): Promise<void> => showStep(invocation, step);
    if (dryRun) for (const step of plan.steps) await onStep(step);
    const { steps, comparison } = dryRun
      ? { ...plan, comparison: undefined }
      : await linkMucuas(plan, onStep);

    const isLinked = comparison !== undefined && areAlike(comparison);
    await output.print({
      json: () => ({
        linked: isLinked,
        items: steps.map((step) => stepJson(step, words)),
        comparison: comparison ? comparisonJson(comparison, words) : null,
      }),
    });
    if (dryRun) return EXIT.done;
    if (!comparison) return tellMissing(invocation, steps);
    const [a, b] = invocation.args;
    const names = (galaxias: { name: string }[]): string => galaxias.map(({ name }) => name).join(', ');
    if (!isLinked) output.warn({ kind: 'link_differ', a, b });
    else await output.done(t('link.done', { a, b, galaxias: names(plan.galaxias), count: comparison.same }));
    if (plan.others.length > 0) output.note(t('link.others', { galaxias: names(plan.others) }));
    return isLinked ? EXIT.done : EXIT.failed;
  });
}

function stepLine(step: LinkStep, { t }: Words): string {
  const { from, to } = step;
  const facts = {
    from,
    to,
    ...('galaxia' in step && { galaxia: step.galaxia.name }),
    ...('rota' in step && { uri: step.rota.uri }),
  };
  const line = `${t(`link.result.${step.result}`)}: ${t(`link.step.${step.kind}`, facts)}`;
  // On a line of its own, a fingerprint is not broken at the terminal's edge.
  return step.kind === 'key' ? `${line}\n  ${step.key.fingerprint}` : line;
}

async function showStep(invocation: Invocation, step: LinkStep): Promise<void> {
  const { output, words } = invocation;
  const { from, to, kind, result, galaxia, fingerprint, uri } = stepJson(step, words);
  await output.result({
    pipe: () => [[from, to, kind, result, galaxia, fingerprint ?? uri]],
    terminal: () => [stepLine(step, words)],
  });
  if (!step.failure || output.format === 'json') return;
  output.mucua = profileChangedBy(step);
  output.fail(step.failure, wordsForProfile(invocation, output.mucua));
  output.mucua = undefined;
}

function tellMissing({ output, t }: Invocation, steps: LinkStep[]): ExitCode {
  const undone = steps.filter(({ result }) => result === 'failed' || result === 'missing');
  for (const [from, to] of new Map(undone.map((step) => [step.from, step.to]))) {
    const kinds = new Set(
      undone.filter((step) => step.from === from).map(({ kind }) => t(`link.part.${kind}`)),
    );
    output.warn({ kind: 'link_half_missing', from, to, parts: [...kinds].join(', ') });
  }
  const [failure] = undone.flatMap((step) => step.failure ?? []);
  return failure && !steps.some(({ result }) => result === 'done') ? failure.exitCode : EXIT.partial;
}

interface StepJson extends Pick<LinkStep, 'from' | 'to' | 'kind' | 'result'> {
  galaxia: string | null;
  fingerprint: string | null;
  uri: string | null;
  error: object | null;
}

function stepJson(step: LinkStep, words: Words): StepJson {
  const { from, to, kind, result, failure } = step;
  return {
    from,
    to,
    kind,
    result,
    galaxia: step.kind === 'key' ? null : step.galaxia.name,
    fingerprint: step.kind === 'key' ? step.key.fingerprint : null,
    uri: step.kind === 'rota' ? step.rota.uri : null,
    error: failure ? errorOf(failure, words) : null,
  };
}
