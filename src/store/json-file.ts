import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { codeOf } from '../domain/failure.js';
import { parseJson } from '../domain/json.js';
import { replaceFile } from '../files/whole-file.js';
import { checkVersion, type Format, migrated } from './formats.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** A small private JSON file with a format version, replaced whole or not at all. */
export class JsonFile<T extends object> {
  protected readonly dropsOlder: boolean = false;

  constructor(
    readonly path: string,
    private readonly format: Format,
  ) {}

  read(): T | undefined {
    const bytes = unlessAbsent(() => readFileSync(this.path));
    if (!bytes) return undefined;
    const json = parseJson(bytes.toString());
    checkVersion(this.format, json, this.path);
    if (this.dropsOlder && json.version !== this.format.version && !this.format.migrate) return undefined;
    const { version, ...value } = migrated(this.format, json);
    return value as T;
  }

  write(value: T): void {
    writePrivateFile(this.path, `${JSON.stringify({ version: this.format.version, ...value })}\n`);
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}

/** A `JsonFile` that bbx can do without. A damaged one reads as absent, and a full disk is no error. */
export class CacheFile<T extends object> extends JsonFile<T> {
  protected override readonly dropsOlder = true;

  override read(): T | undefined {
    try {
      return super.read();
    } catch {
      return undefined;
    }
  }

  override write(value: T): void {
    ignoreDiskErrors(() => super.write(value));
  }

  override remove(): void {
    ignoreDiskErrors(() => super.remove());
  }

  merge(changes: Partial<T>): void {
    this.write({ ...this.read(), ...changes } as T);
  }
}

/** For a file that bbx can do without: a full or read-only disk is then no error. */
export function ignoreDiskErrors(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** Replaces the file whole or not at all. */
export function writePrivateFile(path: string, content: string | Buffer, { fsync = true } = {}): void {
  mkdirSync(dirname(path), { recursive: true, mode: PRIVATE_FOLDER });
  replaceFile(path, content, { mode: PRIVATE_FILE, fsync });
}

/** Gives `undefined` when the file is not there. */
export function unlessAbsent<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function removeTree(path: string): void {
  rmSync(path, { recursive: true, force: true });
}
