import type { CensusSummary, FileCount } from '../../domain/census.js';
import type { Words } from '../i18n.js';

const GROUPS = ['none', 'one', 'two', 'more', 'inGit', 'unknown'] as const;

/** How many files have each number of copies, and who holds the single ones. */
export function censusLines(summary: CensusSummary, { t, format }: Words): string[] {
  if (summary.files === 0) return [t('copies.no_files')];
  const width = format.number(summary.files).length + 2;
  const line = (count: number, text: string): string => `${format.number(count).padStart(width)}  ${text}`;
  const holders = summary.singleHolders.map(({ name, here, count }) =>
    line(count, t(here ? 'copies.single_here' : 'copies.single_on', { name })).replace(
      /^/,
      ' '.repeat(width),
    ),
  );
  return [
    t('copies.counted', { count: summary.files }),
    ...GROUPS.filter((group) => summary[group] > 0 || group === 'one').flatMap((group) => [
      line(summary[group], t(`copies.group.${group}`)),
      ...(group === 'one' ? holders : []),
    ]),
  ];
}

export function countText({ copies, kept }: FileCount, { t, format }: Words): string {
  return copies === null ? (kept === 'git' ? 'git' : t('copies.unknown')) : format.number(copies);
}

export function holdersText({ kept, holders, untrusted }: FileCount, { t }: Words): string {
  if (kept === 'git') return t('copies.in_git');
  return [...holders, ...untrusted.map((name) => `${name} (${t('copies.untrusted')})`)].join(', ');
}
