/** What only this computer knows of an item: where its files came from, and what an upload took out of them. */
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import type { ItemLabel } from '../../domain/import.js';
import type { FieldText } from '../../domain/match.js';
import { documentText } from '../../files/document-text.js';
import { accountHome, type MucuaFolders } from '../../store/folders.js';
import { filesOfImport } from '../../store/journal-state.js';
import { readJournals } from '../../store/journal.js';
import { TakenOutLog, type TakenOutRecord } from '../../store/taken-out.js';

export type ImportField = 'original_path' | 'taken_out';

export interface ImportedFile {
  smid: string;
  /** Absent where only the sidecars of a skipped file were kept. */
  item?: ItemLabel;
  hash_sum?: string;
  texts: FieldText<ImportField>[];
}

export async function* importedFiles(folders: MucuaFolders): AsyncGenerator<ImportedFile> {
  for (const journal of readJournals(folders)) {
    if (!('state' in journal)) continue;
    const { records } = new TakenOutLog(folders, journal.id);
    for (const { item, file, cwd = '/' } of filesOfImport(journal.state)) {
      const path = file.url ?? file.fetchedFrom ?? withoutLogin(resolve(cwd, file.path));
      yield {
        smid: item.smid,
        item,
        hash_sum: file.hash_sum,
        texts: await textsOf(path, records.get(file.path)),
      };
    }
    for (const record of records.values()) {
      const path = withoutLogin(resolve(journal.state.request?.cwd ?? '/', record.path));
      if (record.smid) yield { smid: record.smid, texts: await textsOf(path, record) };
    }
  }
}

async function textsOf(path: string, record: TakenOutRecord | undefined): Promise<ImportedFile['texts']> {
  return [
    ['taken_out', record ? await wordsIn(record) : ''],
    ['original_path', path.replaceAll('/', ' / ')],
  ];
}

/** Who uploaded an item is no mention, and their login is in the path of their home and of their sticks. */
function withoutLogin(path: string): string {
  const home = accountHome();
  return path.replace(`${home}/`, '').replace(`/media/${basename(home)}/`, '/');
}

async function wordsIn({ people = [], words = {}, texts = [], sidecars }: TakenOutRecord): Promise<string> {
  const all = [...new Set([...people, ...Object.values(words), ...texts])];
  for (const path of sidecars) {
    // One that described a whole folder may have been erased with another item.
    const bytes = await readFile(path).catch(() => undefined);
    if (bytes) all.push((await documentText(bytes, path)).text);
  }
  return all.join('; ');
}
