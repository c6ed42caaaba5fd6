import { resolve } from 'node:path';
import { parseFingerprint } from '../../domain/address.js';
import { Failure } from '../../domain/failure.js';
import { LOCALES, parseLocale } from '../../domain/locale.js';
import { PICTURE_SETTINGS } from '../../domain/pictures.js';
import { MAX_PER_PAGE } from '../../domain/search.js';
import { chosen, wholeNumber } from '../../domain/text.js';
import { type Connection, readAuthorities } from '../../engine/connection.js';
import { destination } from '../../engine/places.js';
import { MAX_SECRET_BYTES, readSmallFile, secretIn } from '../../files/small-file.js';
import { parametersOf } from '../../sdk/adapt/bind.js';
import { WANTS } from '../../sdk/adapt/wants.js';
import { OPERATION_NAMES, type OperationName, OPERATIONS } from '../../sdk/operations.js';
import type { Profile, Settings } from '../../store/settings.js';
import type { Store } from '../../store/store.js';
import { saveInProfile } from './profiles.js';

export type SettingValue = string | number | boolean | null;

/** Settings of bbx itself. An empty text restores the default. */
const GENERAL: Record<string, (text: string) => Partial<Settings>> = {
  locale: (text) => ({ locale: text ? (parseLocale(text) ?? refuse('locale', text, LOCALES)) : undefined }),
  'per-page': (text) => ({ perPage: text ? wholeNumber('per-page', text, 1, MAX_PER_PAGE) : undefined }),
  slow: (text) => ({ slow: text === 'auto' ? undefined : parseOnOff('slow', text) }),
  pictures: (text) => ({ pictures: text ? chosen('pictures', text, PICTURE_SETTINGS) : undefined }),
};

/** A new pin or authority replaces what was saved: a forgotten `insecure` or an old pin would be used instead. */
const NO_TRUST = { caFile: undefined, trust: undefined, insecure: undefined };

/** Settings of one mucua's profile. */
const OF_PROFILE: Record<
  string,
  (text: string, connection: Connection) => Promise<Partial<Profile>> | Partial<Profile>
> = {
  galaxia: async (galaxia, connection) => ({
    galaxia: galaxia ? (await destination(connection, { galaxia })).galaxia_smid : undefined,
    mucua: undefined,
  }),
  mucua: async (mucua, connection) => ({
    mucua: mucua ? (await destination(connection, { mucua })).mucua_smid : undefined,
  }),
  'ca-file': async (text, { host }) => {
    if (!text) return { caFile: undefined };
    const caFile = resolve(host.cwd, text);
    await readAuthorities(caFile);
    return { ...NO_TRUST, caFile };
  },
  trust: (text) => (text ? { ...NO_TRUST, trust: parseFingerprint(text) } : { trust: undefined }),
  insecure: (text) => ({ insecure: parseOnOff('insecure', text) || undefined }),
  username: (text) => ({ username: text.trim() || undefined }),
  'password-file': async (text, { host }) => {
    if (!text) return { passwordFile: undefined };
    const passwordFile = resolve(host.cwd, text);
    if (!secretIn(await readSmallFile(passwordFile, MAX_SECRET_BYTES)))
      throw new Failure('password_missing', {});
    return { passwordFile };
  },
  'strip-location': (text) => ({ stripLocation: parseOnOff('strip-location', text) || undefined }),
  'backup-folder': async (text, { host }) => {
    const { existingBackup } = await import('../backup/bag.js');
    return { backupFolder: text ? existingBackup(resolve(host.cwd, text)) : undefined };
  },
};

const OPERATION_PREFIX = 'operations.';
export const SETTING_NAMES = [...Object.keys(GENERAL), ...Object.keys(OF_PROFILE)];

export function readSettings(settings: Settings, profile: Profile | undefined): Record<string, SettingValue> {
  const overrides = Object.entries(profile?.operations ?? {});
  return {
    locale: settings.locale ?? null,
    'per-page': settings.perPage ?? null,
    slow: settings.slow ?? null,
    pictures: settings.pictures ?? null,
    galaxia: profile?.galaxia ?? null,
    mucua: profile?.mucua ?? null,
    'ca-file': profile?.caFile ?? null,
    trust: profile?.trust ?? null,
    insecure: profile?.insecure ?? null,
    username: profile?.username ?? null,
    'password-file': profile?.passwordFile ?? null,
    'strip-location': profile?.stripLocation ?? null,
    'backup-folder': profile?.backupFolder ?? null,
    ...Object.fromEntries(overrides.map(([name, call]) => [OPERATION_PREFIX + name, call])),
  };
}

export function checkSettingName(name: string): void {
  if (!name.startsWith(OPERATION_PREFIX)) {
    if (!SETTING_NAMES.includes(name)) refuse('KEY', name, [...SETTING_NAMES, `${OPERATION_PREFIX}NAME`]);
  } else if (!OPERATION_NAMES.some((operation) => name === OPERATION_PREFIX + operation)) {
    refuse(`${OPERATION_PREFIX}NAME`, name, OPERATION_NAMES);
  }
}

/** `connection` is opened only for a setting that belongs to a profile. */
export async function writeSetting(
  store: Store,
  connection: () => Promise<Connection>,
  name: string,
  text: string,
): Promise<void> {
  checkSettingName(name);
  const general = GENERAL[name]?.(text);
  if (general) {
    await store.settings.update((settings) => Object.assign(settings, general));
    return;
  }
  const opened = await connection();
  const changes = await OF_PROFILE[name]?.(text, opened);
  await saveInProfile(
    opened,
    changes ??
      withOverride(opened.target.profile, name.slice(OPERATION_PREFIX.length) as OperationName, text),
  );
}

function withOverride(profile: Profile, operation: OperationName, text: string): Partial<Profile> {
  const { [operation]: previous, ...others } = profile.operations ?? {};
  if (!text) return { operations: others };
  const [, method, path] =
    /^\s*(GET|POST|PUT|PATCH|DELETE)\s+(?:\S*\/api\/v2)?(\/[\w{}./-]*)\s*$/i.exec(text) ?? [];
  if (!method || !path) throw new Failure('bad_override', { value: text });
  checkFillable(operation, path);
  return { operations: { ...others, [operation]: `${method.toUpperCase()} ${path}` } };
}

/** Only the calls that bbx adapts can be given values that their usual path lacks. */
function checkFillable(operation: OperationName, path: string): void {
  const usual = OPERATIONS[operation].path;
  const unknownParameter = parametersOf(path).find((name) => !parametersOf(usual).includes(name));
  if (unknownParameter !== undefined && !WANTS[operation])
    throw new Failure('unfillable_override', { operation, name: `{${unknownParameter}}`, path: usual });
}

function parseOnOff(name: string, text: string): boolean | undefined {
  if (!text) return undefined;
  if (/^(on|true|yes|1)$/i.test(text)) return true;
  return /^(off|false|no|0)$/i.test(text) ? false : refuse(name, text, ['on', 'off']);
}

function refuse(name: string, value: string, choices: readonly string[]): never {
  throw new Failure('bad_choice', { name, value, choices: choices.join(', ') });
}
