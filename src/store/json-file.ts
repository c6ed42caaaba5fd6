import { closeSync, fsyncSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { codeOf, Failure } from '../domain/failure.js';
import { isObject, type JsonObject, parseJson } from '../domain/json.js';

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Refuses what a later bbx wrote, rather than misread or overwrite it. */
export function checkVersion(json: unknown, path: string, version: number): asserts json is JsonObject {
  if (!isObject(json) || typeof json.version !== 'number') throw new Failure('store_damaged', { path });
  if (json.version > version) throw new Failure('store_too_new', { path, version: json.version });
}

/** A small private JSON file with a format version, replaced whole or not at all. */
export class JsonFile<T extends object> {
  constructor(
    readonly path: string,
    readonly version: number,
  ) {}

  read(): T | undefined {
    let text: string;
    try {
      text = readFileSync(this.path, 'utf8');
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw error;
    }
    const json = parseJson(text);
    checkVersion(json, this.path, this.version);
    const { version, ...value } = json;
    return value as T;
  }

  write(value: T): void {
    mkdirSync(dirname(this.path), { recursive: true, mode: PRIVATE_FOLDER });
    try {
      writeFileAtomic.sync(this.path, `${JSON.stringify({ version: this.version, ...value })}\n`, {
        mode: PRIVATE_FILE,
      });
    } catch (error) {
      throw atPath(error, this.path);
    }
  }

  remove(): void {
    rmSync(this.path, { force: true });
  }
}

/** A write through a descriptor fails without a path, so a full disk would go unnamed. Gives `error` back. */
export function atPath(error: unknown, path: string): unknown {
  return codeOf(error) ? Object.assign(error as Error, { path }) : error;
}

/** For a disposable file, where a full or read-only disk must fail nothing. */
export function ignoreDiskErrors(work: () => void): void {
  try {
    work();
  } catch (error) {
    if (!codeOf(error)) throw error;
  }
}

/** A `JsonFile` whose loss costs only time: damage reads as absent, and a full disk fails nothing. */
export class CacheFile<T extends object> extends JsonFile<T> {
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

/** Makes a file's bytes, or the names in a folder, outlast a power cut. Windows cannot do so for what is opened to be read. */
export function flushToDisk(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}
