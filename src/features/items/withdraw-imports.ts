/** What only this computer knows of an item: where its files came from, and what an upload took out of them. */
import { readFile } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { identityKeys, type ItemLabel } from '../../domain/import.js';
import type { FieldText } from '../../domain/match.js';
import { bytesKeyOf } from '../../engine/gate/holders.js';
import { documentText } from '../../files/document-text.js';
import { namesOfPeople } from '../../files/metadata/facts.js';
import { readSidecar } from '../../files/metadata/sidecar.js';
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
  /** Those that its tags and sidecars named as pictured. */
  people: string[];
}

export async function* importedFiles(all: MucuaFolders[]): AsyncGenerator<ImportedFile> {
  for (const folders of all) yield* importedInto(folders);
}

async function* importedInto(folders: MucuaFolders): AsyncGenerator<ImportedFile> {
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
        ...(await wordsOf(path, records.get(file.path))),
      };
    }
    for (const record of records.values()) {
      const path = withoutLogin(resolve(journal.state.request?.cwd ?? '/', record.path));
      if (record.smid) yield { smid: record.smid, sums: [], ...(await wordsOf(path, record)) };
    }
  }
  for (const { smid, path, row = '' } of cluesOf(folders))
    yield {
      smid,
      path,
      sums: [],
      people: [],
      texts: [pathText(withoutLogin(path ?? '')), ['sheet_row', row]],
    };
}

function pathText(path: string): FieldText<ImportField> {
  return ['original_path', path.replaceAll('/', ' / ')];
}

async function wordsOf(
  path: string,
  record?: TakenOutRecord,
): Promise<Pick<ImportedFile, 'texts' | 'people'>> {
  const { words = {}, texts = [], sidecars = [] } = record ?? {};
  const [people, file] = [[...(record?.people ?? [])], basename(record?.path ?? '')];
  const all = [...new Set([...people, ...Object.values(words), ...texts])];
  for (const location of sidecars) {
    // One that several files shared may have been erased with another.
    const bytes = await readFile(location).catch(() => undefined);
    if (bytes && isPicasa(location)) {
      const picasa = new PicasaFile(bytes);
      all.push(picasa.textAbout(file));
      people.push(...picasa.peopleIn(file));
    } else if (bytes) {
      all.push((await documentText(bytes, location)).text);
      people.push(...namesOfPeople(await readSidecar({ name: basename(location), location }, file)));
    }
  }
  return { people, texts: [['taken_out', all.join('; ')], pathText(path)] };
}
