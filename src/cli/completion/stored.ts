import { SABER_KINDS } from '../../engine/catalog/catalog.js';
import { knownDirectory } from '../../engine/places.js';
import { catalogTags } from '../../features/search/stats.js';
import { SETTING_NAMES } from '../../features/setup/config.js';
import { listProfiles } from '../../features/setup/profiles.js';
import { safeLine } from '../../present/safe.js';
import type { StoredName } from '../commands/setup/definitions.js';
import type { Invocation } from '../invocation.js';

/** What Tab offers. It makes no request, since a key press must not wait for a link. */
export async function storedNames(invocation: Invocation, kind: StoredName): Promise<string[]> {
  const names = new Set(await namesOf(invocation, kind));
  // A name that had to be cleaned would no longer find its owner.
  return [...names].filter((name) => name && name === safeLine(name));
}

async function namesOf(invocation: Invocation, kind: StoredName): Promise<string[]> {
  if (kind === 'setting') return SETTING_NAMES;
  if (kind === 'profile') return (await listProfiles(invocation.store)).map(({ name }) => name);
  const connection = await invocation.silentConnection({ offline: true });
  if (kind !== 'tag') return knownDirectory(connection)[`${kind}s`].map(({ name }) => name);
  return SABER_KINDS.flatMap((saber) => catalogTags(connection, saber, {}, Infinity)?.value ?? []).map(
    ({ tag }) => tag,
  );
}
