import { dirname } from 'node:path';
import { canContinue } from '../../features/upload/imports.js';
import { isNotHeld, type Verification, VERDICTS, type Verified } from '../../features/upload/verify.js';
import { MOST_IN_A_COMMAND } from '../explain.js';
import type { Words } from '../i18n.js';
import { shellWord } from '../safe.js';
import { leavesOut } from './command.js';

const NAMED = 3;

/** `12 × proven, 1 × missing` */
export function verdictsText(files: Verified[], { t, format }: Words): string {
  return VERDICTS.flatMap((verdict) => {
    const count = files.filter((file) => file.verdict === verdict).length;
    return count > 0 ? [`${format.number(count)} × ${t(`imports.verdict.${verdict}`)}`] : [];
  }).join(', ');
}

/** May the originals be erased? */
export function answerText(verification: Verification, { t, bbx }: Words): string {
  const { id, request, state, files, sidecars, ofPrograms, erased, toSend, compared, unseen, mayErase } =
    verification;
  const named = (paths: string[]): string =>
    [
      ...paths.slice(0, NAMED),
      ...(paths.length > NAMED ? [t('upload.and_more', { count: paths.length - NAMED })] : []),
    ].join(', ');
  if (mayErase === 'unseen')
    return t(unseen.length > 0 ? 'imports.erase.unseen' : 'imports.erase.no_originals', {
      path: named(unseen),
    });
  if (mayErase === 'unread') return t('imports.erase.unread');
  if (mayErase === 'no') {
    const lacking = files.filter(isNotHeld);
    const count = lacking.length;
    const isOnlyUnsent = compared.length > 0 && lacking.every(({ verdict }) => verdict === 'unsent');
    const why =
      count === 0 ? (canContinue(state) ? 'unfinished' : 'nothing') : isOnlyUnsent ? 'unsent' : 'no';
    // What was left out may have been kept from visitors on purpose, and its folder has public files too.
    const wasLeftOut = request !== undefined && leavesOut(request);
    const paths = wasLeftOut && count <= MOST_IN_A_COMMAND ? lacking.map(({ path }) => path) : toSend;
    const flags = wasLeftOut || request?.fields.is_public === false ? ['--private'] : [];
    const command = [bbx, 'upload', ...paths.map(shellWord), ...flags].join(' ');
    return `${t('imports.erase.keep')} ${t(`imports.erase.${why}`, { count, id, command })}`;
  }
  const cleaned = files.filter(({ isCleaned }) => isCleaned).length;
  const hasFolders = !request?.usesFolderTags && new Set(files.map(({ path }) => dirname(path))).size > 1;
  return [
    t('imports.erase.yes', { path: named(compared) }),
    ...(cleaned > 0 ? [t('imports.erase.cleaned', { count: cleaned, id })] : []),
    ...(sidecars > 0 ? [t('imports.erase.sidecars', { count: sidecars })] : []),
    ...(hasFolders ? [t('imports.erase.folders')] : []),
    ...(erased > 0 ? [t('imports.erase.erased', { count: erased })] : []),
    ...(ofPrograms.length > 0 ? [t('imports.erase.programs', { names: named(ofPrograms) })] : []),
  ].join(' ');
}
