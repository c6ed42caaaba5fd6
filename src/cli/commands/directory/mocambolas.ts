import { checkNewPassword, type MocambolaFields, recordJson } from '../../../domain/directory.js';
import { Failure } from '../../../domain/failure.js';
import { directory } from '../../../engine/places.js';
import {
  changePassword,
  checkSignUp,
  editMocambola,
  findAccount,
  listMocambolas,
  recoverPassword,
  signUp,
} from '../../../features/directory/mocambolas.js';
import { secretIn } from '../../../files/small-file.js';
import { mocambolaRows, rolesOf } from '../../../present/directory/directory.js';
import { safeLine } from '../../../present/safe.js';
import type { OptionsOf } from '../../definition.js';
import type { Invocation } from '../../invocation.js';
import { ask, canPrompt, readStandardInput } from '../../prompt.js';
import type { MOCAMBOLA_EDIT_OPTIONS, MOCAMBOLA_OPTIONS, PASSWORD_OPTIONS } from './definitions.js';
import { editFrom, warnOfUnstored } from './edit.js';

export async function list(invocation: Invocation): Promise<void> {
  const { args, choices, output, t } = invocation;
  await output.list({
    rows: await listMocambolas(await invocation.connection(), args.join(' '), choices),
    columns: [
      { header: t('field.username'), value: ({ username }) => username },
      { header: t('field.name'), value: ({ name }) => name ?? '', flexible: true },
      { header: t('field.email'), value: ({ email }) => email ?? '', flexible: true, dim: true },
      { header: t('field.roles'), value: rolesOf, flexible: true },
    ],
    fields: (row) => [row.username, row.name, row.email, rolesOf(row)],
    json: (row) => recordJson(row),
    empty: t('search.none'),
  });
}

export async function show(invocation: Invocation): Promise<void> {
  const { args, output, words } = invocation;
  const connection = await invocation.connection();
  const { mocambola } = await findAccount(connection, args[0]);
  await output.details(mocambolaRows(mocambola, await directory(connection), words), recordJson(mocambola));
}

export async function create(invocation: Invocation<typeof MOCAMBOLA_OPTIONS>): Promise<void> {
  const { args, options, output, t } = invocation;
  const connection = await invocation.connection();
  const fields = { ...fieldsFrom(options), username: args[0] ?? '' };
  await checkSignUp(connection, fields);
  // The answer can only be given now, so a person is not left to find that out later.
  if (canPrompt(invocation))
    fields.recovery_question ??= await ask(invocation, t('directory.ask_question'), '--recovery-question');
  const [password = '', recovery_answer] = await readSecrets(
    invocation,
    fields.recovery_question?.trim() ? ['new_password', 'recovery_answer'] : ['new_password'],
  );
  const { record, notStored } = await signUp(connection, { ...fields, password, recovery_answer });
  warnOfUnstored(invocation, notStored);
  if (!recovery_answer) output.warn({ kind: 'directory_no_recovery', username: record.username });
  await output.done(t('directory.signed_up', { username: record.username }), recordJson(record));
}

export async function edit(invocation: Invocation<typeof MOCAMBOLA_EDIT_OPTIONS>): Promise<void> {
  const { args, options, output, t } = invocation;
  const connection = await invocation.connection();
  const changes = await editFrom(invocation, 'mocambolas', fieldsFrom(options));
  const record = await editMocambola(connection, args[0], changes);
  await output.done(t('directory.saved', { name: record.username }), recordJson(record));
  const [avatar, another] = record.content;
  if (options.picture && avatar && another)
    output.note(t('directory.avatar_is_first', { name: avatar.name ?? avatar.hash_sum }));
}

export async function password(invocation: Invocation): Promise<void> {
  const connection = await invocation.connection();
  const account = await findAccount(connection);
  const [current = '', next = ''] = await readSecrets(invocation, ['current_password', 'new_password']);
  await changePassword(connection, account, current, next);
  await reportPassword(invocation, account.mocambola.username);
}

export async function recover(invocation: Invocation): Promise<void> {
  const { args, output, t } = invocation;
  const connection = await invocation.connection();
  const given = args[0] ?? (await ask(invocation, t('login.ask_username'), 'USERNAME'));
  const account = await findAccount(connection, given);
  const { username, recovery_question } = account.mocambola;
  if (recovery_question && canPrompt(invocation)) output.aside(safeLine(recovery_question));
  const [answer = '', next = ''] = await readSecrets(invocation, ['recovery_answer', 'new_password']);
  await recoverPassword(connection, account, answer, next);
  await reportPassword(invocation, username);
}

async function reportPassword(
  { host: { env }, output, words, target }: Invocation,
  username: string,
): Promise<void> {
  if (!target()?.isPractice && env.BBX_PASSWORD_FILE && env.BBX_USERNAME === username)
    output.warn({ kind: 'directory_password_file', path: env.BBX_PASSWORD_FILE });
  await output.done(words.t('directory.password_changed', { username }), { username });
}

function fieldsFrom(options: OptionsOf<typeof MOCAMBOLA_OPTIONS>): MocambolaFields {
  return { name: options.name, email: options.email, recovery_question: options.recoveryQuestion };
}

type Secret = 'current_password' | 'new_password' | 'recovery_answer';

/** Typed unseen at a terminal, or one a line on standard input. No flag takes them. */
export async function readSecrets(
  invocation: Invocation<typeof PASSWORD_OPTIONS>,
  wanted: Secret[],
): Promise<string[]> {
  const { options, host, t } = invocation;
  if (options.passwordStdin && !host.stdin.isTTY) {
    const lines = secretIn(await readStandardInput(invocation)).split(/\r?\n/);
    if (lines.length === wanted.length) return lines;
    const expected = wanted.map((secret, index) => `${index + 1}. ${t(`directory.${secret}`)}`).join('; ');
    throw new Failure('secret_lines', { expected });
  }

  const typed = (label: string): Promise<string> =>
    ask(invocation, `${label}:`, '--password-stdin', { secret: true });
  const secrets: string[] = [];
  for (const secret of wanted) {
    const answer = await typed(t(`directory.${secret}`));
    if (secret === 'new_password')
      checkNewPassword(answer, answer && (await typed(t('directory.password_again'))));
    secrets.push(answer);
  }
  return secrets;
}
