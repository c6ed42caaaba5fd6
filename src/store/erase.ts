/**
 * Takes some items out of all that bbx keeps on this computer. Journals and the history lose just those items' lines.
 * Any other file is found by the items' smids, so a new format is covered without a change here.
 */
import { type Dirent, existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve } from 'node:path';
import { isList, isObject, type JsonObject, parseJson } from '../domain/json.js';
import type { MucuaFolders } from './folders.js';
import { folderOf, FORMATS, pathOf } from './formats.js';
import { namesIn, removeTree, writePrivateFile } from './json-file.js';
import { LineLog } from './line-log.js';
import { answerFile, removeMembersAnswers, textAnswerName } from './small-files.js';

/** The keys whose values name an item or one of its files. */
const NAMING_KEYS = ['title', 'slug', 'name', 'path', 'url', 'fetchedFrom'];
const JOURNALS = [FORMATS.importJournal, FORMATS.attachmentJournal, FORMATS.recreationJournal];
/** They hold what sheets, notes, photos and documents say, and name no item. */
const TEXT_CACHES = /^(notes|sheets|digests|documents)\b/;

/** Also in the folders of this computer's other mucuas, since a synced item has the same smid on each. */
export function eraseItems(folders: MucuaFolders, smids: string[]): void {
  const [states, caches] = [dirname(folders.state), dirname(folders.cache)];
  for (const name of new Set([...namesIn(states), ...namesIn(caches)]))
    new Eraser({ state: join(states, name), cache: join(caches, name) }, smids).erase();
}

class Eraser {
  readonly #smids: Set<string>;
  readonly #done = new Set<string>();

  constructor(
    private readonly folders: MucuaFolders,
    smids: string[],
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
      for (const name of namesIn(folder)) if (name.endsWith('.jsonl')) this.#fromJournal(join(folder, name));
    }
    for (const path of filesIn(state)) if (!this.#done.has(path)) this.#fromOtherFile(path);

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
    const keepsForOthers = linesOf(takenOut).some(({ smid }) => smid && !this.#mentions(smid));
    if (!keepsForOthers && !rest.some(({ is }) => is === 'item' || is === 'create')) {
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
    this.#fromTakenOut(takenOut, names);
  }

  #fromTakenOut(path: string, names: Set<string>): void {
    const lines = linesOf(path);
    const theirs = lines.filter((line) => names.has(String(line.path)) || this.#mentions(line.smid));
    if (theirs.length === 0) return;
    for (const sidecar of theirs.flatMap(({ sidecars }) => (isList(sidecars) ? sidecars.map(String) : [])))
      if (sidecar.startsWith(dirname(path))) removeTree(sidecar);
    this.#rewrite(
      path,
      lines.filter((line) => !theirs.includes(line)),
    );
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
