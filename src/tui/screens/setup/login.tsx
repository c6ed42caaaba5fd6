import type { ReactNode } from 'react';
import { Failure } from '../../../domain/failure.js';
import { pastedToken } from '../../../domain/token.js';
import { openOnDesktop } from '../../../engine/web-page.js';
import { logIn, webLoginAddress } from '../../../features/setup/login.js';
import { saveAsCurrentProfile } from '../../../features/setup/profiles.js';
import { useApp, useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import type { ScreenProps } from '../../routes/route.js';

export function LoginScreen({ params }: ScreenProps): ReactNode {
  const { navigation } = useApp();
  return <LoginForm isNewMucua={params.connected !== undefined} onDone={() => navigation.back()} />;
}

interface LoginFormProps {
  /** The members-only screen that waits behind it. */
  reason?: string;
  /** The screens have just connected to it. */
  isNewMucua?: boolean;
  onDone?(): void;
}

export function LoginForm({ reason, isNewMucua, onDone }: LoginFormProps): ReactNode {
  const { app, t } = useScreen();
  const { connection, dialogs, navigation } = app;
  const { session, site, host, target } = connection;

  async function finish(): Promise<void> {
    onDone?.();
    app.say('good', t('session.welcome', { username: session.username }));
    await saveAsCurrentProfile(connection);
  }

  async function byNextcloud(): Promise<void> {
    const address = await webLoginAddress(connection);
    const text = t((await openOnDesktop(host, address)) ? 'login.web_opened' : 'login.web_address', {
      address,
    });
    const pasted = await dialogs.ask('Nextcloud', '', { text, isSecret: true });
    if (pasted === undefined) return;
    const token = pastedToken(pasted);
    if (!token) throw new Failure('bad_token', {});
    await app.busy(session.logInWithToken(token));
    await finish();
  }

  const hint = target.isPractice ? t('login.practice_hint') : isNewMucua ? t('connect.done') : undefined;
  return (
    <Form
      title={t('route.login')}
      note={reason ? t('login.needed_for', { screen: reason }) : site}
      fields={[
        { name: 'username', label: t('field.username'), required: t('failure.username_missing'), hint },
        {
          name: 'password',
          label: t('field.password'),
          required: t('failure.password_missing'),
          isSecret: true,
          hint,
        },
      ]}
      submitLabel={t('route.login')}
      onSubmit={async ({ username = '', password = '' }, submitting) => {
        await logIn(submitting, username, password);
        await finish();
      }}
      keys={[
        { keys: ['ctrl+n'], label: 'Nextcloud', hint: true, run: byNextcloud },
        {
          keys: ['ctrl+f'],
          label: t('login.forgot'),
          hint: true,
          run: () => navigation.go('mocambola/recovery_password'),
        },
      ]}
    />
  );
}
