/** Files that programs leave beside a photo or a video, to describe it. They are told by their names alone. */
import { readdirSync } from 'node:fs';
import { extname } from 'node:path';
import { typeByName } from './media-type.js';
import { readableName } from './names.js';

/** Under the file's whole name or its stem: XMP, Apple's edits, a video's thumbnail, RawTherapee and DxO. */
const BY_NAME = /\.(?:xmp|aae|thm|pp3|dop)$/;
/** One for a whole folder. */
const PICASA = /^\.?picasa\.ini$/;
/** Google Takeout cuts `.supplemental-metadata` anywhere, and puts a twin's number after it. */
const TAKEOUT = /^(.+?)(\.s[a-z-]*|\.)?(\(\d+\))?\.json$/;
const TAKEOUT_SUFFIX = '.supplemental-metadata';
const TAKEOUT_STEM_LENGTH = 46;
const TAKEOUT_ALBUM =
  /^(?:metada(?:ta|dos|tos|ti)(?:\(\d+\))?|print-subscriptions|shared_album_comments|user-generated-memory-titles)\.json$/;
const EDITED = /-(?:edited|editad[ao]|ha editado|modificato)$/;

export interface Sidecar {
  name: string;
  location: string | Buffer;
}

/** The sidecars of one folder. */
class FolderSidecars {
  /** By the lower-case name or stem that they describe. */
  readonly #bySubject = new Map<string, Sidecar[]>();
  /** Sidecars even when their file is missing, as where a Takeout is split over several archives. */
  readonly #certain = new Set<string>();

  /** `folder` ends with a slash. */
  constructor(folder: Buffer) {
    const names = namesIn(folder).filter((name) => /\.(?:xmp|aae|thm|pp3|dop|ini|json)$/i.test(name));
    const albums: string[] = [];
    let isTakeout = false;
    for (const raw of names) {
      const bytes = Buffer.from(raw, 'latin1');
      const name = readableName(bytes);
      const key = comparableName(name);
      const subject = subjectOf(key);
      if (TAKEOUT_ALBUM.test(key)) albums.push(key);
      if (subject === undefined) continue;
      const isJson = key.endsWith('.json');
      if (!isJson || isMedia(subject)) this.#certain.add(key);
      isTakeout ||= isJson && isMedia(subject);
      const sidecar = { name, location: Buffer.concat([folder, bytes]) };
      // A Live Photo's video shares the JSON of its picture.
      for (const each of isJson && isMedia(subject) ? [subject, `${stemOf(subject)}/video`] : [subject])
        this.#bySubject.set(each, [...(this.#bySubject.get(each) ?? []), sidecar]);
    }
    if (isTakeout) for (const key of albums) this.#certain.add(key);
  }

  get isEmpty(): boolean {
    return this.#bySubject.size === 0;
  }

  /** Whether it is a sidecar, whatever else the folder holds. */
  isCertain(name: string): boolean {
    return this.#certain.has(comparableName(name));
  }

  /** XMP comes first. */
  of(name: string): Sidecar[] {
    if (this.isEmpty || this.isCertain(name)) return [];
    const key = comparableName(name);
    const stem = stemOf(key);
    const original = stem.replace(EDITED, '') + extname(key);
    const subjects = isMedia(key)
      ? [
          key,
          stem,
          original,
          key.slice(0, TAKEOUT_STEM_LENGTH),
          typeByName(key) === 'video' ? `${stem}/video` : '',
          '/',
        ]
      : [key, stem];
    const found = new Set(subjects.flatMap((subject) => this.#bySubject.get(subject) ?? []));
    return [...found]
      .filter((sidecar) => isMedia(key) || /\.xmp$/i.test(sidecar.name))
      .sort((one, other) => Number(/\.xmp$/i.test(other.name)) - Number(/\.xmp$/i.test(one.name)));
  }
}

/** Finds each file's folder, listing it once. */
export class Sidecars {
  readonly #folders = new Map<string, FolderSidecars>();

  beside(location: string | Buffer): FolderSidecars {
    const path = Buffer.from(location).toString('latin1');
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const found = this.#folders.get(folder) ?? new FolderSidecars(Buffer.from(folder, 'latin1'));
    this.#folders.set(folder, found);
    return found;
  }
}

/** What a sidecar of this name describes: a name, a stem, or `/` for the whole folder. */
function subjectOf(key: string): string | undefined {
  if (PICASA.test(key)) return '/';
  // Apple names the edits of IMG_0042's original IMG_O0042.
  if (BY_NAME.test(key)) return stemOf(key).replace(/^img_o(?=\d)/, 'img_');
  const [, start = '', suffix = '', number = ''] = TAKEOUT.exec(key) ?? [];
  const subject = TAKEOUT_SUFFIX.startsWith(suffix) ? start : start + suffix;
  if (isMedia(subject)) return stemOf(subject) + number + extname(subject);
  return subject.length === TAKEOUT_STEM_LENGTH ? subject : undefined;
}

function namesIn(folder: Buffer): string[] {
  try {
    return readdirSync(folder, { encoding: 'latin1' }).sort();
  } catch {
    // A file may be readable in a folder that cannot be listed.
    return [];
  }
}

function isMedia(name: string): boolean {
  return (typeByName(name) ?? 'arquivo') !== 'arquivo';
}

function comparableName(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

function stemOf(name: string): string {
  return name.slice(0, name.length - extname(name).length);
}
