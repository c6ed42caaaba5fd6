/** The sums of the files and the words that were withdrawn. They are all that is kept of an erased item. */
import { randomBytes } from 'node:crypto';
import { Failure } from '../domain/failure.js';
import { searchForm, termsOf } from '../domain/match.js';
import { holdsShortName, partsOfName } from '../domain/short-name.js';
import { shortDigest } from '../domain/sums.js';
import type { MucuaFolders } from './folders.js';
import { FORMATS, pathOf } from './formats.js';
import { SharedLog } from './shared-log.js';

/** Each is `algorithm:digest`, a checksum of an unknown kind, a picture's key, or an `erasedKey`. */
export function withdrawnSums(folders: MucuaFolders): string[] {
  return new SharedLog<string>(FORMATS.withdrawn, folders).values();
}

/** Fails if the disk did not take them: the files could then go public again. */
export function addWithdrawnSums(folders: MucuaFolders, sums: string[]): void {
  const log = new SharedLog<string>(FORMATS.withdrawn, folders);
  for (const sum of sums) log.set(sum, sum);
  const saved = new Set(withdrawnSums(folders));
  if (!sums.every((sum) => saved.has(sum)))
    throw new Failure('local_fault', { path: pathOf(FORMATS.withdrawn, folders), code: 'EIO' });
}

/** Says of a withdrawn sum that its file was erased too. */
export function erasedKey(sum: string): string {
  return `erased:${sum}`;
}

const MOST_DIGESTS = 10_000;

interface Withdrawal {
  salt: string;
  /** For each word that was typed, its forms, each as the digests of its parts. */
  terms: string[][][];
  /** The digests of `partsOfName`. */
  parts: string[];
  /** The history's entries that withdrew these words. */
  actions: string[];
}

/** It keeps no word, only salted digests. They show no name, but would confirm a guess. */
export class WithdrawnWords {
  readonly #log: SharedLog<Withdrawal>;
  #all: Withdrawal[];
  readonly #salt: string;
  /** Most words of a path come again in the next. */
  readonly #digests = new Map<string, string>();

  constructor(private readonly folders: MucuaFolders) {
    this.#log = new SharedLog(FORMATS.withdrawnWords, folders);
    this.#all = this.#log.values();
    this.#salt = this.#all[0]?.salt ?? randomBytes(16).toString('base64url');
  }

  get isEmpty(): boolean {
    return this.#all.length === 0;
  }

  /** Fails if the disk did not take them. Undoing `action` lifts them. */
  add(words: string, action?: string): void {
    const salt = this.#salt;
    const terms = termsOf(words)
      .map((forms) => forms.map((form) => this.#digestsOf(salt, form)).filter((parts) => parts.length > 0))
      .filter((forms) => forms.length > 0);
    if (terms.length === 0) return;
    const key = keyOf(terms);
    const actions = [...(this.#log.get(key)?.actions ?? []), ...(action ? [action] : [])];
    const parts = partsOfName(words).map((part) => this.#digestOf(salt, part));
    this.#log.set(key, { salt, terms, parts, actions });
    this.#all = this.#log.values();
    if (!new SharedLog(FORMATS.withdrawnWords, this.folders).get(key))
      throw new Failure('local_fault', { path: pathOf(FORMATS.withdrawnWords, this.folders), code: 'EIO' });
  }

  /** Words that another action withdrew too still hold. */
  lift(action: string): void {
    for (const each of this.#all.filter(({ actions }) => actions.includes(action))) {
      const actions = each.actions.filter((other) => other !== action);
      this.#log.set(keyOf(each.terms), actions.length > 0 ? { ...each, actions } : undefined);
    }
    this.#all = this.#log.values();
  }

  /** Whether a text holds, as whole words, all those of one withdrawal, or a short form of its name. `AnaLima2` holds `ana` and `lima`. */
  areIn(text: string): boolean {
    const apart = text.normalize('NFC').replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ');
    const forms = `${searchForm(text)} ${searchForm(text, ' ')} ${searchForm(apart)}`;
    const bySalt = new Map<string, Set<string>>();
    return this.#all.some(({ salt, terms, parts }) => {
      const held = bySalt.get(salt) ?? new Set(this.#digestsOf(salt, forms));
      bySalt.set(salt, held);
      const isHeld = (digest: string): boolean => held.has(digest);
      if (terms.every((term) => term.some((form) => form.every(isHeld)))) return true;
      return parts.some(isHeld) && holdsShortName(text, parts, (word) => this.#digestOf(salt, word));
    });
  }

  #digestsOf(salt: string, form: string): string[] {
    return [...new Set(form.match(/\p{L}+|\d+/gu))].map((word) => this.#digestOf(salt, word));
  }

  #digestOf(salt: string, word: string): string {
    if (this.#digests.size > MOST_DIGESTS) this.#digests.clear();
    const salted = `${salt} ${word}`;
    const digest = this.#digests.get(salted) ?? shortDigest(salted);
    this.#digests.set(salted, digest);
    return digest;
  }
}

function keyOf(terms: Withdrawal['terms']): string {
  return shortDigest(terms.map(String).sort().join(' '));
}
