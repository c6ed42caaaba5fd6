import type { Found } from '../../domain/match.js';
import type { Words } from '../i18n.js';

/** `author: Dona Maria`. The title is on view already, so it is only named. */
export function foundText(found: Found | undefined, { t }: Words): string {
  if (!found) return '';
  const { field, excerpt } = found;
  const label = t(field === 'text' || field === 'caption' ? `search.field.${field}` : `field.${field}`);
  return field === 'title' ? label.toLowerCase() : `${label.toLowerCase()}: ${excerpt}`;
}
