import type { ReactNode } from 'react';
import { checkEmail, checkUsername } from '../../../domain/directory.js';
import type { Connection } from '../../../engine/connection.js';
import { editMocambola, findAccount, signUp } from '../../../features/directory/mocambolas.js';
import type { Words } from '../../../present/i18n.js';
import { checkedBy } from '../../kit/checks.js';
import { useScreen } from '../../kit/context.js';
import { Form } from '../../kit/form.js';
import type { FormField } from '../../kit/form-row.js';
import { Loaded } from '../../kit/notice.js';
import { changedValues, type Values } from '../../kit/use-draft.js';
import { useLoad } from '../../kit/use-load.js';
import type { ScreenProps } from '../../routes/route.js';
import { newPasswordFields } from './password-forms.js';

function profileFields(words: Words): FormField[] {
  const { t } = words;
  const isBadEmail = checkedBy(words, checkEmail);
  return [
    { name: 'name', label: t('field.name') },
    {
      name: 'email',
      label: t('field.email'),
      check: (value) => isBadEmail(value.trim()) && t('form.invalid', { field: t('field.email') }),
    },
    { name: 'recovery_question', label: t('directory.recovery_question'), hint: t('form.hint.recovery') },
  ];
}

/** A new question needs its answer. Left empty beside the old question, the old answer stays. */
function answerField({ t }: Words, oldQuestion: string): FormField {
  return {
    name: 'recovery_answer',
    label: t('directory.recovery_answer'),
    isSecret: true,
    hint: oldQuestion ? t('form.hint.keep_answer') : undefined,
    check: (value, { recovery_question }) =>
      recovery_question && recovery_question !== oldQuestion && !value ? t('form.required') : undefined,
  };
}

export function SignUpScreen(): ReactNode {
  const { app, words, t } = useScreen();

  async function create(
    { username = '', password = '', name, email, recovery_question, recovery_answer }: Values,
    connection: Connection,
  ): Promise<void> {
    const said = {
      name: name || undefined,
      email: email || undefined,
      recovery_question: recovery_question || undefined,
    };
    const { record, notStored } = await signUp(connection, {
      ...said,
      username,
      password,
      recovery_answer: recovery_answer || undefined,
    });
    app.changed();
    if (connection.session.username === undefined) app.navigation.replace('login');
    else app.navigation.back();
    if (notStored.length > 0) app.say('bad', t('item.unstored', { fields: notStored.join(', ') }));
    else app.say('good', t('account.created', { username: record.username }));
  }

  return (
    <Form
      title={t('route.sign_up')}
      fields={[
        {
          name: 'username',
          label: t('field.username'),
          required: t('failure.username_missing'),
          check: checkedBy(words, (value: string) => checkUsername(value.trim())),
        },
        ...newPasswordFields(words, t('field.password')),
        ...profileFields(words),
        answerField(words, ''),
      ]}
      draft="mocambola new"
      submitLabel={t('form.create')}
      onSubmit={create}
    />
  );
}

export function MocambolaEditScreen({ params }: ScreenProps): ReactNode {
  const { app, words } = useScreen();
  const load = useLoad('account', (connection) => findAccount(connection, params.username));
  return (
    <Loaded load={load}>
      {({ mocambola: { username, name, email, recovery_question } }) => {
        const initial = { name: name ?? '', email: email ?? '', recovery_question: recovery_question ?? '' };
        return (
          <Form
            title={words.t('route.edit_profile')}
            note={username}
            fields={[...profileFields(words), answerField(words, initial.recovery_question)]}
            initial={initial}
            draft={`mocambola edit ${username}`}
            submitLabel={words.t('form.save')}
            onSubmit={async (values, connection) => {
              await editMocambola(connection, username, { fields: changedValues(values, initial) });
              app.leaveChanged('good', words.t('item.saved'));
            }}
          />
        );
      }}
    </Loaded>
  );
}
