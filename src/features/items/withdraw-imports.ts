/** What only this computer knows of an item: where its files came from, and what an upload took out of them. */
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { identityKeys, type ItemLabel } from '../../domain/import.js';
import type { FieldText } from '../../domain/match.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { documentText } from '../../files/document-text.js';
import { PicasaFile } from '../../files/picasa.js';
import { isPicasa } from '../../files/sidecars.js';
import { cluesOf } from '../../store/clues.js';
import { type MucuaFolders, withoutLogin } from '../../store/folders.js';
import { filesOfImport } from '../../store/journal-state.js';
import { readJournals } from '../../store/journal.js';
import { TakenOutLog, type TakenOutRecord } from '../../store/taken-out.js';

export type ImportField = 'original_path' | 'taken_out' | 'sheet_row';

export interface ImportedFile {
  smid: string;
  /** Absent where only the sidecars of a skipped file were kept. */
  item?: ItemLabel;
  /** Absolute. */
  path?: string;
  /** The mucua's checksum, and the digests of the user's own file, which may have gone up as a cleaned copy. */
  sums: string[];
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
        path: resolve(cwd, file.path),
        sums: [bytesKeyOf(file.hash_sum ?? ''), ...identityKeys(file.original ?? {})].filter(Boolean),
        texts: await textsOf(path, records.get(file.path)),
      };
    }
    for (const record of records.values()) {
      const path = withoutLogin(resolve(journal.state.request?.cwd ?? '/', record.path));
      if (record.smid) yield { smid: record.smid, sums: [], texts: await textsOf(path, record) };
    }
  }
  for (const { smid, path, row = '' } of cluesOf(folders))
    yield { smid, path, sums: [], texts: [...(await textsOf(withoutLogin(path ?? ''))), ['sheet_row', row]] };
}

async function textsOf(path: string, record?: TakenOutRecord): Promise<ImportedFile['texts']> {
  return [
    ['taken_out', record ? await wordsIn(record) : ''],
    ['original_path', path.replaceAll('/', ' / ')],
  ];
}

async function wordsIn({
  path,
  people = [],
  words = {},
  texts = [],
  sidecars,
}: TakenOutRecord): Promise<string> {
  const all = [...new Set([...people, ...Object.values(words), ...texts])];
  for (const sidecar of sidecars) {
    // An earlier release erased a shared one with any of its files.
    const bytes = await readFile(sidecar).catch(() => undefined);
    if (bytes && isPicasa(sidecar)) all.push(new PicasaFile(bytes).textAbout(basename(path)));
    else if (bytes) all.push((await documentText(bytes, sidecar)).text);
  }
  return all.join('; ');
}
