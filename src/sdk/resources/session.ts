import type { Mocambola } from '../../domain/directory.js';
import { Failure, isFailure } from '../../domain/failure.js';
import { isList, isObject } from '../../domain/json.js';
import type { Api } from '../api.js';
import { decodeMocambola, decodeToken } from '../decode.js';

export class SessionCalls {
  constructor(private readonly api: Api) {}

  /** Gives the token; the client does not keep it. */
  async login(username: string, password: string): Promise<string> {
    try {
      return await this.api.call('login', { form: { username, password } }, decodeToken);
    } catch (error) {
      throw isFailure(error, 'not_allowed', 'rejected') ? new Failure('wrong_password', {}) : error;
    }
  }

  refresh(): Promise<string> {
    return this.api.call('refreshToken', {}, decodeToken);
  }

  /** Proves the session. `null` when the mucua accepts it without saying whose it is. */
  logged(): Promise<Mocambola | null> {
    return this.api.call('logged', {}, (json) => decodeMocambola(json) ?? null);
  }

  /** From a list of roles, or a map from galaxia to roles. */
  permissions(): Promise<string[]> {
    return this.api.call('permissions', {}, (json) => {
      const roles = isObject(json) ? Object.values(json).flat() : (json ?? []);
      return isList(roles) ? [...new Set(roles.filter((role) => typeof role === 'string'))] : undefined;
    });
  }

  /** The Nextcloud page, for a browser. */
  async webLoginAddress(): Promise<string> {
    return this.api.site + (await this.api.prepare('webLogin', {})).target;
  }
}
