import type { ByteSource } from '../../domain/bytes.js';
import { Failure, isFailure, onFailure } from '../../domain/failure.js';
import type { JsonObject } from '../../domain/json.js';
import {
  type ContentItem,
  type Fields,
  type Place,
  refOf,
  type Saber,
  type SaberId,
  type SaberKind,
} from '../../domain/saber.js';
import {
  DEFAULT_PER_PAGE,
  DEFAULT_TAG_COUNT,
  orderOf,
  type Page,
  type SearchQuery,
  type TagCount,
} from '../../domain/search.js';
import { wordsOf } from '../../domain/text.js';
import { is500, probe, readRecord, type RecordRead } from '../absence.js';
import type { Api, CallInput, SaberNews } from '../api.js';
import { decodeSaber, decodeTagCount, listOf, pageOf, THUMBNAIL_NAME, thumbnailsOf } from '../decode.js';
import { ListedIds, type Peeked } from '../listed-ids.js';
import { LISTING_PAGE_SIZE } from '../listing.js';
import { OPERATIONS } from '../operations.js';
import { type ThumbnailSource, unmarked } from '../thumbnails.js';

const CALLS = {
  midia: {
    find: 'findMidias',
    tags: 'midiaTags',
    get: 'getMidia',
    create: 'createMidia',
    update: 'updateMidia',
    publish: 'publishMidia',
    unpublish: 'unpublishMidia',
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
    publish: 'publishArtigo',
    unpublish: 'unpublishArtigo',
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
  /** Without `files`, it never asks whether a file is a thumbnail. */
  constructor(
    private readonly api: Api,
    private readonly files?: ThumbnailSource,
  ) {}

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
    const decode = pageOf((json) => {
      const item = decodeSaber(search.kind, json);
      if (item?.is_public === false) this.api.link.listsPrivate = true;
      return item && this.api.link.thumbnails.leaveOutKnown(item);
    }, perPage);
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

  /** Fails as `not_found` for an absent item, also on a mucua that answers 500 or `null` for one. */
  async get(id: SaberId): Promise<Saber> {
    const listed = async (): Promise<Record<string, string> | undefined> => {
      const found = await this.#locate(id);
      return found && (found.galaxia_smid && found.mucua_smid ? itemPath(found) : {});
    };
    const item = await readRecord(this.api, readOf(id), refOf(id), listed);
    return this.#told('read', await this.withoutThumbnail(item));
  }

  /**
   * Leaves the mucua's own thumbnail out of the `content` of a listed item, as `get` does. It asks the mucua
   * only about a file that is named like one.
   */
  async withoutThumbnail(item: Saber): Promise<Saber> {
    return this.files
      ? this.api.link.thumbnails.leaveOut(item, this.files)
      : this.api.link.thumbnails.leaveOutKnown(item);
  }

  /** One request, for an item that may well be elsewhere. Only `get` can settle an `unsure`. */
  async peek(id: SaberId): Promise<Peeked> {
    const item = await probe(this.api, readOf(id)).catch(onFailure(['not_found'], undefined));
    if (item instanceof Failure) return 'unsure';
    return item ? this.#told('read', await this.withoutThumbnail(item)) : 'absent';
  }

  /** Such a mucua may refuse files for what is published: create a draft, fill it, and then publish. */
  async hasPublishCall(kind: SaberKind): Promise<boolean> {
    return (await this.api.link.adapter?.describes?.(CALLS[kind].publish, this.api)) ?? false;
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
   * just before. `content` reorders or captions the same files. A status that the PUT leaves alone goes through
   * the mucua's own call for it, if there is one. Gives the record as it now stands.
   */
  async update(current: Saber, changes: Fields, content?: ContentItem[]): Promise<Saber> {
    const { kind, title, description, type, tags, contributor, is_public } = current;
    const kept = { ...stated(unmarked(current.raw)), title, description, tags, contributor, is_public };
    const files = (content && [...content, ...thumbnailsOf(current)])?.map(({ raw, caption }) => ({
      ...raw,
      ...(caption || raw.caption ? { caption } : {}),
    }));
    const json = wireFields(kind, {
      type,
      ...kept,
      ...stated(changes),
      ...(files && unmarked({ content: files })),
    });
    const decode = (reply: unknown): Saber | null => decodeSaber(kind, reply, current) ?? null;
    this.#tell('writing', current);
    const item = await this.api.call(CALLS[kind].update, { path: itemPath(current), json }, decode);
    let stored = item ? this.#told('written', await this.withoutThumbnail(item)) : await this.get(current);
    // Under another cover nothing could prove it a thumbnail again, and it would outlive its file.
    if (stored.content[0]?.hash_sum !== current.content[0]?.hash_sum) {
      for (const { hash_sum } of thumbnailsOf(current).filter(({ name }) => name !== THUMBNAIL_NAME)) {
        if (current.content.some((file) => file.hash_sum === hash_sum)) continue;
        await this.detach(current, hash_sum);
        stored = await this.get(current);
      }
    }
    return changes.status && changes.status !== stored.status
      ? this.#setStatus(stored, changes.status)
      : stored;
  }

  async #setStatus(item: Saber, status: string): Promise<Saber> {
    if (status !== 'published' && status !== 'draft') return item;
    const name = CALLS[item.kind][status === 'draft' ? 'unpublish' : 'publish'];
    this.#tell('writing', item);
    try {
      await this.api.act(name, { path: itemPath(item) });
    } catch (error) {
      if (!isFailure(error, 'not_offered', 'not_found', 'no_api')) throw error;
    }
    return this.#told('written', await this.get(item));
  }

  /** Removes the item on every mucua. */
  async delete(id: SaberId): Promise<void> {
    this.#tell('writing', id);
    await this.api.act(CALLS[id.kind].delete, { path: itemPath(id) });
    this.api.link.listedIds?.forget(id);
    this.#tell('deleted', id);
  }

  /** On an artigo, a file with the name of an existing one replaces it. */
  attach(id: SaberId, file: ByteSource): Promise<void> {
    this.api.link.thumbnails.noteSent(id, file.name);
    const isReserved = id.kind === 'midia' && file.name === THUMBNAIL_NAME;
    const { size, mimeType } = file;
    return this.#add(id, {
      file: isReserved ? { name: 'thumb.jpg', size, mimeType, open: () => file.open() } : file,
    });
  }

  /** Has the mucua fetch a file into a midia. */
  attachUrl(id: SaberId, url: string): Promise<void> {
    return this.#add({ ...id, kind: 'midia' }, { query: { url }, replySeconds: REMOTE_FETCH_SECONDS });
  }

  detach(id: SaberId, hash_sum: string): Promise<void> {
    this.#tell('writing', id);
    return this.api.act(CALLS[id.kind].detach, { path: { ...itemPath(id), hash_sum } });
  }

  async #add(id: SaberId, input: CallInput): Promise<void> {
    this.#tell('writing', id);
    const operation = CALLS[id.kind].attach;
    try {
      await this.api.act(operation, { ...input, path: itemPath(id) });
    } catch (error) {
      if (!is500(error) && !isFailure(error, 'not_found')) throw error;
      const found = await this.get(id).catch((other: unknown) => other);
      if (isFailure(found, 'not_found')) throw found;
      if (is500(error) || found instanceof Error || !input.file) throw error;
      // The item is there, so it is the call that was not found.
      const { method, path } = OPERATIONS[operation];
      throw new Failure('not_offered', { operation, call: `${method} ${path}`, server: this.api.site });
    }
  }

  #locate(id: SaberId): Promise<SaberId | undefined> {
    return (this.api.link.listedIds ??= new ListedIds()).locate(id, {
      page: (page) => this.find({ kind: id.kind, page, perPage: LISTING_PAGE_SIZE }),
      peek: (other) => this.peek(other),
      // Whoever insists on seeing private items is about to write, or to vouch for a write.
      needsProof: this.api.scope.asMember === true,
    });
  }

  #tell(event: SaberNews['event'], id: SaberId, item?: Saber): void {
    this.api.link.onSaber?.({ event, id, item });
  }

  #told(event: SaberNews['event'], item: Saber): Saber {
    this.#tell(event, item, item);
    return item;
  }
}

function readOf(id: SaberId): RecordRead<Saber> {
  return { name: CALLS[id.kind].get, path: itemPath(id), decode: (json) => decodeSaber(id.kind, json, id) };
}

function stated(fields: object): JsonObject {
  return Object.fromEntries(
    Object.entries(fields).filter(([, value]) => value !== undefined && value !== null),
  );
}

/** The mucua would split `Campinas, SP` at its space. */
function unsplittable(tag: unknown): string {
  return String(tag).replace(/([,;]) /g, '$1\u00a0');
}

/** An artigo has no type, and its tags travel as one string. */
function wireFields(kind: SaberKind, fields: JsonObject): JsonObject {
  if (kind === 'midia') return fields;
  const { type, tags, ...rest } = fields;
  return { ...rest, ...(Array.isArray(tags) && { tags: tags.map(unsplittable).join(', ') }) };
}
