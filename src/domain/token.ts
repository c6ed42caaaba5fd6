import { isObject, numberOf, parseJson, textOf } from './json.js';

export interface Claims {
  username?: string;
  /** On the mucua's clock, in milliseconds. */
  expiresAt?: number;
}

/** What a JWT says of itself, unverified. An opaque token says nothing. */
export function claimsOf(token: string): Claims {
  const payload = parseJson(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
  if (!isObject(payload)) return {};
  const exp = numberOf(payload.exp);
  return { username: textOf(payload.sub), expiresAt: exp === undefined ? undefined : exp * 1000 };
}

/** The token in what someone pasted: bare, after `Bearer`, quoted, or the mucua's whole JSON reply. */
export function pastedToken(text: string): string | undefined {
  const json = parseJson(text);
  const token = (isObject(json) ? textOf(json.access_token) : text)
    ?.trim()
    .replace(/^["']|["']$/g, '')
    .replace(/^bearer\s+/i, '');
  return token && /^[\x21-\x7e]+$/.test(token) ? token : undefined;
}
