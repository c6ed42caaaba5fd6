import type { Finding } from '../../features/items/audit.js';
import type { Words } from '../i18n.js';
import { shellWord } from '../safe.js';
import { titleOf } from './saber.js';

export function findingText(finding: Finding, words: Words): string {
  const { t } = words;
  const [first = { title: '', kind: 'midia' }] = finding.items;
  const facts = { title: titleOf(first, words), count: finding.items.length };
  switch (finding.kind) {
    case 'duplicate': {
      const count = finding.items.length - finding.spare.length - 1;
      return [t('audit.duplicate', facts), ...(count > 0 ? [t('audit.duplicate_adds', { count })] : [])].join(
        ' ',
      );
    }
    case 'empty':
      return t(`audit.empty.${first.kind}`, facts);
    case 'missing_field':
      return t(`audit.missing_field.${first.kind}`, { ...facts, field: t(`field.${finding.field}`) });
    case 'similar_tags':
      return t('audit.similar_tags', {
        tags: finding.tags.map(({ tag, count }) => `“${tag}” (${count})`).join(', '),
      });
    default:
      return t(`audit.${finding.kind}`, { ...facts, files: finding.files.join(', ') });
  }
}

/** The items to hand to the mending command. Of duplicates, only those that add nothing to the one to keep. */
export function itemsToMend(finding: Finding): Finding['items'] {
  return finding.kind === 'duplicate' ? finding.spare : finding.items;
}

/** The command that mends it. `-` stands for `itemsToMend`. */
export function mendingCommand(finding: Finding, { bbx }: Words): string {
  const noun = finding.items[0]?.kind ?? 'midia';
  switch (finding.kind) {
    case 'duplicate':
    case 'empty':
      return `${bbx} ${noun} delete -`;
    case 'missing_field':
      return `${bbx} ${noun} edit - --${finding.field} …`;
    case 'similar_tags': {
      const [best = '', ...others] = finding.tags.map(({ tag }) => shellWord(tag));
      const dashes = finding.tags.some(({ tag }) => tag.startsWith('-'));
      return `${bbx} tags rename ${dashes ? `--to=${best} -- ${others.join(' ')}` : `${others.join(' ')} --to ${best}`}`;
    }
    case 'exposed':
    case 'location':
      return `${bbx} ${noun} edit - --private`;
    default:
      return `${bbx} pedidos add - --force`;
  }
}
