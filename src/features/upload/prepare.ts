/** Turns an entry into the parts that are sent for it: the file, a cleaned copy or a fetched video, and a web copy. */
import { Failure, isFailure, onFailure } from '../../domain/failure.js';
import type { ImportRequest } from '../../domain/import-request.js';
import { uploadLimit } from '../../domain/rate-limit.js';
import { shortDigest } from '../../domain/sums.js';
import type { OnBytes } from '../../engine/batch.js';
import type { CopyMaker, LocalFile } from '../../engine/copy-maker.js';
import { passFile, type TakenOut } from '../../engine/gate/contents.js';
import type { Payload } from '../../engine/send/send.js';
import { readableName } from '../../files/names.js';
import { requireProgram } from '../../files/programs/program.js';
import { fileSource } from '../../files/source.js';
import { wireFileName } from '../../sdk/http/multipart.js';
import type { Environment } from '../../store/folders.js';
import { describe, holdBack, nameOf } from './describe.js';
import { ignoreFileFault, type Notice, type Sendable } from './entry.js';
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
  /** All the entries of its item. */
  parts: Sendable[];
  /** Asked when bbx has made other bytes for the entry, since the mucua may have those already. */
  isAlreadyThere(): Promise<boolean>;
  /** Called before a copy is compared: two files may differ only in what was taken out. */
  onPassed(part: Sendable, takenOut: TakenOut | undefined): void;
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
    if (original && entry.wasToBeCleaned && (await this.#isThereCleaned(entry, original, options))) return [];
    const { parts } = options;
    // What holds back one part holds back the item, and that must be known before the item is made.
    const others = entry.part?.lead
      ? []
      : parts.filter((part) => part !== entry && part.result === 'planned');
    for (const other of others) {
      const { origin } = other;
      if (origin.location)
        await this.#passGate(other, { ...origin, name: nameOf(other) }, options).catch(ignoreOwnFault);
    }
    const file = original && (await this.#passGate(entry, original, options));
    if ((file?.digests || others.length > 0) && (await options.isAlreadyThere())) return [];
    const main = await this.#mainPart(entry, file, options.onBytes);
    const webCopy =
      original && options.withWebCopy && (await this.webCopyPart(entry, original, options.onBytes));
    return webCopy ? [webCopy, main] : [main];
  }

  /** Lets ExifTool work on an entry before its turn. A fault is met again in that turn. */
  async cleanAhead(entry: Sendable): Promise<void> {
    if (!entry.origin.location || entry.result !== 'planned') return;
    const { verdict, keepsLocation } = await describe(entry, this.request);
    if (!verdict.cleaned.some((secret) => secret === 'position' || secret === 'people')) return;
    const file = { ...entry.origin, name: nameOf(entry) };
    this.copies.cleanAhead(file, entry.path, { keepsPosition: keepsLocation });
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

  /** A private file goes as it is, but its cleaned copy may have gone while it was public. */
  async #isThereCleaned(entry: Sendable, original: LocalFile, options: PrepareOptions): Promise<boolean> {
    const { keepsLocation } = await describe(entry, this.request);
    const { copy, takenOut } = await passFile(this.copies, original, entry.path, { keepsLocation }).catch(
      onFailure(['program_missing'], { copy: undefined, takenOut: undefined }),
    );
    if (!copy) return false;
    this.identities.rememberCopy(entry, { size: copy.size, digests: copy.digests, name: copy.name });
    await this.identities.read(entry);
    if (!(await options.isAlreadyThere())) return false;
    if (entry.result === 'skipped') options.onPassed(entry, takenOut);
    return true;
  }

  /** Gives the file to send. The plan read only its tags: now every byte counts, and a copy may prove impossible. */
  async #passGate(entry: Sendable, original: LocalFile, options: PrepareOptions): Promise<LocalFile> {
    const { copies, request, identities } = this;
    const becomes = await describe(entry, request);
    const { verdict, copy, takenOut } = await passFile(copies, original, entry.path, {
      marks: becomes.verdict.whyPrivate,
      keepsLocation: becomes.keepsLocation,
      alwaysCleans: request.stripsLocation,
      isOfArtigo: becomes.type === 'artigo',
    });
    if (verdict.is === 'held' && becomes.verdict.is !== 'held')
      await holdBack(options.parts, verdict.whyPrivate, request);
    else
      entry.becomes = { ...becomes, verdict, hasGps: becomes.hasGps || verdict.cleaned.includes('position') };
    options.onPassed(entry, takenOut);

    let file = copy ?? original;
    if (entry.newLinks) {
      const { relinkedNote } = await import('./notes.js');
      file = await copies.withBytes(original, await relinkedNote(file, entry.newLinks));
    }
    if (file.digests) {
      identities.rememberCopy(entry, { size: file.size, digests: file.digests, name: file.name });
      // An original that goes as a copy is not read while it is sent, and a later run needs its digests.
      await identities.read(entry);
    }
    return file;
  }

  async #mainPart(entry: Sendable, file: LocalFile | undefined, onBytes: OnBytes): Promise<ReadyPart> {
    const { path, origin, part } = entry;
    const { type, verdict } = await describe(entry, this.request);
    const isAttachment = (type === 'artigo' && part?.lead !== undefined) || undefined;
    const about = { verdict, path, caption: part?.caption || undefined, isAttachment };
    if (!file) return { payload: { ...about, name: wireFileName(nameOf(entry)), url: origin.url ?? '' } };
    const payload = await this.#payloadOf(entry, file, onBytes);
    const digests = file.digests && this.identities.digestsOf(origin);
    const original = digests && { size: origin.size, digests };
    const picture = this.identities.pictureOf(entry);
    return { file, payload: { ...payload, ...about, fetchedFrom: origin.url, original, picture } };
  }

  async #payloadOf(entry: Sendable, file: LocalFile, onBytes: OnBytes): Promise<Payload> {
    const { path, origin } = entry;
    const { identities } = this;
    const { location, stamp, name, size, digests } = file;
    const onProgress = (bytes: number): void => onBytes(bytes, size);
    const source = await fileSource(location, { onProgress, limit: uploadLimit(this.request), stamp });
    const known = digests ?? identities.completeDigests(origin);
    return {
      verdict: (await describe(entry, this.request)).verdict,
      path,
      name: wireFileName(name),
      source,
      // A file that has not been read yet is read once, on its way out.
      algorithms: known ? [] : identities.algorithms,
      digestsFrom: (computed) => known ?? identities.rememberDigests(origin, computed),
      digestAgain: (algorithms) => identities.digestFile(file, algorithms),
    };
  }
}

/** A part's own fault is met again in its turn. Without ExifTool, though, its whole item waits. */
function ignoreOwnFault(error: unknown): void {
  if (isFailure(error, 'program_missing')) throw error;
  ignoreFileFault(error);
}
