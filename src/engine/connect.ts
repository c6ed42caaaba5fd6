/** Opens a `Connection`: the client, the session and the mucua's folders. */
import { EventEmitter } from 'node:events';
import { resolve } from 'node:path';
import { siteAddress } from '../domain/address.js';
import { Failure } from '../domain/failure.js';
import { pastedToken } from '../domain/token.js';
import { MAX_SECRET_BYTES, readSmallFile, secretIn } from '../files/small-file.js';
import { Client, createClient } from '../sdk/client.js';
import type { ProxySettings, Trace } from '../sdk/http/options.js';
import { type Environment, mucuaFolders } from '../store/folders.js';
import { FORMATS } from '../store/formats.js';
import { profileNamed } from '../store/settings.js';
import { SharedLog } from '../store/shared-log.js';
import { learnedFile } from '../store/small-files.js';
import type { Store } from '../store/store.js';
import { adapterFor } from './adapter.js';
import { changeRecorder, forgetPrivate } from './catalog/forget.js';
import {
  type Connection,
  type ConnectionEvents,
  loginStoreOf,
  practiceFolder,
  readAuthorities,
} from './connection.js';
import { destination } from './places.js';
import { Session, type SessionSources } from './session.js';
import {
  type Choices,
  chooseTarget,
  type Host,
  hostForProfile,
  type PracticeServer,
  type Target,
} from './target.js';
import { privateItemsRecorder } from './unlisted.js';

export interface ConnectionRequest {
  host: Host;
  store: Store;
  target: Target;
  choices: Choices;
  onTrace?: (trace: Trace) => void;
}

export async function connect(request: ConnectionRequest): Promise<Connection> {
  const { host, store, target, choices, onTrace } = request;
  const events = new EventEmitter<ConnectionEvents>();
  const { profile } = target;
  const { caFile } = profile;
  const folders = mucuaFolders(store.folders, profile.server);
  const learned = learnedFile(folders);
  const practice = target.isPractice
    ? await host.startPractice({ folder: practiceFolder(store) })
    : undefined;

  // Closing stops the running reads. Otherwise they would see an outage and wait for it to end.
  const closing = new AbortController();
  const stop = (): void => closing.abort();
  EventEmitter.setMaxListeners(0, closing.signal);
  host.signal.addEventListener('abort', stop);
  if (host.signal.aborted) stop();

  const session = new Session(
    () => client,
    practice ? practiceLogin(practice) : loginSources(request),
    () => forgetPrivate(folders),
  );
  session.subscribe((change) => {
    if (change === 'expiry' && target.name) store.credentials.markExpired(target.name, profile.server);
  });
  const recorders = [changeRecorder(folders, () => session.username ?? null), privateItemsRecorder(folders)];
  const client: Client = createClient({
    server: practice?.url ?? profile.server,
    ca: caFile && (() => readAuthorities(caFile)),
    trust: profile.trust,
    insecure: profile.insecure,
    proxy: practice ? undefined : proxyFrom(host.env),
    timeoutSeconds: choices.timeoutSeconds,
    waitSeconds: choices.waitSeconds,
    parallel: choices.parallel,
    signal: closing.signal,
    credentials: session,
    mediaBase: learned.read()?.mediaBase,
    onMediaBase: (mediaBase) => learned.merge({ mediaBase }),
    onSaber: (news) => recorders.forEach((record) => record(news)),
    thumbnailVerdicts: new SharedLog<boolean>(FORMATS.thumbnails, folders),
    onTrace(trace) {
      if (Number(trace.outcome) < 500) events.emit('reached');
      onTrace?.(trace);
    },
    onOutage: (outage) => events.emit('outage', outage),
    adapter: adapterFor(profile, folders, (api) => destination({ ...connection, client: new Client(api) })),
  });

  async function close(): Promise<void> {
    stop();
    host.signal.removeEventListener('abort', stop);
    await client.close();
    await practice?.close();
  }
  const connection: Connection = {
    client,
    site: client.site,
    onEvent: () => undefined,
    session,
    target,
    choices,
    host,
    store,
    folders,
    learned,
    memory: {},
    events,
    close,
  };
  return connection;
}

/** A connection to a saved profile, with the same time limits. Whoever opens it closes it. */
export async function connectToProfile(
  { host, store, choices }: Connection,
  name: string,
): Promise<Connection> {
  const profile = profileNamed(await store.settings.read(), name);
  if (!profile) throw new Failure('unknown_profile', { name });
  const { timeoutSeconds, waitSeconds, parallel, offline } = choices;
  return connect({
    host: hostForProfile(host, name, profile),
    store,
    target: { name, profile, isPractice: false },
    choices: { profile: name, timeoutSeconds, waitSeconds, parallel, offline },
  });
}

/** A connection to an address, by its saved profile if it has one. Whoever opens it closes it. */
export async function connectToServer(
  from: Connection,
  address: string,
  trust?: string,
): Promise<Connection> {
  const { store } = from;
  const server = siteAddress(address);
  const { timeoutSeconds, waitSeconds, parallel } = from.choices;
  const choices = { server, trust, timeoutSeconds, waitSeconds, parallel };
  const host = hostForProfile(from.host, server, { server });
  const target = chooseTarget(choices, host, await store.settings.read());
  if (!target) throw new Failure('no_server', {});
  return connect({ host, store, target, choices });
}

function practiceLogin({ account }: PracticeServer): SessionSources {
  return { account: { username: account.username, password: () => Promise.resolve(account.password) } };
}

function loginSources({ host, store, target }: ConnectionRequest): SessionSources {
  const { BBX_TOKEN, BBX_USERNAME: username, BBX_PASSWORD_FILE: passwordFile } = host.env;
  const token = BBX_TOKEN ? pastedToken(BBX_TOKEN) : undefined;
  if (BBX_TOKEN && !token) throw new Failure('bad_token', {});
  if (passwordFile && !username) throw new Failure('needs_flag', { flag: 'BBX_USERNAME' });
  const accountOf = (name: string, file: string): SessionSources['account'] => ({
    username: name,
    password: async () => secretIn(await readSmallFile(resolve(host.cwd, file), MAX_SECRET_BYTES)),
  });
  if (username && passwordFile) return { token, account: accountOf(username, passwordFile) };
  const { name, profile } = target;
  if (token || !name) return { token };
  const loginStore = loginStoreOf(store, name, profile.server);
  const saved = profile.passwordFile && (profile.username ?? loginStore.read()?.username);
  return saved && profile.passwordFile ? { account: accountOf(saved, profile.passwordFile) } : { loginStore };
}

function proxyFrom(env: Environment): ProxySettings {
  const variable = (name: string): string | undefined => env[name] ?? env[name.toUpperCase()];
  return { http: variable('http_proxy'), https: variable('https_proxy'), bypass: variable('no_proxy') };
}
