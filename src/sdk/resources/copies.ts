import type { Copy, FileCopies } from '../../domain/copies.js';
import { isObject, textOf } from '../../domain/json.js';
import type { SaberId } from '../../domain/saber.js';
import type { Api } from '../api.js';
import { listOf } from '../decode.js';
import { itemPath } from './saberes.js';

const CALLS = {
  midia: { whereis: 'midiaWhereis', copy: 'copyMidiaFile' },
  artigo: { whereis: 'artigoWhereis', copy: 'copyArtigoFile' },
} as const;

export class CopyCalls {
  constructor(private readonly api: Api) {}

  /** One entry for each file of the item. */
  whereis(id: SaberId): Promise<FileCopies[]> {
    return this.api.call(CALLS[id.kind].whereis, { path: itemPath(id) }, (json) =>
      listOf(decodeFileCopies, 'whereis')(isObject(json) && 'file' in json ? [json] : json),
    );
  }
}

function decodeFileCopies(json: unknown): FileCopies | undefined {
  if (!isObject(json)) return undefined;
  const copies = listOf(decodeCopy)(json.whereis);
  return copies && { file: textOf(json.file)?.split('/').at(-1) ?? null, copies };
}

function decodeCopy(json: unknown): Copy | undefined {
  if (!isObject(json)) return undefined;
  return {
    description: textOf(json.description) ?? '',
    uuid: textOf(json.uuid) ?? '',
    here: json.here === true,
  };
}
