import { type Copy, type FileCopies, forEveryFile, type Pedido } from '../../domain/copies.js';
import { isObject, numberOf, textOf } from '../../domain/json.js';
import type { Place, SaberId, StoredFile } from '../../domain/saber.js';
import type { Api } from '../api.js';
import { listOf, unwrapped } from '../decode.js';
import { itemPath, placePath } from './saberes.js';

const CALLS = {
  midia: { whereis: 'midiaWhereis', copy: 'copyMidiaFile' },
  artigo: { whereis: 'artigoWhereis', copy: 'copyArtigoFile' },
} as const;

export class CopyCalls {
  constructor(private readonly api: Api) {}

  /** One entry for each file of the item. Without its `content`, texts that are kept in git have none. */
  async whereis(id: SaberId & { content?: StoredFile[] }): Promise<FileCopies[]> {
    const listed = await this.api.call(CALLS[id.kind].whereis, { path: itemPath(id) }, (json) =>
      listOf(decodeFileCopies, 'whereis')(isObject(json) && 'file' in json ? [json] : json),
    );
    return id.content ? forEveryFile(id.content, listed) : listed;
  }

  /** Makes a pedido for one file of the item. */
  request(id: SaberId, hash_sum: string): Promise<void> {
    return this.api.act(CALLS[id.kind].copy, { path: { ...itemPath(id), hash_sum } });
  }

  /** All of them, even from a mucua that serves them in pages. */
  async pedidos(place: Place): Promise<Pedido[]> {
    const found = new Map<string, Pedido>();
    for (let page = 1; ; page++) {
      const input = { path: placePath(place), query: { pag_atual: page > 1 ? page : undefined } };
      const { pedidos, count } = await this.api.call('listPedidos', input, decodePedidos);
      const before = found.size;
      for (const pedido of pedidos) found.set(pedido.smid, pedido);
      if (found.size >= count || found.size === before) return [...found.values()];
    }
  }

  /** Has the mucua fetch the files that were asked for. */
  process(place: Place): Promise<void> {
    return this.api.act('processPedidos', { path: placePath(place) });
  }

  /** Takes the pedido as listed, since a mucua may know it by its smid or by its file. */
  withdraw(place: Place, { smid, saber_smid, hash_sum }: Pedido): Promise<void> {
    const file = { saber_smid: saber_smid ?? '', hash_sum: hash_sum ?? '' };
    return this.api.act('removePedido', { path: { ...placePath(place), id: smid, ...file } });
  }
}

function decodePedidos(json: unknown): { pedidos: Pedido[]; count: number } | undefined {
  const pedidos = listOf(decodePedido, 'pedidos')(unwrapped(json));
  return pedidos && { pedidos, count: (isObject(json) && numberOf(json.item_count)) || 0 };
}

function decodePedido(json: unknown): Pedido | undefined {
  if (!isObject(json)) return undefined;
  const smid = textOf(json.smid ?? json.id ?? json.hash_sum);
  if (!smid) return undefined;
  return {
    smid,
    saber_smid: textOf(json.saber_smid ?? json.midia_smid ?? json.artigo_smid) ?? null,
    hash_sum: textOf(json.hash_sum) ?? null,
    status: textOf(json.status) ?? null,
    created: textOf(json.created) ?? null,
  };
}

function decodeFileCopies(json: unknown): FileCopies | undefined {
  if (!isObject(json)) return undefined;
  const copies = listOf(decodeCopy)(json.whereis)?.filter(isRepository);
  const untrusted = listOf(decodeCopy)(json.untrusted)?.filter(isRepository) ?? [];
  return copies && { file: textOf(json.file)?.split('/').at(-1) ?? null, copies, untrusted, kept: 'annex' };
}

/** git-annex lists the address that a file came from as the holder `web`. Nobody keeps a copy there for us. */
function isRepository({ description, uuid }: Copy): boolean {
  return description !== 'web' && !/^0{8}-[0-]+[12]$/.test(uuid);
}

function decodeCopy(json: unknown): Copy | undefined {
  if (!isObject(json)) return undefined;
  return {
    description: textOf(json.description) ?? '',
    uuid: textOf(json.uuid) ?? '',
    here: json.here === true,
  };
}
