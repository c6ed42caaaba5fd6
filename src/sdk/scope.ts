import { Failure } from '../domain/failure.js';
import type { Patience } from './http/retry.js';

/** Where the token comes from. */
export interface Credentials {
  /** The token to send now, if any. It may refresh or log in first. */
  token(scope: Scope): Promise<string | undefined>;
  /** The mucua no longer accepts `refused`. Gives another token, or none to go on as a visitor. */
  replace(refused: string, scope: Scope): Promise<string | undefined>;
}

/** What one caller asks of its calls. */
export interface Scope extends Patience {
  /** Never fall back to reading as a visitor, who does not see private items. */
  asMember?: boolean;
  /** Work that nobody waits for: a listing asks for one page at a time. */
  isBackground?: boolean;
  /** Leave the token to expire rather than refresh it. */
  passive?: boolean;
  /** Stands in for the client's credentials. */
  credentials?: Credentials;
}

export function fixedToken(token: string | undefined): Credentials {
  return {
    token: () => Promise.resolve(token),
    replace: () => Promise.reject(new Failure('session_ended', {})),
  };
}
