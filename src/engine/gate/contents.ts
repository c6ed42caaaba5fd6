/** What a file's bytes hold, what of that may reach visitors, and the copy without the rest. */

import { Failure, onFailure } from '../../domain/failure.js';
import { type Holdings, readHoldings } from '../../files/holdings.js';
import { isHtml, isMarkdown } from '../../files/media-type.js';
import { type CopyMaker, type LocalFile, type MadeFile, NOT_CLEANABLE, type Removed } from '../copy-maker.js';
import { decide, type Findings, type Secret, type Verdict } from './verdict.js';

export interface Contents extends Omit<Holdings, 'secrets'> {
  secrets: Secret[];
}

export interface GateOptions {
  /** The position stays, on purpose. */
  keepsLocation?: boolean;
  /** The bytes cannot change, so that what a copy would leave out holds them back. */
  isExact?: boolean;
  /** Somebody asked for a clean copy: a private file gets one too, and a file that cannot have one fails. */
  alwaysCleans?: boolean;
  /** The file belongs to an artigo, where a page of HTML is a note too. */
  isOfArtigo?: boolean;
}

/** What a copy lacks. It is for the private record. */
export type TakenOut = Partial<Omit<Removed, 'secrets'>> & { texts?: string[] };

export interface Passed {
  verdict: Verdict;
  /** Present when it goes in place of the file. */
  copy?: MadeFile;
  takenOut?: TakenOut;
}

export function isNote(name: string, { isOfArtigo }: GateOptions): boolean {
  return isMarkdown(name) || (Boolean(isOfArtigo) && isHtml(name));
}

/** It reads every byte. `name` is the file's own, which a download may have lost. */
export async function readContents(
  location: string | Buffer,
  name: string,
  options: GateOptions = {},
): Promise<Contents> {
  if (!isNote(name, options)) return readHoldings(location, name, true);
  const text = await (await import('./note.js')).publicTextOf({ location }, name);
  return { secrets: text?.cleaned ?? [], isUnread: !text, isCleanable: true };
}

export function findingsIn(
  { secrets, isUnread, isCleanable }: Contents,
  { keepsLocation, isExact, alwaysCleans }: GateOptions = {},
): Required<Pick<Findings, 'marks' | 'removable'>> {
  const unwanted = secrets.filter((secret) => !keepsLocation || secret !== 'position');
  if (alwaysCleans)
    return { marks: [], removable: isUnread && unwanted.length === 0 ? ['position'] : unwanted };
  if (isCleanable && !isExact && unwanted.length > 0) return { marks: [], removable: unwanted };
  return { marks: isUnread && !keepsLocation ? [...unwanted, 'unreadable'] : unwanted, removable: [] };
}

/**
 * The gate for one file that is about to be written, given its `marks`. It reads the file, and cleans it if it must.
 * Without ExifTool it fails as `program_missing`, so that the same command can finish later.
 */
export async function passFile(
  copies: CopyMaker,
  file: LocalFile,
  path: string,
  { marks = [], ...options }: GateOptions & Pick<Findings, 'marks'>,
): Promise<Passed> {
  const { alwaysCleans } = options;
  if (marks.length > 0 && !alwaysCleans) return { verdict: decide({ marks }) };
  const found = findingsIn(await readContents(file.location, file.name, options), options);
  const verdict = decide({ ...found, marks: [...marks, ...found.marks], alwaysCleans });
  if (verdict.cleaned.length === 0) return { verdict };
  const cleaning = cleanedCopyOf(copies, file, path, options);
  const cleaned = await (alwaysCleans ? cleaning : cleaning.catch(onFailure([...NOT_CLEANABLE], undefined)));
  return cleaned ? { verdict, ...cleaned } : { verdict: decide({ marks: verdict.cleaned }) };
}

async function cleanedCopyOf(
  copies: CopyMaker,
  file: LocalFile,
  path: string,
  options: GateOptions,
): Promise<Omit<Passed, 'verdict'>> {
  if (isNote(file.name, options)) {
    const shown = await (await import('./note.js')).publicTextOf(file, file.name);
    if (!shown) throw new Failure('position_stays', { path });
    return {
      copy: await copies.withBytes(file, Buffer.from(shown.text)),
      takenOut: { texts: shown.leftOut },
    };
  }
  const { file: copy, removed } = await copies.cleanedCopy(file, path, {
    keepsPosition: options.keepsLocation,
  });
  const { secrets, ...takenOut } = removed;
  return { copy, takenOut };
}
