import type { EventEmitter } from 'node:events';
import { join } from 'node:path';
import type { Directory } from '../domain/directory.js';
import { Failure, type Outage } from '../domain/failure.js';
import type { ItemLabel } from '../domain/import.js';
import type { Progress, WorkEvent } from '../domain/progress.js';
import type { Saber } from '../domain/saber.js';
import { MAX_SECRET_BYTES, readSmallFile } from '../files/small-file.js';
import type { Client } from '../sdk/client.js';
import type { Scope } from '../sdk/scope.js';
import type { MucuaFolders } from '../store/folders.js';
import type { CacheFile } from '../store/json-file.js';
import type { Learned } from '../store/small-files.js';
import type { Store } from '../store/store.js';
import type { WhyPrivate } from './gate/verdict.js';
import type { Action } from './record.js';
import type { LoginStore, Session } from './session.js';
import type { Choices, Host, Target } from './target.js';

const TRANSFER_WAIT_SECONDS = 600;

export interface ConnectionEvents {
  /** A call is waiting for the mucua to come back. */
  outage: [Outage];
  /** An answer came from the offline catalogue, copied at this ISO 8601 time. */
  offline: [copiedAt: string];
  /** A request was answered, with a status below 500. */
  reached: [];
  /** A write goes to a profile that a login made current, and that nobody chose. */
  unchosen: [];
  /** A write goes on although the history could not record it, so `undo` will not know of it. */
  unrecorded: [Failure];
  /** What happened, or may still happen, to this item without being asked for. */
  aftermath: [
    (
      | 'late_write_possible'
      | 'late_write_mended'
      | 'shared_file_dropped'
      | 'other_bytes_removed'
      | 'hidden_for_copy'
    ),
    ItemLabel,
  ];
  /** The gate has kept private an item that was to come back public. */
  held: [Saber, readonly WhyPrivate[]];
}

/** All that a feature needs to work with one mucua. Opening it sends nothing. */
export interface Connection {
  client: Client;
  /** The mucua's address, with no trailing slash. */
  site: string;
  /** Whoever started the work listens here. */
  onEvent(event: WorkEvent): void;
  session: Session;
  target: Target;
  choices: Choices;
  host: Host;
  store: Store;
  /** This mucua's own folders. */
  folders: MucuaFolders;
  learned: CacheFile<Learned>;
  /** Lasts for this run only, and shared by every scope. */
  memory: { directory?: Promise<Directory>; pageCap?: number; hidesPrivate?: boolean };
  events: EventEmitter<ConnectionEvents>;
  /** Set by `recordAction`: the history's entry that its writes go to. */
  action?: Action;
  /** Set by `withoutHistory`. */
  skipsHistory?: boolean;
  close(): Promise<void>;
}

/** The same connection with another signal, time limit or login. */
export function withScope(connection: Connection, scope: Scope): Connection {
  return { ...connection, client: connection.client.using(scope) };
}

/** The same connection, with its events going to `onEvent`. */
export function withListener(connection: Connection, onEvent: Connection['onEvent']): Connection {
  return { ...connection, onEvent };
}

export function reportProgress({ onEvent }: Connection, progress: Progress): void {
  onEvent({ is: 'progress', ...progress });
}

export function signalOf({ client }: Connection): AbortSignal | undefined {
  return client.api.scope.signal;
}

/** For uploads, downloads and other long work: waits longer in an outage and refreshes the token. */
export function forTransfer(connection: Connection, scope: Scope = {}): Connection {
  const waitSeconds = connection.choices.waitSeconds ?? TRANSFER_WAIT_SECONDS;
  return withScope(connection, { waitSeconds, passive: false, ...scope });
}

/** Fails as `login_needed` before any work is done. Gives the username. */
export async function requireLogin({ session, client }: Connection): Promise<string> {
  if (!(await session.token(client.api.scope))) throw new Failure('login_needed', {});
  return session.username || ((await client.session.logged())?.username ?? '');
}

export function practiceFolder(store: Store): string {
  return join(store.folders.state, 'practice');
}

export function loginStoreOf({ credentials }: Store, name: string, server: string): LoginStore {
  return {
    read: () => credentials.read(name, server),
    write: (login) => (login ? credentials.write(name, server, login) : credentials.remove(name)),
  };
}

/** PEM, or one certificate in DER, as browsers and Windows export it. */
export async function readAuthorities(path: string): Promise<string> {
  const bytes = await readSmallFile(path, MAX_SECRET_BYTES);
  const { X509Certificate } = await import('node:crypto');
  try {
    const first = new X509Certificate(bytes).toString();
    return bytes.includes('-----BEGIN CERTIFICATE-----') ? bytes.toString() : first;
  } catch {
    throw new Failure('bad_ca_file', { path });
  }
}
