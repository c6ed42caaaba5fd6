import { Failure } from '../../domain/failure.js';
import { forgetPrivate } from '../../engine/catalog/forget.js';
import { type Connection, loginStoreOf } from '../../engine/connection.js';
import { PRACTICE } from '../../engine/target.js';
import { mucuaFolders } from '../../store/folders.js';
import { type Profile, profileNamed, type Settings } from '../../store/settings.js';
import type { Store } from '../../store/store.js';

export interface ProfileSummary {
  name: string;
  server: string;
  current: boolean;
  username: string | null;
}

export async function listProfiles({ settings, credentials }: Store): Promise<ProfileSummary[]> {
  const { profiles, current } = await settings.read();
  return Object.entries(profiles)
    .filter(([name]) => name !== PRACTICE)
    .map(([name, { server }]) => ({
      name,
      server,
      current: name === current,
      username: credentials.read(name, server)?.username ?? null,
    }));
}

export async function selectProfile({ settings }: Store, name: string): Promise<void> {
  await settings.update((saved) => {
    requireProfile(saved, name);
    saved.current = name;
    delete saved.isCurrentUnchosen;
  });
}

/** Journals and drafts stay: they belong to the mucua, not to the profile. */
export async function removeProfile(
  { settings, credentials, folders }: Store,
  name: string,
): Promise<Profile> {
  const profile = requireProfile(await settings.read(), name);
  credentials.remove(name);
  forgetPrivate(mucuaFolders(folders, profile.server));
  await settings.update((saved) => {
    saved.profiles = Object.fromEntries(Object.entries(saved.profiles).filter(([other]) => other !== name));
    if (saved.current === name) saved.current = saved.isCurrentUnchosen = undefined;
  });
  return profile;
}

export function checkProfileName(name: string): void {
  if (name === PRACTICE || !/^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,99}$/u.test(name)) {
    throw new Failure('bad_profile_name', { name });
  }
}

/**
 * Saves `changes` in this mucua's profile, which is made if there is none: under `--profile`, else under the
 * host's name. The first profile becomes the current one. Gives its name.
 */
export async function saveInProfile(connection: Connection, changes: Partial<Profile>): Promise<string> {
  const { store, target, choices, host } = connection;
  const { server } = target.profile;
  const asked = choices.profile ?? host.env.BBX_PROFILE;
  const name = target.name ?? (asked || freeProfileName(await store.settings.read(), server));
  if (!target.isPractice) checkProfileName(name);
  await store.settings.update((settings) => {
    const saved = profileNamed(settings, name);
    settings.profiles[name] = { ...(saved?.server === server && saved), ...changes, server };
    if (!target.isPractice) settings.current ??= name;
  });
  target.name = name;
  Object.assign(target.profile, changes);
  return name;
}

/** Saves the mucua, how it is trusted and any login, and makes it the current profile. */
export async function saveAsCurrentProfile(connection: Connection): Promise<void> {
  const { store, target, session } = connection;
  if (target.isPractice) return;
  const name = await saveInProfile(connection, target.profile);
  await store.settings.update((saved) => {
    if (saved.current !== name) saved.isCurrentUnchosen = true;
    saved.current = name;
  });
  session.saveIn(loginStoreOf(store, name, target.profile.server));
}

function requireProfile(settings: Settings, name: string): Profile {
  const profile = name === PRACTICE ? undefined : profileNamed(settings, name);
  if (!profile) throw new Failure('unknown_profile', { name });
  return profile;
}

function freeProfileName(settings: Settings, server: string): string {
  const host = new URL(server).host.replace(/^\[/, 'ip').replace(/[^\w.:-]/g, '');
  for (let count = 1; ; count++) {
    const name = count === 1 ? host : `${host}-${count}`;
    if (name !== PRACTICE && !profileNamed(settings, name)) return name;
  }
}
