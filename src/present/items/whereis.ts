import type { Copy, FileCopies } from '../../domain/copies.js';
import type { Words } from '../i18n.js';

/** One answer to "where is this file?". */
export interface Holder {
  copy?: Copy;
  standing: 'here' | 'remote' | 'untrusted' | 'git' | 'unknown' | 'none';
  /** The holder's name, or why there is none to name. */
  text: string;
}

/** Never empty: a file that nobody holds is what an admin most needs to see. */
export function holdersOf({ copies, untrusted, kept }: FileCopies, { t }: Words): Holder[] {
  const nameOf = (copy: Copy): string => copy.description || copy.uuid;
  const holders = [
    ...copies.map((copy): Holder => ({ copy, standing: copy.here ? 'here' : 'remote', text: nameOf(copy) })),
    ...untrusted.map((copy): Holder => ({
      copy,
      standing: 'untrusted',
      text: `${nameOf(copy)} (${t('copies.untrusted')})`,
    })),
  ];
  if (holders.length > 0) return holders;
  if (kept === 'annex') return [{ standing: 'none', text: t('item.whereis.nowhere') }];
  return [{ standing: kept, text: t(kept === 'git' ? 'copies.in_git' : 'copies.unknown') }];
}
