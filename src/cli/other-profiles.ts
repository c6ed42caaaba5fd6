import { Failure } from '../domain/failure.js';
import { hostForProfile, PRACTICE } from '../engine/target.js';
import { type Words, wordsFor } from '../present/i18n.js';
import { mucuaFolders } from '../store/folders.js';
import { folderOf, FORMATS } from '../store/formats.js';
import { namesIn } from '../store/json-file.js';
import { profileNamed } from '../store/settings.js';
import { createInvocation, type Invocation } from './invocation.js';
import type { Output } from './output.js';

/** The same command line, aimed at a saved profile. Whoever asks for it closes it. */
export function invocationFor(
  invocation: Invocation,
  name: string,
  output: Output = invocation.output,
): Invocation {
  const { host, settings, options } = invocation;
  const profile = name === PRACTICE ? undefined : profileNamed(settings, name);
  if (!profile) throw new Failure('unknown_profile', { name });
  return createInvocation({
    ...invocation,
    output,
    words: wordsForProfile(invocation, name),
    host: hostForProfile(host, name, profile),
    options: { ...options, profile: name },
  });
}

export function wordsForProfile({ words }: Invocation, profile: string): Words {
  return wordsFor(words.locale, { profile });
}

export function everyProfile({ settings }: Invocation): string[] {
  const names = Object.keys(settings.profiles).filter((name) => name !== PRACTICE);
  if (names.length === 0) throw new Failure('no_profiles', {});
  return names;
}

/** Those that have a backup, or that this computer uploads to. If there are none, all count, so that it does not pass in silence. */
export function profilesToBackUp(invocation: Invocation): string[] {
  const names = everyProfile(invocation);
  const needing = new Set(profilesLackingBackup(invocation));
  const wanted = names.filter(
    (name) => invocation.settings.profiles[name]?.backupFolder ?? needing.has(name),
  );
  return wanted.length > 0 ? wanted : names;
}

/** A neighbour's backup has the records of these uploads, but often not their files. */
export function profilesLackingBackup({ settings, store }: Invocation): string[] {
  const profiles = Object.entries(settings.profiles).filter(([name]) => name !== PRACTICE);
  const backedUp = new Set(profiles.flatMap(([, { server, backupFolder }]) => (backupFolder ? server : [])));
  const hasUploads = (server: string): boolean =>
    namesIn(folderOf(FORMATS.importJournal, mucuaFolders(store.folders, server))).length > 0;
  return profiles.flatMap(([name, { server }]) => (!backedUp.has(server) && hasUploads(server) ? name : []));
}

export function noteUnusedLogin({ host: { env }, output, t }: Invocation): void {
  if (env.BBX_TOKEN || env.BBX_PASSWORD_FILE) output.note(t('overview.own_logins'));
}
