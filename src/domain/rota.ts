import { Failure } from './failure.js';

/** A git remote to another mucua. A mucua that lists bare addresses gives the address as the name too. */
export interface Rota {
  name: string;
  uri: string;
  smid?: string;
}

const REMOTE_NAME = /^[\p{L}\d_]([\p{L}\d_.-]{0,98}[\p{L}\d_-])?$/u;
/** A URL, `user@host:path` or a path on the mucua's disk. Git would run `helper::…`, and read `-…` as an option. */
const REMOTE_ADDRESS =
  /^((ssh|git|git\+ssh|https?|file):\/\/[^-\s]\S*|(\w[\w.-]*@)?(\w[\w.-]*|\[[\da-f:]+\])(:(?!:|\/\/)\S+)?|\/.+)$/i;

export function parseRota(typedName: string, typedUri: string): Rota {
  const [name, uri] = [typedName.trim().normalize('NFC'), typedUri.trim()];
  if (!REMOTE_NAME.test(name) || /\.\.|\.lock$/.test(name)) throw new Failure('bad_rota_name', { name });
  if (!REMOTE_ADDRESS.test(uri) || !/[@:/.]/.test(uri) || /\p{C}/u.test(uri))
    throw new Failure('bad_rota_uri', { uri });
  return { name, uri };
}

/** A profile's name may hold a port, which a rota's may not. */
export function rotaNameFor(profile: string): string {
  return profile.replace(/[^\p{L}\d_.-]|\.(?=\.|$|lock$)/gu, '-');
}
