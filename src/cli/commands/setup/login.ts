import { Failure, isFailure } from '../../../domain/failure.js';
import { pastedToken } from '../../../domain/token.js';
import { secretIn } from '../../../files/small-file.js';
import type { Connection } from '../../../usecases/core/connection.js';
import { openOnDesktop } from '../../../usecases/core/web-page.js';
import { checkProfileName, logIn, rememberMucua, webLoginAddress } from '../../../usecases/setup/index.js';
import type { Invocation } from '../../invocation.js';
import { ask, canPrompt, readStandardInput } from '../../prompt.js';
import type { LOGIN_OPTIONS } from './definitions.js';
import { reach } from './reach.js';

export async function login(invocation: Invocation<typeof LOGIN_OPTIONS>): Promise<void> {
  const { args, choices, output, words } = invocation;
  if (choices.profile) checkProfileName(choices.profile);
  const server = args[0] ?? (await serverIfNeeded(invocation));
  const overrides = server ? { server } : {};
  // At a terminal, a wrong address should show before a password is asked for.
  const connection = await (canPrompt(invocation)
    ? reach(invocation, overrides)
    : invocation.connection(overrides));

  await authenticate(invocation, connection);
  await rememberMucua(connection);
  const { session, site, target } = connection;
  const facts = { username: session.username, server: site, profile: target.name };
  await output.done(words.t('login.done', facts), facts);
}

function serverIfNeeded(invocation: Invocation): Promise<string> | string | undefined {
  try {
    if (invocation.target()) return undefined;
  } catch (error) {
    // Logging in is how a new profile is made.
    if (!isFailure(error, 'unknown_profile')) throw error;
  }
  return invocation.host.env.BBX_SERVER || ask(invocation, invocation.words.t('login.ask_server'), 'SERVER');
}

async function authenticate(
  invocation: Invocation<typeof LOGIN_OPTIONS>,
  connection: Connection,
): Promise<void> {
  const { session, target } = connection;
  const { options, host, output, words } = invocation;
  const { t } = words;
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
    return session.adopt(token);
  }

  const isUnattended = target.isPractice || host.env.BBX_PASSWORD_FILE;
  if (isUnattended && !options.username && !options.passwordStdin) {
    await session.token({});
    return;
  }
  const typed =
    options.username ??
    host.env.BBX_USERNAME ??
    (await ask(invocation, t('login.ask_username'), '--username'));
  if (!typed.trim()) throw new Failure('username_missing', {});
  const password = await secret(t('login.ask_password'), '--password-stdin', options.passwordStdin);
  if (!password) throw new Failure('password_missing', {});
  await logIn(connection, typed, password);
}
