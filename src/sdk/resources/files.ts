import type { Mocambola } from '../../domain/directory.js';
import { Failure, isFailure } from '../../domain/failure.js';
import { numberOf, parseJson } from '../../domain/json.js';
import {
  type ArtigoText,
  type ContentItem,
  MAX_TEXT_BYTES,
  type Place,
  type Saber,
  type SaberId,
  type StoredFile,
  textFileOf,
} from '../../domain/saber.js';
import { is500 } from '../absence.js';
import type { Api, CallInput, MediaBase } from '../api.js';
import type { Reader } from '../exchange.js';
import { callOf, isHtmlReply } from '../http/message.js';
import { readBytes } from '../http/replies.js';
import { throughOutage } from '../http/retry.js';
import { type OperationName, OPERATIONS } from '../operations.js';
import { itemPath, placePath, SaberCalls } from './saberes.js';

export const MAX_PICTURE_BYTES = 16_000_000;

/** Read `body` to its end, or call `discard`. */
export interface IncomingFile {
  /** Where `body` starts in the file: 0 when the mucua ignored the range. */
  offset: number;
  /** Of the whole file, when the mucua says. */
  size: number | undefined;
  mimeType: string | undefined;
  body: AsyncIterable<Uint8Array>;
  discard(): Promise<void>;
}

/** The bytes of midias, artigos and pictures. */
export class FileCalls {
  constructor(private readonly api: Api) {}

