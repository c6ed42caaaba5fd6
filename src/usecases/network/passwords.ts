import { Failure } from '../../domain/failure.js';
import { checkNewPassword } from '../../domain/network-fields.js';
import type { Proof } from '../../sdk/resources/mocambolas.js';
import { fixedToken } from '../../sdk/scope.js';
import type { Connection } from '../core/connection.js';
import { writeAndConfirm } from '../core/writes.js';
import { type Account, passwordOpens } from './mocambolas.js';

/** `account` comes from `findAccount`. */
export async function changePassword(
  connection: Connection,
  account: Account,
  current: string,
  password: string,
): Promise<void> {
  checkNewPassword(password);
  if (!current) throw new Failure('password_missing', {});
  // Logging in first tells a wrong password from the mucua's other refusals.
  const token = await connection.client.session.login(account.mocambola.username, current);
  await setPassword(connection, account, token, password, { password: current });
}

/** Needs no login, and leaves the present one as it is. */
export async function recoverPassword(
  connection: Connection,
  account: Account,
  answer: string,
  password: string,
): Promise<void> {
  checkNewPassword(password);
  if (!answer) throw new Failure('wrong_answer', {});
  const token = await connection.client.mocambolas.recover(account.place, account.mocambola.username, answer);
  await setPassword(connection, account, token, password, { recovery_answer: answer });
}

async function setPassword(
  connection: Connection,
  { mocambola, place }: Account,
  token: string,
  password: string,
  proof: Proof,
): Promise<void> {
  const { mocambolas } = connection.client.using({ credentials: fixedToken(token) });
  const opens = (): Promise<boolean> => passwordOpens(connection, mocambola.username, password);
  const write = (): Promise<boolean> => mocambolas.setPassword(place, password, proof).then(opens);
  const isSet = await writeAndConfirm(connection, { send: write, look: opens });
  if (!isSet) throw new Failure('edit_ignored', { fields: 'password' });
}
