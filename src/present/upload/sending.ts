import type { Notice } from '../../features/upload/run.js';
import type { Words } from '../i18n.js';

const NAMED_AT_MOST = 20;

/** A line for each, up to a screenful of each kind. */
export function noticeWarnings(notices: Notice[], { t }: Words): string[] {
  return [...new Set(notices.map(({ is }) => is))].flatMap((kind) => {
    const alike = notices.filter(({ is }) => is === kind);
    const named = alike.slice(0, NAMED_AT_MOST).map((notice) => t(`upload.notice.${kind}`, { ...notice }));
    const count = alike.length - named.length;
    return count > 0 ? [...named, t('upload.notice.more', { count })] : named;
  });
}
