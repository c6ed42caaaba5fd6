import { onFailure } from '../../domain/failure.js';
import { type Connection, withScope } from '../../engine/connection.js';
import { fixedToken } from '../../sdk/scope.js';

export interface Identity {
  username: string | undefined;
  name: string | null;
  email: string | null;
  /** `null` when the mucua does not say. */
  roles: string[] | null;
}

function rolesOf({ client }: Connection): Promise<string[] | null> {
  return client.session.permissions().catch(onFailure(['not_offered', 'bad_reply', 'server_error'], null));
}

export async function whoIsLoggedIn(connection: Connection): Promise<Identity> {
  const { client, session } = connection;
  const [user, roles] = await Promise.all([client.session.logged(), rolesOf(connection)]);
  return {
    username: user?.username ?? session.username,
    name: user?.name ?? null,
    email: user?.email ?? null,
    roles,
  };
}

/** Fails unless a mucua answers there. It asks as a visitor, so that a bad login does not look like a bad address. */
export async function checkReachable({ client }: Connection): Promise<void> {
  const visitor = client.using({ credentials: fixedToken(undefined) });
  await visitor.galaxias.list().catch(onFailure(['login_needed'], undefined));
}

/** A mistyped address must show at once, so no outage is waited for. Stopping `asking` stops it. */
export function checkNewAddress(connection: Connection, asking: Connection): Promise<void> {
  return checkReachable(withScope(connection, { signal: asking.client.api.scope.signal, waitSeconds: 0 }));
}

export function logIn({ session, client }: Connection, username: string, password: string): Promise<void> {
  return session.logIn(username.trim(), password, client.api.scope);
}

/** A refusal ends the session. */
export async function checkSession({ client }: Connection): Promise<void> {
  await client.using({ waitSeconds: 0 }).session.logged();
}

export function webLoginAddress({ client }: Connection): Promise<string> {
  return client.session.webLoginAddress();
}
