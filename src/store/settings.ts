import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import type { default as Conf, Options } from 'conf';
import { Failure } from '../domain/failure.js';
import { isObject, parseJson } from '../domain/json.js';
import type { Locale } from '../domain/locale.js';
import type { PictureSetting } from '../domain/pictures.js';
import { replaceFile } from '../files/whole-file.js';
import type { Folders } from './folders.js';
import { checkVersion, FORMATS, migrated, pathOf } from './formats.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from './json-file.js';

/** A saved mucua. */
export interface Profile {
  server: string;
  /** Where writes go, by smid. */
  galaxia?: string;
  mucua?: string;
  caFile?: string;
  /** The fingerprint of the only certificate to accept. */
  trust?: string;
  insecure?: boolean;
  /** With `passwordFile`, an absolute path, they are this profile's unattended login. */
  username?: string;
  passwordFile?: string;
  /** Uploads are sent without their position, unless a flag says otherwise. */
  stripLocation?: boolean;
  /** An absolute path: the backup that `backup create` updates when it is given none. */
  backupFolder?: string;
  /** `METHOD /path` by operation name, for a mucua that differs from the table. */
  operations?: Record<string, string>;
}

export interface Settings {
  /** The profile in use. */
  current?: string;
  /** A login made it current in place of another, and nobody has chosen since. */
  isCurrentUnchosen?: boolean;
  profiles: Record<string, Profile>;
  locale?: Locale;
  perPage?: number;
  /** Unset: on over SSH. */
  slow?: boolean;
  /** Unset: `auto`. */
  pictures?: PictureSetting;
}

export class SettingsStore {
  readonly path: string;

  constructor(private readonly folders: Folders) {
    this.path = pathOf(FORMATS.settings, folders);
  }

  async read(): Promise<Settings> {
    // conf creates its folder even to read, and a command that saves nothing must not need one.
    return existsSync(this.path) ? this.#contentOf(await this.#open()) : { profiles: {} };
  }

  /** Reads again first, since another run may have written meanwhile. */
  async update(change: (settings: Settings) => void): Promise<Settings> {
    mkdirSync(this.folders.config, { recursive: true, mode: PRIVATE_FOLDER });
    const settings = await this.read();
    change(settings);
    const { default: Conf } = await import('conf');
    const fill = (draft: string): void => {
      new Conf(optionsFor(draft)).store = { version: FORMATS.settings.version, ...settings };
      // conf does not notice a short write.
      if (parseJson(readFileSync(draft, 'utf8')) === undefined)
        throw Object.assign(new Error('Short write'), { code: 'ENOSPC', syscall: 'write' });
    };
    replaceFile(this.path, fill, { mode: PRIVATE_FILE });
    return settings;
  }

  async #open(): Promise<Conf> {
    const { default: Conf } = await import('conf');
    try {
      return new Conf(optionsFor(this.path));
    } catch (error) {
      throw error instanceof SyntaxError ? new Failure('store_damaged', { path: this.path }) : error;
    }
  }

  #contentOf(conf: Conf): Settings {
    const stored = conf.store;
    checkVersion(FORMATS.settings, stored, this.path);
    const json = { profiles: {}, ...migrated(FORMATS.settings, stored) };
    const isProfile = (value: unknown): boolean => isObject(value) && typeof value.server === 'string';
    if (!isObject(json.profiles) || !Object.values(json.profiles).every(isProfile)) {
      throw new Failure('store_damaged', { path: this.path });
    }
    return json;
  }
}

function optionsFor(path: string): Options<Record<string, unknown>> {
  return {
    cwd: dirname(path),
    configName: basename(path),
    fileExtension: '',
    configFileMode: PRIVATE_FILE,
    accessPropertiesByDotNotation: false,
  };
}

export function profileNamed(settings: Settings, name: string): Profile | undefined {
  return Object.hasOwn(settings.profiles, name) ? settings.profiles[name] : undefined;
}
