/**
 * Takes some items out of all that bbx keeps on this computer. Journals and the history lose just those items' lines.
 * Any other file is found by the items' smids, so a new format is covered without a change here.
 */
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isList, isObject, type JsonObject, parseJson } from '../domain/json.js';
import { holdsWhole, termsOf } from '../domain/match.js';
import { isPrintOf } from '../files/index-sheet.js';
import { PicasaFile } from '../files/picasa.js';
import { isOfAlbum, isPicasa } from '../files/sidecars.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf } from './formats.js';
import { namesIn, removeTree, writePrivateFile } from './json-file.js';
import { LineLog } from './line-log.js';
import { answerFile, forgetDownloadsOf, removeMembersAnswers, textAnswerName } from './small-files.js';

/** The keys whose values name an item or one of its files. */
const NAMING_KEYS = ['title', 'slug', 'name', 'path', 'url', 'fetchedFrom'];
const JOURNALS = [FORMATS.importJournal, FORMATS.attachmentJournal, FORMATS.recreationJournal];
/** They hold what sheets, notes, photos and documents say, and name no item. */
const TEXT_CACHES = /^(notes|sheets|digests|documents)\b/;

/**
 * Also in the folders of this computer's other mucuas, since a synced item has the same smid on each.
 * A person's `names` also leave what belongs to no item: kept sidecars, and the files that an upload failed to send.
 */
export function eraseItems(folders: MucuaFolders, smids: string[], names: string[] = []): void {
  const people = names.map(termsOf);
  const namesPerson = (text: string): boolean => people.some((terms) => holdsWhole(text, terms));
  const [states, caches] = [dirname(folders.state), dirname(folders.cache)];
  for (const name of new Set([...namesIn(states), ...namesIn(caches)]))
    new Eraser({ state: join(states, name), cache: join(caches, name) }, smids, namesPerson).erase();
}

class Eraser {
  readonly #smids: Set<string>;
  readonly #done = new Set<string>();

  constructor(
    private readonly folders: MucuaFolders,
    smids: string[],
    private readonly namesPerson: (text: string) => boolean,
  ) {
    this.#smids = new Set(smids);
  }

