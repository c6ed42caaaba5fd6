import type { ContentItem, Saber } from '../../domain/saber.js';
import { safeName } from '../../files/safe-name.js';
import { shortDigest } from '../../store/downloads.js';

/** One file of one item. */
export interface Wanted {
  item: Saber;
  file: ContentItem;
  /** The same from run to run, until the file's bytes change. */
  key: string;
}

export function wantedFiles(item: Saber): Wanted[] {
  const keyed = item.content.map((file): [string, Wanted] => {
    const key = shortDigest(JSON.stringify([item.smid, file.name, file.hash_sum || item.last_update]));
    return [key, { item, file, key }];
  });
  return [...new Map(keyed).values()];
}

/** The file's own name, which an artigo's text may refer to. Failing that, the title. */
export async function nameFor({ item, file }: Wanted, mimeType?: string): Promise<string> {
  if (file.name) return safeName(file.name, item.title || item.smid);
  const { default: mime } = await import('mime/lite');
  return safeName(`${item.title}.${mime.getExtension(mimeType ?? '') ?? 'bin'}`, item.smid);
}
