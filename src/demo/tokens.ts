import { createHmac } from 'node:crypto';
import type { Account, Mucua } from './mucua.js';
import { Refusal } from './route.js';

// Everyone knows the practice password, so a secret key would protect nothing.
const SIGNING_KEY = 'bbx practice mucua';

const encode = (part: object): string => Buffer.from(JSON.stringify(part)).toString('base64url');
const signatureOf = (text: string): string =>
  createHmac('sha256', SIGNING_KEY).update(text).digest('base64url');

export function tokenFor(mucua: Mucua, username: string): { access_token: string; token_type: string } {
  const exp = mucua.now() / 1000 + mucua.behaviour.tokenSeconds;
  const text = `${encode({ alg: 'HS256', typ: 'JWT' })}.${encode({ sub: username, exp })}`;
  return { access_token: `${text}.${signatureOf(text)}`, token_type: 'bearer' };
}

/** A bad token is refused even on a public read. */
export function accountOf(mucua: Mucua, authorization: string | undefined): Account | undefined {
  if (!authorization) return undefined;
  const [header, payload = '', signature] = authorization.replace(/^Bearer /, '').split('.');
  if (signature === signatureOf(`${header}.${payload}`)) {
    const { sub, exp } = JSON.parse(Buffer.from(payload, 'base64url').toString()) as {
      sub: string;
      exp: number;
    };
    const account = mucua.db.all('mocambolas').find(({ username }) => username === sub);
    if (account && exp * 1000 > mucua.now()) return account;
  }
  throw new Refusal(401, 'Token inválido');
}