  erase(): void {
    const { state, cache } = this.folders;
    const history = filesIn(folderOf(FORMATS.history, this.folders));
    this.#addFormerSmids(history.filter((path) => path.endsWith('.undone')));
    for (const path of history) if (/\.(writes|runs|failed-runs)$/.test(path)) this.#fromAction(path);
    for (const format of JOURNALS) {
      const folder = folderOf(format, this.folders);
      for (const name of namesIn(folder))
        if (name.endsWith('.jsonl')) {
          this.#fromJournal(join(folder, name));
          this.#nameFromJournal(join(folder, name));
        }
    }
    for (const path of filesIn(state)) if (!this.#done.has(path)) this.#fromOtherFile(path);

    forgetDownloadsOf(this.folders, this.#smids, isPrintOf(this.#smids));
    removeMembersAnswers(this.folders);
    for (const smid of this.#smids) answerFile(this.folders, null, textAnswerName({ smid })).remove();
    for (const path of filesIn(cache)) {
      if (TEXT_CACHES.test(relative(cache, path))) removeTree(path);
      else if (path.endsWith('.jsonl')) this.#fromOtherFile(path);
      else if (this.#isMentionedIn(path)) removeTree(path);
    }
  }

  /** An item that `undo` brought back had another smid before. */
  #addFormerSmids(paths: string[]): void {
    const marks = paths.flatMap(linesOf);
    for (let known = 0; known < this.#smids.size;) {
      known = this.#smids.size;
      for (const { was, now } of marks)
        if (typeof was === 'string' && this.#mentions(now)) this.#smids.add(was);
    }
  }

  #fromAction(path: string): void {
    if (!this.#isMentionedIn(path)) return;
    const lines = linesOf(path);
    const theirs = lines.filter((line) => this.#mentions(line));
    const numbers = new Set<unknown>(theirs.flatMap(({ number }) => number ?? []));
    const names = new Set(valuesUnder(NAMING_KEYS, theirs));
    const stem = path.replace(/\.[\w-]+$/, '');
    for (const kept of valuesUnder(['kept'], theirs)) removeTree(join(`${stem}.kept`, basename(kept)));
    const rest = lines.filter(
      (line) =>
        !numbers.has(line.number) &&
        !theirs.includes(line) &&
        !(line.is === 'outcome' && holdsAny(line, names)),
    );
    if (rest.some(({ is }) => is === 'write' || is === 'outcome')) this.#rewrite(path, rest);
    else for (const part of [path, `${stem}.kept`, `${stem}.undone`]) removeTree(part);
  }

  /** A write's result names no item, so it goes or stays with the intent before it. */
  #fromJournal(path: string): void {
    const stem = path.replace(/\.jsonl$/, '');
    const takenOut = pathOf(FORMATS.importTakenOut, this.folders, basename(stem));
    if (![path, takenOut].some((each) => this.#isMentionedIn(each))) return;
    const lines = linesOf(path);
    const titles = new Set(
      valuesUnder(
        ['title'],
        lines.filter((line) => line.is === 'item' && this.#mentions(line)),
      ),
    );
    const theirs = new Set<JsonObject>();
    let intent: JsonObject | undefined;
    lines.forEach((line, at) => {
      if (line.is === 'create' || line.is === 'send') intent = line;
      if (line.is === 'create') {
        const result = lines
          .slice(at + 1, at + 20)
          .find(({ is }) => is !== 'lost' && is !== 'run' && is !== 'ended');
        if (result?.is === 'item' ? this.#mentions(result) : holdsAny(line.fields, titles)) theirs.add(line);
      } else if (['sent', 'lost', 'missed'].includes(String(line.is))) {
        if (intent && theirs.has(intent)) theirs.add(line);
      } else if (this.#mentions(line.smid ?? line.item ?? line.key)) theirs.add(line);
    });
    const skipped = [
      ...lines.flatMap(({ ending }) => (isObject(ending) && isList(ending.borrowed) ? ending.borrowed : [])),
      ...linesOf(takenOut),
    ].filter((each) => this.#mentions(each));
    const names = new Set(valuesUnder(NAMING_KEYS, [...theirs, ...skipped]));
    const rest = lines.filter((line) => !theirs.has(line));
    removeTree(`${stem}.summary.json`);
    this.#fromTakenOut(
      takenOut,
      (line) => names.has(String(line.path)) || this.#mentions(line.smid) || this.#isLoneAbout(line),
    );
    if (
      !linesOf(takenOut).some((line) => line.smid ?? isLone(line)) &&
      !rest.some(({ is }) => is === 'item' || is === 'create')
    ) {
      for (const part of [path, `${stem}.kept`]) removeTree(part);
      return;
    }
    for (const folder of foldersOnlyOf(names, lines, skipped)) names.add(folder);
    const isTheirs = (value: unknown): boolean => this.#mentions(value) || holdsAny(value, names);
    // A run's request and its ending list many files, and lose just these.
    const shortened = rest.map((line) =>
      line.is === 'run' || line.is === 'ended' ? without(line, isTheirs) : line,
    );
    this.#rewrite(
      path,
      shortened.map((line) => without(line, (value) => this.#mentions(value))),
    );
  }

  /** What is left of other people's files stays. */
  #nameFromJournal(path: string): void {
    const takenOut = pathOf(FORMATS.importTakenOut, this.folders, basename(path, '.jsonl'));
    this.#fromTakenOut(takenOut, (line) => this.#isLoneAbout(line));
    for (const sidecar of filesIn(dirname(takenOut))) {
      if (isPicasa(sidecar)) editPicasa(sidecar, (file) => file.removeLines(this.namesPerson));
      const json = isOfAlbum(sidecar) && parseJson(readFileSync(sidecar, 'utf8'));
      if (this.#namesPersonIn(json)) this.#rewrite(sidecar, [this.#withoutPerson(json)]);
    }
    const lines = linesOf(path);
    const endings = lines.map(({ ending }) => ending).filter(isObject);
    const telling = endings.filter(({ failures }) => this.#namesPersonIn(failures));
    for (const ending of telling) ending.failures = this.#withoutPerson(ending.failures);
    if (telling.length > 0) this.#rewrite(path, lines);
  }

  /** A sidecar whose photo was never uploaded, and which names the person. */
  #isLoneAbout(line: JsonObject): boolean {
    const [sidecar = ''] = sidecarsOf(line);
    if (!isLone(line) || isPicasa(sidecar) || isOfAlbum(sidecar) || !existsSync(sidecar)) return false;
    const text = readFileSync(sidecar, 'utf8');
    return this.#namesPersonIn([line.path, parseJson(text) ?? text]);
  }

  #namesPersonIn(json: unknown): boolean {
    if (typeof json === 'string') return this.namesPerson(json);
    return (
      typeof json === 'object' &&
      json !== null &&
      Object.values(json).some((each) => this.#namesPersonIn(each))
    );
  }

  /** A list loses whole entries, and an object only its texts. */
  #withoutPerson(json: unknown): unknown {
    if (isList(json)) return json.filter((entry) => !this.#namesPersonIn(entry));
    if (!isObject(json)) return this.#namesPersonIn(json) ? '' : json;
    return Object.fromEntries(Object.entries(json).map(([key, value]) => [key, this.#withoutPerson(value)]));
  }

  /** A sidecar that also describes other files stays for them. */
  #fromTakenOut(path: string, isTheirs: (line: JsonObject) => boolean): void {
    const lines = linesOf(path);
    const theirs = new Set(lines.filter(isTheirs));
    if (theirs.size === 0) return;
    const rest = lines.filter((line) => !theirs.has(line));
    const shared = new Set(rest.flatMap(sidecarsOf));
    for (const sidecar of new Set([...theirs].flatMap(sidecarsOf))) {
      if (!sidecar.startsWith(dirname(path)) || !existsSync(sidecar)) continue;
      const files = [...theirs].flatMap((line) =>
        sidecarsOf(line).includes(sidecar) ? basename(String(line.path)) : [],
      );
      if (!shared.has(sidecar)) removeTree(sidecar);
      else if (isPicasa(sidecar)) editPicasa(sidecar, (file) => file.removeFiles(files));
    }
    this.#rewrite(path, rest);
  }

  /** A log loses lines. A small file, such as a draft, goes whole, unless only its lists name the items. */
  #fromOtherFile(path: string): void {
    const isLog = /\.(jsonl|undone)$/.test(path);
    if (!(isLog || path.endsWith('.json')) || !this.#isMentionedIn(path)) return;
    if (isLog)
      return this.#rewrite(
        path,
        linesOf(path).filter((line) => !this.#mentions(line)),
      );
    const json = parseJson(readFileSync(path, 'utf8'));
    const rest =
      isObject(json) && !path.includes('.kept') ? without(json, (value) => this.#mentions(value)) : json;
    if (!isObject(rest) || this.#mentions(rest)) removeTree(path);
    else this.#rewrite(path, [rest]);
  }

  #rewrite(path: string, lines: unknown[]): void {
    writePrivateFile(path, lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    this.#done.add(path);
  }

  #mentions(value: unknown): boolean {
    const text = JSON.stringify(value ?? null);
    return [...this.#smids].some((smid) => text.includes(smid));
  }

  #isMentionedIn(path: string): boolean {
    if (!existsSync(path) || statSync(path).size > MOST_RECORD_BYTES) return false;
    const bytes = readFileSync(path);
    return [...this.#smids].some((smid) => bytes.includes(smid));
  }
}

/** Anything larger is a media file on its way, and names no item. */
const MOST_RECORD_BYTES = 1_000_000_000;

function filesIn(folder: string): string[] {
  const entries: Dirent[] = existsSync(folder)
    ? readdirSync(folder, { recursive: true, withFileTypes: true })
    : [];
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

function sidecarsOf({ sidecars }: JsonObject): string[] {
  return isList(sidecars) ? sidecars.map(String) : [];
}

/** The record of a sidecar that came without its file. */
function isLone(line: JsonObject): boolean {
  return sidecarsOf(line).some((sidecar) => basename(sidecar) === basename(String(line.path)));
}

function editPicasa(path: string, edit: (file: PicasaFile) => PicasaFile): void {
  const before = readFileSync(path);
  const { bytes } = edit(new PicasaFile(before));
  if (!bytes.equals(before)) writePrivateFile(path, bytes);
}

function linesOf(path: string): JsonObject[] {
  return [...new LineLog(path).read()].filter(isObject);
}

/** The folders, as the upload's command gave them, from which no other files came than those in `names`. */
function foldersOnlyOf(names: Set<string>, lines: JsonObject[], skipped: unknown[]): string[] {
  const paths = valuesUnder(['path'], [lines, skipped]);
  const given = lines.flatMap(({ request }) =>
    isObject(request) && isList(request.paths) ? request.paths.map(String) : [],
  );
  const holdsOne = (folder: string, files: string[]): boolean => {
    const start = join(resolve(folder), '/');
    return files.some((file) => file.startsWith(start));
  };
  const theirs = paths.flatMap((path) => (names.has(path) ? resolve(path) : []));
  const others = paths.flatMap((path) => (names.has(path) ? [] : resolve(path)));
  return given.filter((folder) => holdsOne(folder, theirs) && !holdsOne(folder, others));
}

/** The texts under these keys, at any depth. */
function valuesUnder(keys: string[], json: unknown): string[] {
  if (typeof json !== 'object' || json === null) return [];
  return Object.entries(json).flatMap(([key, value]: [string, unknown]) =>
    typeof value === 'string' ? (value && keys.includes(key) ? [value] : []) : valuesUnder(keys, value),
  );
}

function holdsAny(json: unknown, texts: Set<string>): boolean {
  if (typeof json === 'string') return texts.has(json);
  return (
    typeof json === 'object' && json !== null && Object.values(json).some((value) => holdsAny(value, texts))
  );
}

/** Without the entries of its lists that are `unwanted`, and without such keys. */
function without(json: JsonObject, unwanted: (value: unknown) => boolean): JsonObject {
  const shorten = (value: unknown): unknown =>
    isList(value)
      ? value.filter((entry) => !unwanted(entry))
      : isObject(value)
        ? without(value, unwanted)
        : value;
  return Object.fromEntries(
    Object.entries(json).flatMap(([key, value]) => (unwanted(key) ? [] : [[key, shorten(value)]])),
  );
}
