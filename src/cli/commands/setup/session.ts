import { whoIsLoggedIn } from '../../../usecases/setup/index.js';
import type { Invocation } from '../../invocation.js';

export async function logout(invocation: Invocation): Promise<void> {
  const { output, words, host } = invocation;
  const { session, site: server, target } = await invocation.connection();
  const wasLoggedIn = session.current !== undefined;
  session.logOut();
  if (!target.isPractice && (host.env.BBX_TOKEN || host.env.BBX_PASSWORD_FILE))
    output.warn(words.t('logout.variables'));
  await output.done(words.t(wasLoggedIn ? 'logout.done' : 'logout.already', { server }), {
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
