import { Failure } from '../domain/failure.js';
import { hostForProfile, PRACTICE } from '../engine/target.js';
import { type Words, wordsFor } from '../present/i18n.js';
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

/** A profile without a backup folder wants no backup. If none has one, all count, so that it does not pass in silence. */
export function backedUpProfiles(invocation: Invocation): string[] {
  const names = everyProfile(invocation);
  const backedUp = names.filter((name) => invocation.settings.profiles[name]?.backupFolder);
  return backedUp.length > 0 ? backedUp : names;
}

export function noteUnusedLogin({ host: { env }, output, t }: Invocation): void {
  if (env.BBX_TOKEN || env.BBX_PASSWORD_FILE) output.note(t('overview.own_logins'));
}
