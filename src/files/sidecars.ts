/** Files that programs leave beside a photo or a video, to describe it. */
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { stampOf } from './blocks.js';
import { typeByName } from './media-type.js';
import { readableName } from './names.js';

/** Under the file's whole name or its stem: XMP, Apple's edits, a video's thumbnail, RawTherapee and DxO. */
const BY_NAME = /\.(?:xmp|aae|thm|pp3|dop)$/;
/** One for a whole folder. */
const PICASA = /^\.?picasa\.ini$/;
/** Google Takeout adds this to a file's name, cuts the whole to a length, and puts a twin's number after it. */
const TAKEOUT_SUFFIX = '.supplemental-metadata';
const TAKEOUT_LENGTH = 46;
const TAKEOUT_ALBUM =
  /^(?:metada(?:ta|dos|tos|ti)(?:\(\d+\))?|print-subscriptions|shared_album_comments|user-generated-memory-titles)\.json$/;
const TAKEOUT_KEYS = /"(?:photoTakenTime|googlePhotosOrigin|geoDataExif)"\s*:/;
const MAX_TAKEOUT_BYTES = 100_000;
const EDITED = ['-edited', '-editado', '-editada', '-ha editado', '-modificato', '-modifié', '-bearbeitet'];

export interface Sidecar {
  name: string;
  location: string | Buffer;
}

/** What each JSON file was found to be, by its location and stamp. */
interface KnownJson {
  get(location: string | Buffer, stamp: string): { isTakeout: boolean } | undefined;
  set(value: { isTakeout: boolean }, location: string | Buffer, stamp: string): void;
}

export function isPicasa(path: string): boolean {
  return PICASA.test(comparableName(basename(path)));
}

/** Takeout's files about a whole album, such as its comments. */
export function isOfAlbum(path: string): boolean {
  return TAKEOUT_ALBUM.test(comparableName(basename(path)));
}

/** The sidecars of one folder. */
class FolderSidecars {
  /** By the lower-case name or stem that they describe. */
  readonly #bySubject = new Map<string, Sidecar[]>();
  /** Sidecars even when their file is missing, as where a Takeout is split over several archives. */
  readonly #certain = new Set<string>();

  /** `folder` ends with a slash. */
  constructor(folder: Buffer, known?: KnownJson) {
    const names = namesIn(folder).filter((name) => /\.(?:xmp|aae|thm|pp3|dop|ini|json)$/i.test(name));
    const albums: string[] = [];
    let isTakeout = false;
    for (const raw of names) {
      const bytes = Buffer.from(raw, 'latin1');
      const sidecar = { name: readableName(bytes), location: Buffer.concat([folder, bytes]) };
      const key = comparableName(sidecar.name);
      if (TAKEOUT_ALBUM.test(key)) albums.push(key);
      const subjects = key.endsWith('.json') ? takeoutSubjects(key, sidecar, known) : subjectsOf(key);
      if (subjects.length === 0) continue;
      this.#certain.add(key);
      isTakeout ||= key.endsWith('.json');
      for (const each of subjects) this.#bySubject.set(each, [...(this.#bySubject.get(each) ?? []), sidecar]);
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
    const named = [key, stemOf(key), ...(isMedia(key) ? ['/'] : [])]
      .flatMap((subject) => this.#bySubject.get(subject) ?? [])
      .filter((sidecar) => isMedia(key) || /\.xmp$/i.test(sidecar.name));
    const takeout = takeoutNamesOf(key).flatMap((subject) => this.#bySubject.get(subject) ?? []);
    return [...new Set([...named, ...takeout])].sort(
      (one, other) => Number(/\.xmp$/i.test(other.name)) - Number(/\.xmp$/i.test(one.name)),
    );
  }
}

/** Finds each file's folder, listing it once. */
export class Sidecars {
  readonly #folders = new Map<string, FolderSidecars>();

  constructor(private readonly known?: KnownJson) {}

  beside(location: string | Buffer): FolderSidecars {
    const path = Buffer.from(location).toString('latin1');
    const folder = path.slice(0, path.lastIndexOf('/') + 1);
    const found = this.#folders.get(folder) ?? new FolderSidecars(Buffer.from(folder, 'latin1'), this.known);
    this.#folders.set(folder, found);
    return found;
  }
}

/** What a sidecar of this name describes: a name, a stem, or `/` for the whole folder. */
function subjectsOf(key: string): string[] {
  if (PICASA.test(key)) return ['/'];
  // Apple names the edits of IMG_0042's original IMG_O0042.
  return BY_NAME.test(key) ? [stemOf(key).replace(/^img_o(?=\d)/, 'img_')] : [];
}

/** None for other JSON. It is opened only where its name does not tell. */
function takeoutSubjects(key: string, { location }: Sidecar, known?: KnownJson): string[] {
  const [written, number] = numbered(stemOf(key));
  const name = withoutSuffix(written);
  if (isMedia(name)) return [`json/${name}/${number}`, `json-stem/${stemOf(name)}/${number}`];
  return written.endsWith(TAKEOUT_SUFFIX) || holdsTakeout(location, known) ? [`json/${name}/${number}`] : [];
}

/** The subjects under which Takeout may have filed the JSON of this file. */
function takeoutNamesOf(key: string): string[] {
  const extension = extname(key);
  const readings: [string, string][] = [[stemOf(key), ''], numbered(stemOf(key))];
  return readings.flatMap(([written, number]) => {
    const stem = withoutEdited(written);
    // The video of a Pixel's motion photo, `x.MP`, lies beside `x.MP.jpg`.
    const names = [stem + extension, `${stem}${extension}.jpg`, ...(isMedia(key) ? [stem] : [])];
    const cut = names.map((name) => withoutSuffix((name + TAKEOUT_SUFFIX).slice(0, TAKEOUT_LENGTH)));
    // A Live Photo's video shares the JSON of its picture, and an edit may have another format.
    const isShared = typeByName(key) === 'video' || stem !== written;
    return [
      ...[...names, ...cut].map((name) => `json/${name}/${number}`),
      ...(isShared ? [`json-stem/${stem}/${number}`] : []),
    ];
  });
}

/** `img(1)` is `img` and `(1)`. */
function numbered(stem: string): [string, string] {
  const number = /\(\d+\)$/.exec(stem)?.[0] ?? '';
  return [stem.slice(0, stem.length - number.length), number];
}

function withoutSuffix(name: string): string {
  const dot = name.lastIndexOf('.');
  return dot > 0 && TAKEOUT_SUFFIX.startsWith(name.slice(dot)) ? name.slice(0, dot) : name;
}

/** In a long name the word is cut too. */
function withoutEdited(stem: string): string {
  const ending = /-[^-]*$/.exec(stem)?.[0] ?? '';
  const mayBeCut = stem.length >= TAKEOUT_LENGTH;
  const isEdited = EDITED.some((word) => (mayBeCut ? word.startsWith(ending) : word === ending));
  return isEdited ? stem.slice(0, stem.length - ending.length) : stem;
}

function holdsTakeout(location: string | Buffer, known?: KnownJson): boolean {
  try {
    const stats = statSync(location);
    if (!stats.isFile() || stats.size > MAX_TAKEOUT_BYTES) return false;
    const stamp = stampOf(stats);
    let answer = known?.get(location, stamp);
    if (!answer) {
      answer = { isTakeout: TAKEOUT_KEYS.test(readFileSync(location, 'latin1')) };
      known?.set(answer, location, stamp);
    }
    return answer.isTakeout;
  } catch {
    // It fails in its own turn, as a file.
    return false;
  }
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
