import type { ByteSource } from '../../domain/bytes.js';
import type { Mucua, NamedFields } from '../../domain/directory.js';
import type { Place } from '../../domain/saber.js';
import { readRecord, whereListed } from '../absence.js';
import type { Api } from '../api.js';
import { decodeMucua, listOf } from '../decode.js';
import { everyPage } from '../listing.js';
import { placePath } from './saberes.js';

export class MucuaCalls {
  constructor(private readonly api: Api) {}

  /** Each mucua once, although the mucua lists it once per galaxia. */
  async list(): Promise<Mucua[]> {
    const mucuas = await this.api.call('listMucuas', {}, listOf(decodeMucua));
    return [...new Map(mucuas.map((mucua) => [mucua.smid, mucua])).values()];
  }

  default(): Promise<Mucua> {
    return this.api.call('defaultMucua', {}, decodeMucua);
  }

  ofGalaxia(galaxia: string): Promise<Mucua[]> {
    return this.api.call('mucuasOfGalaxia', { path: { g: galaxia } }, listOf(decodeMucua));
  }

  find(keywords: string): Promise<Mucua[]> {
    return everyPage(this.api, 'findMucuas', { keywords }, decodeMucua);
  }

  get(place: Place): Promise<Mucua> {
    const read = { name: 'getMucua', path: placePath(place), decode: decodeMucua } as const;
    return readRecord(this.api, read, place.mucua_smid, async () =>
      whereListed(await this.list(), place.mucua_smid),
    );
  }

  /** `null` when the mucua says only that it was done. */
  create(galaxia: string, fields: NamedFields & { name: string }): Promise<Mucua | null> {
    const json = { description: '', is_public: true, ...fields };
    return this.api.call(
      'createMucua',
      { path: { g: galaxia }, json },
      (reply) => decodeMucua(reply) ?? null,
    );
  }

  /** Sends all of `current` with `changes` on top, since the mucua erases what a PUT omits. */
  update(galaxia: string, current: Mucua, changes: NamedFields): Promise<void> {
    const path = { g: galaxia, m: current.smid };
    return this.api.act('updateMucua', { path, json: { ...current.raw, ...changes } });
  }

  addPicture(place: Place, file: ByteSource): Promise<void> {
    return this.api.act('addMucuaFile', { path: placePath(place), file });
  }

  removePicture(place: Place, hash_sum: string): Promise<void> {
    return this.api.act('removeMucuaFile', { path: placePath(place), query: { hash_sum } });
  }
}
