import type { Account } from '../../mucua.js';
import { type Asked, found, placeOf, Refusal, requiredText, type Route, SUCCESS } from '../../route.js';
import { serveThumbnail } from '../../serve-file.js';
import { tokenFor } from '../../tokens.js';
import { changed, FINDING, optionalText, pageMatching, withoutPicture, withPicture } from './records.js';

const PROFILE_FIELDS = ['username', 'name?', 'email?', 'recovery_question?'];
const WRONG_SECRET = 'Incorrect username or password';

function accountNamed({ mucua, params }: Asked): Account {
  return found(mucua.db.all('mocambolas').find(({ username }) => username === params.username));
}

/** One's own account, or anyone's for a pajé. */
function editableAccount(asked: Asked): Account {
  const account = accountNamed(asked);
  if (asked.user?.smid !== account.smid && !asked.user?.roles.includes('mucua.paje'))
    throw new Refusal(401, 'Mocambola não é pajé');
  return account;
}

/** What the body omits is erased. */
function described({ body }: Asked): Pick<Account, 'name' | 'email' | 'recovery_question'> {
  return {
    name: optionalText(body.name) ?? '',
    email: optionalText(body.email),
    recovery_question: optionalText(body.recovery_question),
  };
}

function signUp(asked: Asked): Account {
  const { mucua, body } = asked;
  const [username, password, place] = [
    requiredText(body, 'username'),
    requiredText(body, 'password'),
    placeOf(asked),
  ];
  if (mucua.db.get('secrets', username)) throw new Refusal(400, 'Mocambola já existe');
  mucua.db.put('secrets', { smid: username, password, answer: optionalText(body.recovery_answer) });
  return mucua.db.put('mocambolas', {
    ...mucua.newRecord(username),
    ...place,
    ...described(asked),
    username,
    roles: [],
  });
}

function editProfile(asked: Asked): Account {
  const { db } = asked.mucua;
  const account = editableAccount(asked);
  const answer = optionalText(asked.body.recovery_answer);
  if (answer) db.put('secrets', { ...found(db.get('secrets', account.username)), answer });
  return changed(asked, 'mocambolas', account, described(asked));
}

function setPassword({ mucua, body, user }: Asked): unknown {
  const secrets = found(mucua.db.get('secrets', found(user).username));
  const password = requiredText(body, 'new_password');
  const isProven =
    body.password === secrets.password || (secrets.answer && body.recovery_answer === secrets.answer);
  if (!isProven) throw new Refusal(400, WRONG_SECRET);
  mucua.db.put('secrets', { ...secrets, password });
  return SUCCESS;
}

function recover({ mucua, body }: Asked): unknown {
  const username = requiredText(body, 'username');
  if (mucua.db.get('secrets', username)?.answer !== requiredText(body, 'recovery_answer'))
    throw new Refusal(400, WRONG_SECRET);
  return tokenFor(mucua, username);
}

export const mocambolaRoutes: Route[] = [
  {
    name: 'list_users',
    call: 'GET /users',
    needs: 'member',
    answer: ({ mucua }) => mucua.db.all('mocambolas'),
  },
  {
    name: 'find_mocambolas',
    call: 'GET /mocambola/find',
    takes: FINDING,
    answer: (asked) =>
      pageMatching(asked, asked.mucua.db.all('mocambolas'), ({ username, name }) => `${username} ${name}`),
  },
  { name: 'get_mocambola', call: 'GET /{g}/{m}/mocambola/{username}', answer: accountNamed },
  {
    name: 'create_mocambola',
    call: 'POST /{g}/{m}/mocambola',
    takes: { json: [...PROFILE_FIELDS, 'password', 'recovery_answer?'] },
    answer: signUp,
  },
  {
    name: 'update_mocambola',
    call: 'PUT /{g}/{m}/mocambola/{username}',
    needs: 'member',
    takes: { json: [...PROFILE_FIELDS, 'recovery_answer?'] },
    answer: editProfile,
  },
  {
    name: 'set_password',
    call: 'POST /{g}/{m}/mocambola/password',
    needs: 'member',
    takes: { form: ['new_password', 'password?', 'recovery_answer?'] },
    answer: setPassword,
  },
  {
    name: 'recover',
    call: 'POST /{g}/{m}/mocambola/recover',
    takes: { form: ['username', 'recovery_answer'] },
    answer: recover,
  },
  {
    name: 'add_avatar',
    call: 'POST /{g}/{m}/mocambola/content/{username}',
    needs: 'member',
    takes: { file: true },
    answer: (asked) => withPicture(asked, 'mocambolas', editableAccount(asked)),
  },
  {
    name: 'remove_avatar',
    call: 'DELETE /{g}/{m}/mocambola/content/{username}/{hash_sum}',
    needs: 'member',
    answer: (asked) => withoutPicture(asked, 'mocambolas', editableAccount(asked)),
  },
  {
    name: 'avatar',
    call: 'GET /{g}/{m}/mocambola/thumbnail/{username}/{hash_sum}',
    media: true,
    answer: (asked) => serveThumbnail(asked, accountNamed(asked), asked.params.hash_sum),
  },
];
