import type { ByteSource } from '../../domain/bytes.js';
import type { JsonObject } from '../../domain/json.js';
import type { ContentItem, Fields, Place, Saber, SaberId, SaberKind } from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  DEFAULT_TAG_COUNT,
  orderOf,
  type Page,
  type SearchQuery,
  type TagCount,
} from '../../domain/search.js';
import { wordsOf } from '../../domain/text.js';
import type { Api, SaberNews } from '../api.js';
import { decodeSaber, decodeTagCount, listOf, pageOf } from '../decode.js';

const CALLS = {
  midia: {
    find: 'findMidias',
    tags: 'midiaTags',
    get: 'getMidia',
    create: 'createMidia',
    update: 'updateMidia',
    delete: 'deleteMidia',
    attach: 'addMidiaFile',
    detach: 'removeMidiaFile',
  },
  artigo: {
    find: 'findArtigos',
    tags: 'artigoTags',
    get: 'getArtigo',
    create: 'createArtigo',
    update: 'updateArtigo',
    delete: 'deleteArtigo',
    attach: 'addArtigoFile',
    detach: 'removeArtigoFile',
  },
} as const;

/** The mucua fetches a remote file before it answers. */
const REMOTE_FETCH_SECONDS = 1800;

export function placePath(place: Place): { g: string; m: string } {
  return { g: place.galaxia_smid, m: place.mucua_smid };
}

export function itemPath(id: SaberId): { g: string; m: string; id: string } {
  return { ...placePath(id), id: id.smid };
}

/** Midias and artigos, which share their calls. */
export class SaberCalls {
  constructor(private readonly api: Api) {}

  /** One page, as the mucua sent it. It ignores filters that it does not know: check with `fitsFilters`. */
  find(search: SearchQuery): Promise<Page<Saber>> {
    const perPage = search.perPage ?? DEFAULT_PER_PAGE;
    const query = {
      keywords: wordsOf(search.keywords?.normalize('NFC')).join(' '),
      types: search.type,
      tipos: search.type,
      hashtags: search.tags?.join(', ').normalize('NFC'),
      creator: search.creator,
      galaxia_smid: search.galaxia_smid,
      mucua_smid: search.mucua_smid,
      ordem_campo: search.sort ?? 'created',
      ordem_decrescente: orderOf(search) === 'desc',
      pag_atual: search.page ?? 1,
      pag_tamanho: perPage,
    };
    const decode = pageOf((json) => decodeSaber(search.kind, json), perPage);
    return this.api.call(CALLS[search.kind].find, { query }, decode);
  }

  topTags(
    kind: SaberKind,
    place: Partial<Place> = {},
    size: number = DEFAULT_TAG_COUNT,
  ): Promise<TagCount[]> {
    const query = { galaxia_smid: place.galaxia_smid, mucua_smid: place.mucua_smid, size };
    return this.api.call(CALLS[kind].tags, { query }, listOf(decodeTagCount));
  }

  async get(id: SaberId): Promise<Saber> {
    const item = await this.api.call(CALLS[id.kind].get, { path: itemPath(id) }, (json) =>
      decodeSaber(id.kind, json, id),
    );
    return this.#told('read', item);
  }

  /** Creates the record alone, public and as a draft unless told otherwise. Files follow with `attach`. */
  async create(kind: SaberKind, place: Place, fields: Fields & { title: string }): Promise<Saber> {
    const defaults = { description: '', is_public: true, status: 'draft', type: 'arquivo' };
    const json = wireFields(kind, { ...defaults, ...stated(fields) });
    const item = await this.api.call(CALLS[kind].create, { path: placePath(place), json }, (reply) =>
      decodeSaber(kind, reply, place),
    );
    return this.#told('written', item);
  }

  /**
   * Sends all of `current` with `changes` on top, since the mucua erases what a PUT omits: read `current`
   * just before. `content` reorders or captions the same files. Gives the record as it now stands.
   */
  async update(current: Saber, changes: Fields, content?: ContentItem[]): Promise<Saber> {
    const { kind, title, description, type, tags, contributor, is_public } = current;
    const kept = { ...stated(current.raw), title, description, tags, contributor, is_public };
    const files = content?.map(({ raw, caption }) => ({
      ...raw,
      ...(caption || raw.caption ? { caption } : {}),
    }));
    const json = wireFields(kind, { type, ...kept, ...stated(changes), ...(files && { content: files }) });
    const decode = (reply: unknown): Saber | null => decodeSaber(kind, reply, current) ?? null;
    this.#tell('writing', current);
    const item = await this.api.call(CALLS[kind].update, { path: itemPath(current), json }, decode);
    return item ? this.#told('written', item) : this.get(current);
  }

  /** Removes the item on every mucua. */
  async delete(id: SaberId): Promise<void> {
    this.#tell('writing', id);
    await this.api.act(CALLS[id.kind].delete, { path: itemPath(id) });
    this.#tell('deleted', id);
  }

  /** On an artigo, a file with the name of an existing one replaces it. */
  attach(id: SaberId, file: ByteSource): Promise<void> {
    this.#tell('writing', id);
    return this.api.act(CALLS[id.kind].attach, { path: itemPath(id), file });
  }

  /** Has the mucua fetch a file into a midia. */
  attachUrl(id: SaberId, url: string): Promise<void> {
    this.#tell('writing', id);
    return this.api.act('addMidiaFile', {
      path: itemPath(id),
      query: { url },
      replySeconds: REMOTE_FETCH_SECONDS,
    });
  }

  detach(id: SaberId, hash_sum: string): Promise<void> {
    this.#tell('writing', id);
    return this.api.act(CALLS[id.kind].detach, { path: { ...itemPath(id), hash_sum } });
  }

  #tell(event: SaberNews['event'], id: SaberId, item?: Saber): void {
    this.api.link.onSaber?.({ event, id, item });
  }

  #told(event: SaberNews['event'], item: Saber): Saber {
    this.#tell(event, item, item);
    return item;
  }
}

function stated(fields: object): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  );
}

/** An artigo has no type, and its tags travel as one string. */
function wireFields(kind: SaberKind, fields: JsonObject): JsonObject {
  if (kind === 'midia') return fields;
  const { type, tags, ...rest } = fields;
  return { ...rest, ...(Array.isArray(tags) && { tags: tags.join(', ') }) };
}
