import { type ReactNode, useState } from 'react';
import { checkNewPassword } from '../../../domain/directory.js';
import {
  type Account,
  changePassword,
  findAccount,
  recoverPassword,
} from '../../../features/directory/mocambolas.js';
import type { Words } from '../../../present/i18n.js';
import { checkedBy } from '../../kit/checks.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import type { Values } from '../../kit/use-draft.js';

export function newPasswordFields(
  words: Words,
  label: string = words.t('directory.new_password'),
): FormField[] {
  const { t } = words;
  const matches = checkedBy(
    words,
    (again: string, { password }: Values) => password && checkNewPassword(password, again),
  );
  return [
    { name: 'password', label, required: t('failure.password_missing'), isSecret: true },
    { name: 'again', label: t('directory.password_again'), required: true, isSecret: true, check: matches },
  ];
}

export function PasswordScreen(): ReactNode {
  const { app, words, t } = useScreen();
  return (
    <Form
      title={t('route.password')}
      fields={[
        {
          name: 'current',
          label: t('directory.current_password'),
          required: t('failure.password_missing'),
          isSecret: true,
        },
        ...newPasswordFields(words),
      ]}
      submitLabel={t('form.save')}
      onSubmit={async ({ current = '', password = '' }, connection) => {
        const account = await findAccount(connection);
        await changePassword(connection, account, current, password);
        app.leaveChanged('good', t('directory.password_changed', { username: account.mocambola.username }));
      }}
    />
  );
}

/** First the account, to learn its question; then the answer and the new password. */
export function RecoveryScreen(): ReactNode {
  const { app, words, t } = useScreen();
  const [account, setAccount] = useState<Account>();
  if (!account) {
    return (
      <Form
        key="account"
        title={t('route.recovery')}
        fields={[{ name: 'username', label: t('field.username'), required: t('failure.username_missing') }]}
        submitLabel={t('form.continue')}
        onSubmit={async ({ username }, connection) => setAccount(await findAccount(connection, username))}
      />
    );
  }
  const { username, recovery_question } = account.mocambola;
  return (
    <Form
      key="answer"
      title={recovery_question ?? t('route.recovery')}
      note={username}
      fields={[
        { name: 'answer', label: t('directory.recovery_answer'), required: true, isSecret: true },
        ...newPasswordFields(words),
      ]}
      submitLabel={t('form.save')}
      onSubmit={async ({ answer = '', password = '' }, connection) => {
        await recoverPassword(connection, account, answer, password);
        app.leaveChanged('good', t('directory.password_changed', { username }));
      }}
    />
  );
}
