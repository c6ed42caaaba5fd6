import {
  checkEmail,
  checkNewPassword,
  checkUsername,
  type Mocambola,
  type MocambolaFields,
  type SignUp,
  tidied,
  unstoredFields,
} from '../../domain/directory.js';
import { Failure, isFailure, onFailure } from '../../domain/failure.js';
import type { Place } from '../../domain/saber.js';
import { filterByWords } from '../../domain/text.js';
import { type Connection, requireLogin } from '../../engine/connection.js';
import { destination, placeFilter, type PlaceNames } from '../../engine/places.js';
import { recordAction } from '../../engine/record.js';
import { writeAndConfirm } from '../../engine/write.js';
import type { Proof } from '../../sdk/resources/mocambolas.js';
import { fixedToken } from '../../sdk/scope.js';
import { applyEdit, type Created, type Edit, type Editable } from './edit.js';

export interface Account {
  mocambola: Mocambola;
  /** Where the calls about it go, `client.files.avatar` included. */
  place: Place;
}

export async function listMocambolas(
  connection: Connection,
  words = '',
  within: PlaceNames = {},
): Promise<Mocambola[]> {
  const { mocambolas } = connection.client;
  const { galaxia_smid, mucua_smid } = await placeFilter(connection, within);
  const everyone = await mocambolas.find().catch((error: unknown) => {
    if (isFailure(error, 'not_offered', 'rejected')) return mocambolas.list();
    throw error;
  });
  return filterByWords(everyone, words, ({ username, name }) => [username, name])
    .filter((each) => !galaxia_smid || each.galaxia_smid === galaxia_smid)
    .filter((each) => !mucua_smid || each.mucua_smid === mucua_smid)
    .sort((first, second) => first.username.localeCompare(second.username));
}

/** Without a username, whoever is logged in. */
export async function findAccount(connection: Connection, given?: string): Promise<Account> {
  const username = given?.trim().normalize('NFC') ?? (await requireLogin(connection));
  if (!username) throw new Failure('username_missing', {});
  const account = await lookUpAccount(connection, username);
  if (!account) throw new Failure('unknown_mocambola', { username });
  return account;
}

/** All that can be checked before asking for a password. */
export async function checkSignUp(
  connection: Connection,
  given: MocambolaFields & { username: string },
): Promise<void> {
  const { username, email } = tidied(given);
  checkUsername(username);
  checkEmail(email);
  // A mucua that hides its accounts from visitors refuses a taken name itself.
  const taken = await lookUpAccount(connection, username).catch(
    onFailure(['login_needed', 'not_allowed'], undefined),
  );
  if (taken) throw new Failure('username_taken', { username });
}

/** Needs no login, and leaves the present one as it is. */
export async function signUp(connection: Connection, form: SignUp): Promise<Created<Mocambola>> {
  const { password, recovery_answer, ...given } = form;
  const fields = tidied(given);
  checkNewPassword(password);
  if (Boolean(fields.recovery_question) !== Boolean(recovery_answer))
    throw new Failure('recovery_incomplete', {});
  await checkSignUp(connection, fields);

  const place = await destination(connection);
  const look = async (): Promise<Mocambola | undefined> =>
    (await lookUpAccount(connection, fields.username))?.mocambola;
  const create = (): Promise<Mocambola | null> =>
    connection.client.mocambolas.create(place, { ...fields, password, recovery_answer });
  const record =
    (await writeAndConfirm(connection, {
      send: create,
      look,
      about: { command: 'mocambolas create', subject: fields.username, isSecret: true },
    })) ?? (await look());
  if (!record) throw new Failure('edit_ignored', { fields: 'username' });
  const works = await passwordWorks(connection, record.username, password);
  return { record, notStored: [...unstoredFields(fields, record), ...(works ? [] : ['password'])] };
}

/** Without a username, whoever is logged in. */
export async function editMocambola(
  connection: Connection,
  given: string | undefined,
  edit: Edit<MocambolaFields & { recovery_answer?: string }>,
): Promise<Mocambola> {
  const { recovery_answer, ...givenFields } = edit.fields ?? {};
  const fields: MocambolaFields = tidied(givenFields);
  checkEmail(fields.email);
  const account = await findAccount(connection, given);
  return recordAction(connection, 'mocambolas edit', async (within) => {
    // The question goes with its answer, so that no undo can bring back one without the other.
    if (recovery_answer)
      await setAnswer(
        within,
        account,
        tidied({ recovery_question: fields.recovery_question }),
        recovery_answer,
      );
    return applyEdit(within, editableMocambola(within, account), { ...edit, fields });
  });
}

export function editableMocambola(
  { client: { mocambolas } }: Connection,
  { mocambola: { username }, place }: Account,
): Editable<Mocambola, MocambolaFields> {
  return {
    label: { kind: 'mocambola', id: username, name: username },
    read: () => mocambolas.get(place, username),
    update: (current, changes) => mocambolas.update(place, current, changes),
    addPicture: (file) => mocambolas.addPicture(place, username, file),
    removePicture: ({ file }) => mocambolas.removePicture(place, username, file.hash_sum),
  };
}

/** No reply shows an answer, and a mucua may ignore it with no error, so trying it is the only check. */
async function setAnswer(
  connection: Connection,
  { mocambola, place }: Account,
  question: MocambolaFields,
  recovery_answer: string,
): Promise<void> {
  const { mocambolas } = connection.client;
  const changes = { ...question, recovery_answer };
  await requireLogin(connection);
  await writeAndConfirm<unknown>(connection, {
    about: { command: 'mocambolas edit', subject: mocambola.username, isSecret: true },
    send: () => mocambolas.update(place, mocambola, changes),
    look: () =>
      mocambolas
        .recover(place, mocambola.username, recovery_answer)
        .then(() => true, onFailure(['wrong_answer'], false)),
    ifNotShown: () => new Failure('edit_ignored', { fields: 'recovery_answer' }),
  });
}

/** No reply shows a password, so trying it is the only check. */
function passwordWorks({ client }: Connection, username: string, password: string): Promise<boolean> {
  return client.session.login(username, password).then(() => true, onFailure(['wrong_password'], false));
}

/** An account of another mucua may not answer under this one's address, so it is searched for too. */
async function lookUpAccount(connection: Connection, username: string): Promise<Account | undefined> {
  const { mocambolas } = connection.client;
  const usual = await destination(connection);
  const mocambola =
    (await mocambolas.get(usual, username).catch(onFailure(['not_found'], undefined))) ??
    (await mocambolas.find(username).catch(onFailure(['not_offered'], []))).find(
      (each) => each.username === username,
    );
  if (!mocambola) return undefined;
  const galaxia_smid = mocambola.galaxia_smid ?? usual.galaxia_smid;
  return { mocambola, place: { galaxia_smid, mucua_smid: mocambola.mucua_smid ?? usual.mucua_smid } };
}

/** `undefined` when the mocambola has no picture. */
export function avatarOf({ client }: Connection, { mocambola, place }: Account): Promise<Buffer | undefined> {
  return client.files.avatar(mocambola, place);
}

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
  const works = (): Promise<boolean> => passwordWorks(connection, mocambola.username, password);
  const write = (): Promise<boolean> => mocambolas.setPassword(place, password, proof).then(works);
  const isSet = await writeAndConfirm(connection, {
    send: write,
    look: works,
    about: { command: 'mocambolas password', subject: mocambola.username, isSecret: true },
  });
  if (!isSet) throw new Failure('edit_ignored', { fields: 'password' });
}