  /** Starts to receive one file of an item, from `offset` if the mucua honours ranges. */
  open(item: SaberId, file: Pick<ContentItem, 'hash_sum' | 'name'>, offset = 0): Promise<IncomingFile> {
    const headers = { 'accept-encoding': 'identity', ...(offset > 0 && { range: `bytes=${offset}-` }) };
    const path = { ...itemPath(item), hash_sum: file.hash_sum, file: file.name ?? file.hash_sum };
    const midiaCall = file.hash_sum ? 'downloadMidiaFile' : 'downloadMidia';
    const name = item.kind === 'artigo' ? 'downloadArtigoFile' : midiaCall;
    const mayBeHtml = /\.(x?html?|shtml)$/i.test(file.name ?? '');
    return this.#fetch(name, { path, headers }, mayBeHtml, incomingFile).catch((error: unknown) => {
      const isPastTheEnd = offset > 0 && isFailure(error, 'rejected') && error.facts.status === 416;
      return isPastTheEnd ? this.open(item, file) : this.#explain(error, item, file);
    });
  }

  /** Where a page of any mucua finds a midia's file: a path from the top of the site. It asks which media base serves. */
  async pathOf(midia: SaberId, file: Pick<ContentItem, 'hash_sum' | 'name'>): Promise<string> {
    const { link, site } = this.api;
    if (!link.mediaBase) await (await this.open(midia, file)).discard();
    const path = { ...itemPath(midia), hash_sum: file.hash_sum };
    const { target } = await this.api.prepare('downloadMidiaFile', { path }, link.mediaBase);
    return new URL(site).pathname.replace(/\/$/, '') + target;
  }

  /** A JPEG about 600 px wide. */
  thumbnail(midia: SaberId): Promise<Buffer> {
    return this.#fetch('midiaThumbnail', { path: itemPath(midia), mayBeAbsent: true }, false, picture).catch(
      noPicture(midia.smid),
    );
  }

  /** `undefined` when the mocambola has no picture. */
  async avatar(mocambola: Mocambola, place: Place): Promise<Buffer | undefined> {
    const hash_sum = mocambola.content[0]?.hash_sum;
    if (!hash_sum) return undefined;
    const path = { ...placePath(place), username: mocambola.username, hash_sum };
    return this.#fetch('avatar', { path }, false, picture).catch(noPicture(mocambola.username));
  }

  /** From Markdown, HTML, or either inside a JSON string. */
  text(artigo: Saber): Promise<ArtigoText> {
    const held = textFileOf(artigo);
    const file = held?.name;
    const input = { path: { ...itemPath(artigo), file: file ?? '' }, query: { t: Date.now() } };
    const mayBeHtml = !file || /\.html?$/i.test(file);
    return this.#fetch<ArtigoText>(
      file ? 'downloadArtigoFile' : 'artigoText',
      input,
      mayBeHtml,
      async (reply, request) => {
        const body = (await readBytes(reply.body, callOf(request), MAX_TEXT_BYTES)).toString();
        const unwrapped = /json/i.test(reply.header('content-type') ?? '') ? parseJson(body) : body;
        if (typeof unwrapped !== 'string') throw new Failure('bad_reply', { call: callOf(request) });
        return {
          text: unwrapped,
          format: mayBeHtml && (file || /^\s*</.test(unwrapped)) ? 'html' : 'markdown',
        };
      },
    ).catch((error: unknown) => this.#explain(error, artigo, held ?? artigo.content[0]));
  }

  /** The record tells a file that was removed from one that the mucua should have and has not. */
  async #explain(error: unknown, id: SaberId, file: StoredFile | undefined): Promise<never> {
    if (!file || !(isFailure(error, 'not_found') || is500(error))) throw error;
    const { content, is_local, title, ref } = await new SaberCalls(this.api).get(id);
    const name = file.name ?? file.hash_sum;
    if (!content.some(({ hash_sum }) => hash_sum === file.hash_sum))
      throw new Failure('not_found', { what: name });
    throw is_local
      ? new Failure('bytes_missing', { name, ref, status: is500(error) ? 500 : 404 })
      : new Failure('no_local_copy', { title, ref });
  }

  /** Tries the media base that worked last, then the other: the site root answers any path with its web page. */
  #fetch<T>(name: OperationName, input: CallInput, mayBeHtml: boolean, read: Reader<T>): Promise<T> {
    const { link, site, scope } = this.api;
    const api = this.api.using({ waitSeconds: 0 });

    const from = async (base: MediaBase): Promise<T> =>
      api.send(await api.prepare(name, input, base), async (reply, request) => {
        if (isHtmlReply(reply) && !mayBeHtml) {
          await reply.discard();
          throw new Failure('not_the_mucua', { server: site });
        }
        if (OPERATIONS[name].media && !isHtmlReply(reply) && link.mediaBase !== base) {
          link.mediaBase = base;
          link.onMediaBase?.(base);
        }
        return read(reply, request);
      });

    const fromEither = async (): Promise<T> => {
      // Under the API a miss is always a 404, so an HTML file is sought there first.
      const rootFirst = link.mediaBase === 'root' && !mayBeHtml;
      const misses = new Map<MediaBase, Failure>();
      for (const base of rootFirst ? (['root', 'api'] as const) : (['api', 'root'] as const)) {
        try {
          return await from(base);
        } catch (error) {
          if (!isFailure(error, 'not_found', 'no_api', 'not_the_mucua')) throw error;
          misses.set(base, error);
          if (mayBeHtml && link.mediaBase === 'api') break;
        }
      }
      // A web page from the root says nothing, unless the root is known to serve files.
      const rootMiss = misses.get('root');
      const trustsRoot = rootMiss?.kind === 'not_found' || (rootMiss && link.mediaBase === 'root');
      const miss = trustsRoot ? rootMiss : misses.get('api');
      throw miss?.kind === 'not_the_mucua'
        ? miss
        : new Failure('not_found', { what: input.path?.id ?? name });
    };

    return throughOutage(OPERATIONS[name].media ? fromEither : () => from('api'), scope);
  }
}

function noPicture(what: string): (error: unknown) => never {
  return (error) => {
    throw is500(error) ? new Failure('not_found', { what }) : error;
  };
}

const picture: Reader<Buffer> = (reply, request) => readBytes(reply.body, callOf(request), MAX_PICTURE_BYTES);

const incomingFile: Reader<IncomingFile> = (reply) => {
  const range =
    reply.status === 206 ? /^bytes (\d+)-\d+\/(\d+|\*)/.exec(reply.header('content-range') ?? '') : null;
  const length = reply.header('content-encoding') ? undefined : reply.header('content-length');
  return Promise.resolve({
    offset: Number(range?.[1] ?? 0),
    size: numberOf(range ? range[2] : length),
    mimeType: reply.header('content-type')?.split(';')[0],
    body: reply.body,
    discard: () => reply.discard(),
  });
};
