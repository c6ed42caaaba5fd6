import { Failure, isFailure } from '../../../domain/failure.js';
import { pastedToken } from '../../../domain/token.js';
import type { Connection } from '../../../engine/connection.js';
import type { Choices } from '../../../engine/target.js';
import { openOnDesktop } from '../../../engine/web-page.js';
import { checkReachable, logIn, webLoginAddress, whoIsLoggedIn } from '../../../features/setup/login.js';
import { checkProfileName, saveAsCurrentProfile } from '../../../features/setup/profiles.js';
import { secretIn } from '../../../files/small-file.js';
import { explain } from '../../../present/explain.js';
import type { Invocation } from '../../invocation.js';
import { agrees, ask, canPrompt, readStandardInput } from '../../prompt.js';
import type { LOGIN_OPTIONS } from './definitions.js';

export async function login(invocation: Invocation<typeof LOGIN_OPTIONS>): Promise<void> {
  const { args, choices, output, t } = invocation;
  if (choices.profile) checkProfileName(choices.profile);
  const server = args[0] ?? (await serverIfNeeded(invocation));
  const overrides = server ? { server } : {};
  // At a terminal, a wrong address should show before a password is asked for.
  const connection = await (canPrompt(invocation)
    ? reach(invocation, overrides)
    : invocation.connection(overrides));

  await authenticate(invocation, connection);
  await saveAsCurrentProfile(connection);
  const { session, site, target } = connection;
  const { passwordFile, username = session.username } = target.profile;
  if (passwordFile && username !== session.username) output.warn({ kind: 'login_password_file' });
  const facts = { username: session.username, server: site, profile: target.name };
  await output.done(t('login.done', facts), facts);
  announceCurrent(invocation, connection);
}

/** Saving a mucua makes it the current one, which changes where the next command goes. */
export function announceCurrent({ settings, output, t }: Invocation, { target }: Connection): void {
  const previous = settings.current;
  if (previous && previous !== target.name && !target.isPractice)
    output.note(t('login.now_current', { profile: target.name, previous }));
}

function serverIfNeeded(invocation: Invocation): Promise<string> | string | undefined {
  try {
    if (invocation.target()) return undefined;
  } catch (error) {
    // Logging in is how a new profile is made.
    if (!isFailure(error, 'unknown_profile')) throw error;
  }
  return invocation.host.env.BBX_SERVER || ask(invocation, invocation.t('login.ask_server'), 'SERVER');
}

async function authenticate(
  invocation: Invocation<typeof LOGIN_OPTIONS>,
  connection: Connection,
): Promise<void> {
  const { session, target } = connection;
  const { options, host, output, t } = invocation;
  const secret = async (question: string, flag: string, isPiped?: boolean): Promise<string> =>
    isPiped && !host.stdin.isTTY
      ? secretIn(await readStandardInput(invocation))
      : ask(invocation, question, flag, { secret: true });

  if (options.web || options.withToken) {
    if (options.web) {
      const address = await webLoginAddress(connection);
      const isOpen = await openOnDesktop(host, address);
      output.say(t(isOpen ? 'login.web_opened' : 'login.web_address', { address }));
    }
    const token = pastedToken(await secret(t('login.ask_token'), '--with-token', true));
    if (!token) throw new Failure('bad_token', {});
    return session.logInWithToken(token);
  }

  const isUnattended = session.renewsItself;
  if (isUnattended && !options.username && !options.passwordStdin) {
    await session.token({});
    return;
  }
  const typed =
    options.username ??
    host.env.BBX_USERNAME ??
    target.profile.username ??
    (await ask(invocation, t('login.ask_username'), '--username'));
  if (!typed.trim()) throw new Failure('username_missing', {});
  const password = await secret(t('login.ask_password'), '--password-stdin', options.passwordStdin);
  if (!password) throw new Failure('password_missing', {});
  await logIn(connection, typed, password);
}

/** Makes sure that a mucua answers there. At a terminal, it offers to trust an unknown certificate. */
export async function reach(invocation: Invocation, overrides: Choices): Promise<Connection> {
  const { output, words, t } = invocation;
  const connection = await invocation.connection(overrides);
  try {
    await checkReachable(connection);
  } catch (error) {
    if (!isFailure(error, 'certificate_untrusted') || !canPrompt(invocation)) throw error;
    output.say(explain(error, words).message);
    if (!(await agrees(invocation, t('login.ask_trust'), '--trust'))) throw error;
    return invocation.connection({ ...overrides, trust: error.facts.fingerprint });
  }
  return connection;
}

export async function logout(invocation: Invocation): Promise<void> {
  const { output, host, t } = invocation;
  const { session, site: server, target } = await invocation.connection();
  const wasLoggedIn = session.current !== undefined;
  session.logOut();
  if (!target.isPractice && (host.env.BBX_TOKEN || host.env.BBX_PASSWORD_FILE))
    output.warn({ kind: 'logout_variables' });
  if (target.profile.passwordFile) output.warn({ kind: 'login_password_file' });
  await output.done(t(wasLoggedIn ? 'logout.done' : 'logout.already', { server }), {
    server,
    logged_in: false,
  });
}

export async function whoami(invocation: Invocation): Promise<void> {
  const { t, format } = invocation.words;
  const connection = await invocation.connection();
  const { site, session, target } = connection;
  const user = await whoIsLoggedIn(connection);
  const { roles } = user;
  const expiresAt = session.current?.expiresAt;
  const identity = {
    ...user,
    server: site,
    profile: target.name ?? null,
    expires: expiresAt === undefined ? null : new Date(expiresAt).toISOString(),
  };
  await invocation.output.details(
    [
      [t('field.username'), identity.username],
      [t('field.name'), identity.name],
      [t('field.email'), identity.email],
      [t('field.roles'), roles && (roles.join(', ') || t('whoami.no_roles'))],
      [t('field.server'), target.isPractice ? t('demo.name') : identity.server],
      [t('field.profile'), identity.profile],
      [t('whoami.expires'), identity.expires && format.dateTime(identity.expires)],
    ],
    identity,
  );
}
