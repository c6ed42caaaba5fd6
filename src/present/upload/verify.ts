import { isNotHeld, type Verification, VERDICTS, type Verified } from '../../features/upload/verify.js';
import type { Words } from '../i18n.js';

/** `12 × proven, 1 × missing` */
export function verdictsText(files: Verified[], { t, format }: Words): string {
  return VERDICTS.flatMap((verdict) => {
    const count = files.filter((file) => file.verdict === verdict).length;
    return count > 0 ? [`${format.number(count)} × ${t(`imports.verdict.${verdict}`)}`] : [];
  }).join(', ');
}

/** May the originals be erased? */
export function answerText(verification: Verification, { t }: Words): string {
  const { id, state, files, sidecars, unseen, mayErase } = verification;
  if (mayErase === 'unread') return t('imports.erase.unread', { id });
  if (mayErase === 'no') {
    const count = files.filter(isNotHeld).length;
    const why = state === 'done' || state === 'undone' ? 'nothing' : 'unfinished';
    return `${t('imports.erase.keep')} ${t(`imports.erase.${count > 0 ? 'no' : why}`, { count })}`;
  }
  const cleaned = files.filter(({ isCleaned }) => isCleaned).length;
  return [
    unseen.length > 0 ? t('imports.erase.unseen', { path: unseen.join(', ') }) : t('imports.erase.yes'),
    ...(cleaned > 0 ? [t('imports.erase.cleaned', { count: cleaned, id })] : []),
    ...(sidecars > 0 ? [t('imports.erase.sidecars', { count: sidecars })] : []),
  ].join(' ');
}
