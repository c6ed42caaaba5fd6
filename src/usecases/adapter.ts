import type { Adapter } from '../sdk/api.js';
import type { Method } from '../sdk/operations.js';
import type { MucuaFolders } from '../store/folders.js';
import type { Profile } from '../store/settings.js';

/** Applies the profile's `operations.NAME` settings. */
export function adapterFor(profile: Profile, _folders: MucuaFolders): Adapter {
  return (name, call) => {
    const [method, path] = profile.operations?.[name]?.split(' ') ?? [];
    return Promise.resolve(path ? { ...call, method: method as Method, path } : call);
  };
}
