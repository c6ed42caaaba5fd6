import type { StoredFile } from './saber.js';

/** A repository that holds a file's bytes, as git-annex names it. */
export interface Copy {
  description: string;
  uuid: string;
  /** On the mucua that answered. */
  here: boolean;
}

/** Where one file of an item is kept. */
export interface FileCopies {
  file: string | null;
  /** The trusted ones. */
  copies: Copy[];
  /** Those that git-annex was told not to count on. */
  untrusted: Copy[];
  /** `git`: a text, which is wherever its record is. `unknown`: the mucua said nothing of it. Neither lists copies. */
  kept: 'annex' | 'git' | 'unknown';
  hash_sum?: string;
}

/** git-annex tells a text by its content, so it may have any name but these. */
const NEVER_TEXT =
  /\.(jpe?g|png|gif|webp|avif|hei[cf]|tiff?|bmp|dng|cr[23]|nef|arw|psd|xcf|mp[34g]|m4[av]|mpeg|mov|avi|mkv|webm|wm[av]|3gp|mts|og[agv]|opus|flac|wav|aiff?|aac|amr|pdf|docx?|xlsx?|pptx?|od[tspg]|epub|zip|kmz|[gx]z|bz2|7z|rar|tar|iso|bin)$/i;

/** One entry for each of an item's files, since `whereis` leaves out texts and includes the mucua's thumbnail. */
export function forEveryFile(content: StoredFile[], listed: FileCopies[]): FileCopies[] {
  const left = [...listed];
  const named = content.map(({ name }) => {
    const index = left.findIndex(({ file }) => file?.normalize() === name?.split('/').at(-1)?.normalize());
    return index < 0 ? undefined : left.splice(index, 1)[0];
  });
  const strangers = left.filter(({ file }) => !file?.endsWith('_thumb.jpg'));
  // The mucua may keep its files under other names. Equal numbers then pair in order.
  const isPaired = strangers.length === named.filter((entry) => !entry).length;
  const files = content.map(({ name, hash_sum }, index): FileCopies => {
    const entry = named[index] ?? (isPaired ? strangers.shift() : undefined);
    const kept = name && !NEVER_TEXT.test(name) ? 'git' : 'unknown';
    return { ...(entry ?? { file: name, copies: [], untrusted: [], kept }), hash_sum };
  });
  return [...files, ...strangers];
}

/** A request that a file's bytes be brought to this mucua. */
export interface Pedido {
  smid: string;
  saber_smid: string | null;
  hash_sum: string | null;
  status: string | null;
  created: string | null;
}

/** Only `pending` is known for sure, so a pedido waits unless its status plainly says that it is over. */
export function isPending({ status }: Pedido): boolean {
  return !/^(done|complete|processed|processado|finished|finalizado|conclu|atendido|cancel)/i.test(
    status ?? '',
  );
}
