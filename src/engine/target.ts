import { resolve } from 'node:path';
import { parseFingerprint, siteAddress } from '../domain/address.js';
import { Failure } from '../domain/failure.js';
import type { Environment } from '../store/folders.js';
import { type Profile, profileNamed, type Settings } from '../store/settings.js';

/** What the global flags say about the mucua to use. */
export interface Choices {
  server?: string;
  profile?: string;
  demo?: boolean;
  galaxia?: string;
  mucua?: string;
  caFile?: string;
  trust?: string;
  insecure?: boolean;
  /** Read from the catalogue, without asking the mucua. */
  offline?: boolean;
  timeoutSeconds?: number;
  waitSeconds?: number;
  /** The most reads in flight. */
  parallel?: number;
}

/** The mucua that this run talks to. */
export interface Target {
  /** The saved profile, with flags and variables on top. The practice mucua's server is `demo`. */
  profile: Profile;
  /** Absent for a server that has no saved profile. */
  name?: string;
  isPractice: boolean;
  /** It is in use only because a login has added it. */
  isUnchosen?: boolean;
}

/** The profile under which the practice mucua's settings are saved. No real mucua may take the name. */
export const PRACTICE = 'demo';

/** A flag comes first, then its variable, then the profile. `undefined` when nothing names a mucua. */
export function chooseTarget(choices: Choices, host: Host, settings: Settings): Target | undefined {
  const { env } = host;
  const name = choices.profile ?? (choices.server ? undefined : env.BBX_PROFILE || undefined);
  const address = choices.server ?? (choices.profile ? undefined : env.BBX_SERVER || undefined);
  if (choices.demo || (name === PRACTICE && !address)) {
    return {
      name: PRACTICE,
      profile: { ...settings.profiles[PRACTICE], server: PRACTICE },
      isPractice: true,
    };
  }

  const server = address === undefined ? undefined : siteAddress(address);
  const candidates = name
    ? [name]
    : [env.BBX_PROFILE, settings.current, ...(server ? Object.keys(settings.profiles) : [])];
  if (name && !server && !profileNamed(settings, name)) throw new Failure('unknown_profile', { name });
  // A profile's login and trust belong to its own server only.
  const match = candidates.find((candidate) => {
    const profile = candidate ? profileNamed(settings, candidate) : undefined;
    return profile && (!server || profile.server === server);
  });
  // Where a call lives is a fact about the mucua, so a new profile for it starts with what is known.
  const operations = Object.values(settings.profiles).find((each) => each.server === server)?.operations;
  const saved = match
    ? profileNamed(settings, match)
    : server && { server, ...(operations && { operations }) };
  if (!saved) return undefined;
  const isUnchosen = settings.isCurrentUnchosen && !name && !server;
  return {
    name: match,
    profile: { ...saved, ...certificateChoices(choices, host) },
    isPractice: false,
    isUnchosen,
  };
}

/** A timer that was written for one mucua must not write to another, just because somebody has logged in there. */
export function requireChosenProfile({ target, host }: { target: Target; host: Host }): void {
  if (target.isUnchosen && !host.stdin.isTTY)
    throw new Failure('profile_unchosen', { name: target.name ?? '' });
}

/** These describe one mucua. */
const MUCUA_VARIABLES = /^BBX_(SERVER|PROFILE|TOKEN|USERNAME|PASSWORD_FILE|GALAXIA|MUCUA|TRUST)$/;

/** For work on several profiles: a password, token or default in the environment reaches only the one that it names. */
export function hostForProfile(host: Host, name: string, { server }: Profile): Host {
  const { BBX_SERVER, BBX_PROFILE } = host.env;
  if (BBX_SERVER ? siteAddress(BBX_SERVER) === server : BBX_PROFILE === name) return host;
  const shared = Object.entries(host.env).filter(([variable]) => !MUCUA_VARIABLES.test(variable));
  return { ...host, env: Object.fromEntries(shared) };
}

/** A certificate option in a flag or a variable replaces all the saved ones. */
function certificateChoices(choices: Choices, { env, cwd }: Host): Partial<Profile> {
  const caFile = choices.caFile ?? env.BBX_CA_FILE;
  const trust = choices.trust ?? env.BBX_TRUST;
  if (!caFile && !trust && !choices.insecure) return {};
  return {
    caFile: caFile ? resolve(cwd, caFile) : undefined,
    trust: trust ? parseFingerprint(trust) : undefined,
    insecure: choices.insecure || undefined,
  };
}

export type InputStream = NodeJS.ReadableStream &
  AsyncIterable<Uint8Array> & { isTTY?: boolean; setRawMode?: (raw: boolean) => unknown };
export type OutputStream = NodeJS.WritableStream & { isTTY?: boolean; columns?: number; rows?: number };

/** The practice mucuas that can be linked to each other. */
export const PRACTICE_MEMBERS = ['quintal', 'porto', 'serra'] as const;
export type PracticeMember = (typeof PRACTICE_MEMBERS)[number];

export interface PracticeServer {
  url: string;
  account: { username: string; password: string };
  close(): Promise<void>;
}

/** The process as bbx sees it. Tests hand in their own. */
export interface Host {
  env: Environment;
  cwd: string;
  stdin: InputStream;
  stdout: OutputStream;
  stderr: OutputStream;
  /** Fires on Ctrl+C, SIGTERM and a hang-up. */
  signal: AbortSignal;
  startPractice(options: {
    folder: string;
    port?: number;
    reset?: boolean;
    member?: PracticeMember;
  }): Promise<PracticeServer>;
}

export function isOverSsh(env: Environment): boolean {
  return Boolean(env.SSH_CONNECTION || env.SSH_TTY || env.SSH_CLIENT);
}
