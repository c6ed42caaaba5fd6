import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PRACTICE_ACCOUNT } from '../../src/demo/seed/network.js';
import type { Saber } from '../../src/sdk/index.js';
import type { Command, Rig } from './rig.js';

const BBX = fileURLToPath(new URL('../../bin/bbx.js', import.meta.url));

export const BARE_NODE: Command = { argv: [process.execPath, '-e', '0'] };

/** Makes the command line with which one person runs the built bbx. */
export type User = (...args: string[]) => Command;

/** Someone with a saved profile and login. */
export async function loggedInUser(rig: Rig, server: string): Promise<User> {
  const bbx = userWith({ BBX_HOME: rig.folder() });
  const { username, password } = PRACTICE_ACCOUNT;
  await rig.run({ ...bbx('login', server, '--username', username, '--password-stdin'), stdin: password });
  return bbx;
}

/** A cron job's first run: nothing is saved, and the command itself logs in. */
export function unattendedUser(rig: Rig, server: string): User {
  const passwordFile = join(rig.folder(), 'password');
  writeFileSync(passwordFile, PRACTICE_ACCOUNT.password);
  return userWith({
    BBX_HOME: rig.folder(),
    BBX_SERVER: server,
    BBX_USERNAME: PRACTICE_ACCOUNT.username,
    BBX_PASSWORD_FILE: passwordFile,
  });
}

/** Sends files on one connection into a midia that exists, with a token at hand: the least that can be done. */
export function curlUpload(server: string, token: string, midia: Saber, paths: string[]): Command {
  const url = `${server}/api/v2/${midia.galaxia_smid}/${midia.mucua_smid}/acervo/upload/${midia.smid}`;
  // An empty Expect spares curl a round trip.
  const options = ['-sS', '--fail', '-H', 'Expect:', '-H', `Authorization: Bearer ${token}`];
  const requests = paths.flatMap((path) => ['--next', ...options, '-F', `arquivo=@"${path}"`, url]);
  return { argv: ['curl', ...requests.slice(1)] };
}

/** Fetches every address into a folder, on six connections, with nothing to find out first. */
export function curlParallel(rig: Rig, urls: string[], ...options: string[]): Command {
  const folder = rig.folder();
  const together = ['--parallel', '--parallel-immediate', '--parallel-max', '6'];
  const requests = urls.flatMap((url, index) => ['-o', join(folder, String(index)), url]);
  return { argv: ['curl', '-sS', '--fail', ...together, ...options, ...requests] };
}

export function userWith(env: Record<string, string>): User {
  return (...args) => ({ argv: [process.execPath, BBX, ...args], env });
}
