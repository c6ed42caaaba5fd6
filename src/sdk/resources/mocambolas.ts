import type { ByteSource } from '../../domain/bytes.js';
import type { Mocambola, MocambolaFields, SignUp } from '../../domain/directory.js';
import { Failure, isFailure } from '../../domain/failure.js';
import type { Place } from '../../domain/saber.js';
import { readRecord } from '../absence.js';
import type { Api } from '../api.js';
import { decodeMocambola, decodeToken, listOf } from '../decode.js';
import { everyPage } from '../listing.js';
import { placePath } from './saberes.js';

/** What shows that an account is one's own. */
export type Proof = { password: string } | { recovery_answer: string };

export class MocambolaCalls {
  constructor(private readonly api: Api) {}

  /** Needs a login; `find` does not. */
  list(): Promise<Mocambola[]> {
    return this.api.call('listMocambolas', {}, listOf(decodeMocambola));
  }

  find(keywords = ''): Promise<Mocambola[]> {
    return everyPage(this.api, 'findMocambolas', { keywords }, decodeMocambola);
  }

  get(place: Place, username: string): Promise<Mocambola> {
    const read = {
      name: 'getMocambola',
      path: { ...placePath(place), username },
      decode: decodeMocambola,
    } as const;
    return readRecord(this.api, read, username, async () => {
      const listed = await this.find(username).catch((error: unknown) => {
        if (isFailure(error, 'not_offered', 'rejected')) return this.list();
        throw error;
      });
      const found = listed.find((each) => each.username === username);
      return (
        found && { g: found.galaxia_smid ?? place.galaxia_smid, m: found.mucua_smid ?? place.mucua_smid }
      );
    });
  }

  /** Needs no login. `null` when the mucua says only that it was done. */
  create(place: Place, json: SignUp): Promise<Mocambola | null> {
    return this.api.call(
      'createMocambola',
      { path: placePath(place), json },
      (reply) => decodeMocambola(reply) ?? null,
    );
  }

  /** Sends all of `current` with `changes` on top, since the mucua erases what a PUT omits. */
  update(
    place: Place,
    { username, raw }: Mocambola,
    changes: MocambolaFields & { recovery_answer?: string },
  ): Promise<void> {
    const path = { ...placePath(place), username };
    return this.api.act('updateMocambola', { path, json: { ...raw, ...changes } });
  }

  /** Acts on whoever is logged in. */
  setPassword(place: Place, new_password: string, proof: Proof): Promise<void> {
    return this.api.act('setPassword', { path: placePath(place), form: { new_password, ...proof } });
  }

  /** Gives a token, with which `setPassword` can follow. */
  async recover(place: Place, username: string, recovery_answer: string): Promise<string> {
    try {
      const input = { path: placePath(place), form: { username, recovery_answer } };
      return await this.api.call('recoverAccount', input, decodeToken);
    } catch (error) {
      const isRefusal =
        isFailure(error, 'not_allowed') || (isFailure(error, 'rejected') && error.facts.status === 400);
      throw isRefusal ? new Failure('wrong_answer', {}) : error;
    }
  }

  addPicture(place: Place, username: string, file: ByteSource): Promise<void> {
    return this.api.act('addAvatar', { path: { ...placePath(place), username }, file });
  }

  removePicture(place: Place, username: string, hash_sum: string): Promise<void> {
    return this.api.act('removeAvatar', { path: { ...placePath(place), username, hash_sum } });
  }
}
