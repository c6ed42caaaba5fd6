/** Turns an entry into the parts that are sent for it: the file, a cleaned copy or a fetched video, and a web copy. */
import { Failure, isFailure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { uploadLimit } from '../../domain/rate-limit.js';
import { shortDigest } from '../../domain/sums.js';
import type { OnBytes } from '../../engine/batch.js';
import type { CopyMaker, LocalFile } from '../../engine/copy-maker.js';
import { decide } from '../../engine/gate/verdict.js';
import type { Payload } from '../../engine/send/send.js';
import { readableName } from '../../files/names.js';
import { requireProgram } from '../../files/programs/program.js';
import { fileSource } from '../../files/source.js';
import { wireFileName } from '../../sdk/http/multipart.js';
import type { Environment } from '../../store/folders.js';
import { describe, nameOf } from './describe.js';
import type { Notice, Sendable } from './entry.js';
import type { Identities } from './identities.js';

export interface ReadyPart {
  payload: Payload;
  /** Absent for a web address, which the mucua fetches. */
  file?: LocalFile;
}

/** Fails before anything is sent. */
export function requirePrograms(
  { stripsLocation, addsWebCopy, usesYtDlp }: ImportRequest,
  env: Environment,
): void {
  if (stripsLocation) requireProgram('exiftool', env);
  if (addsWebCopy) requireProgram('ffmpeg', env);
  if (usesYtDlp) requireProgram('yt-dlp', env);
}

/** Stands for an entry's file as it is now, without reading it. */
export function sourceKeyOf({ origin }: Sendable): string {
  return shortDigest(origin.url ?? `${readableName(origin.location)}\0${origin.stamp}`);
}

export interface PrepareOptions {
  onBytes: OnBytes;
  withWebCopy: boolean;
  /** Asked when bbx has made other bytes for the entry, since the mucua may have those already. */
  isAlreadyThere(): Promise<boolean>;
}

export class Preparer {
  constructor(
    private readonly copies: CopyMaker,
    private readonly request: ImportRequest,
    private readonly identities: Identities,
    private readonly onNotice: (notice: Notice) => void,
  ) {}

  /** In the order to send them. Call it before the item is made, so that a file that has gone leaves no empty item. */
  async partsOf(entry: Sendable, options: PrepareOptions): Promise<ReadyPart[]> {
    const original = await this.#originalOf(entry);
    const file = original && (await this.#fileToSend(entry, original));
    if (file?.digests) {
      this.identities.rememberCopy(entry, { size: file.size, digests: file.digests, name: file.name });
      if (await options.isAlreadyThere()) return [];
    }
    const main = await this.#mainPart(entry, file, options.onBytes);
    const webCopy =
      original && options.withWebCopy && (await this.webCopyPart(entry, original, options.onBytes));
    return webCopy ? [webCopy, main] : [main];
  }

  /** `undefined` when none is needed, or ffmpeg cannot make one. The original matters more, and is still sent. */
  async webCopyPart(entry: Sendable, original: LocalFile, onBytes: OnBytes): Promise<ReadyPart | undefined> {
    const { type, isUnshown } = await describe(entry, this.request);
    if (!this.request.addsWebCopy || !isUnshown || entry.part?.lead) return undefined;
    const file = await this.copies.webCopyOf(original, type, entry.path).catch((error: unknown) => {
      if (!isFailure(error, 'no_web_copy')) throw error;
      this.onNotice({ is: 'no_web_copy', ...error.facts });
    });
    if (!file) return undefined;
    const payload = await this.#payloadOf(entry, file, onBytes);
    return { file, payload: { ...payload, webCopyOf: sourceKeyOf(entry) } };
  }

  /** The entry's own file, or the video of its page. `undefined` when the mucua is to fetch the address. */
  async #originalOf(entry: Sendable): Promise<LocalFile | undefined> {
    const { request } = this;
    const { origin } = entry;
    if (origin.url === undefined) return { ...origin, name: nameOf(entry) };
    if (!request.usesYtDlp && request.stripsLocation)
      throw new Failure('address_not_cleaned', { url: origin.url });
    if (!request.usesYtDlp) return undefined;

    // The page describes the video, unless the user did.
    const { file, title, description } = await this.copies.videoAt(origin.url);
    const asFile = { ...entry, path: file.name, origin: { ...file, isNamed: true }, becomes: undefined };
    const described = await describe(asFile, { ...request, group: 'file' });
    const given = { ...request.fields, ...entry.row?.fields };
    const fields = {
      ...described.fields,
      title: request.choices?.[entry.path]?.title || given.title || title || described.fields.title,
      description: given.description ?? (description || described.fields.description),
    };
    entry.becomes = { ...described, fields };
    return file;
  }

  async #fileToSend(entry: Sendable, original: LocalFile): Promise<LocalFile> {
    const { copies, request } = this;
    if (entry.newLinks) {
      const { relinkedNote } = await import('./notes.js');
      return copies.withBytes(original, await relinkedNote(original, entry.newLinks));
    }
    if (!request.stripsLocation || !(await copies.hasPosition(original))) return original;
    entry.becomes = { ...(await describe(entry, request)), hasGps: true };
    return copies.withoutPosition(original, entry.path);
  }

  async #mainPart(entry: Sendable, file: LocalFile | undefined, onBytes: OnBytes): Promise<ReadyPart> {
    const { path, origin, part } = entry;
    const { type } = await describe(entry, this.request);
    const isAttachment = (type === 'artigo' && part?.lead !== undefined) || undefined;
    const about = { verdict: decide({}), path, caption: part?.caption || undefined, isAttachment };
    if (!file) return { payload: { ...about, name: wireFileName(nameOf(entry)), url: origin.url ?? '' } };
    const payload = await this.#payloadOf(entry, file, onBytes);
    return { file, payload: { ...payload, ...about, fetchedFrom: origin.url } };
  }

  async #payloadOf({ path, origin }: Sendable, file: LocalFile, onBytes: OnBytes): Promise<Payload> {
    const { identities } = this;
    const { location, stamp, name, size, digests } = file;
    const onProgress = (bytes: number): void => onBytes(bytes, size);
    const source = await fileSource(location, { onProgress, limit: uploadLimit(this.request), stamp });
    const known = digests ?? identities.completeDigests(origin);
    return {
      verdict: decide({}),
      path,
      name: wireFileName(name),
      source,
      // A file that has not been read yet is read once, on its way out.
      algorithms: known ? [] : identities.algorithms,
      digestsFrom: (computed) => known ?? identities.rememberDigests(origin, computed),
    };
  }
}
