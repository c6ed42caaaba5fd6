import type { ByteSource } from '../../domain/bytes.js';
import type { Galaxia, NamedFields } from '../../domain/directory.js';
import { readRecord, whereListed } from '../absence.js';
import type { Api } from '../api.js';
import { decodeGalaxia, listOf } from '../decode.js';

export class GalaxiaCalls {
  constructor(private readonly api: Api) {}

  list(): Promise<Galaxia[]> {
    return this.api.call('listGalaxias', {}, listOf(decodeGalaxia));
  }

  default(): Promise<Galaxia> {
    return this.api.call('defaultGalaxia', {}, decodeGalaxia);
  }

  get(galaxia: string): Promise<Galaxia> {
    const read = { name: 'getGalaxia', path: { g: galaxia }, decode: decodeGalaxia } as const;
    return readRecord(this.api, read, galaxia, async () => whereListed(await this.list(), galaxia));
  }

  ofMucua(mucua: string): Promise<Galaxia[]> {
    return this.api.call('galaxiasOfMucua', { path: { m: mucua } }, listOf(decodeGalaxia));
  }

  /** `mucua` becomes its default. `null` when the mucua says only that it was done. */
  create(mucua: string, fields: NamedFields & { name: string }): Promise<Galaxia | null> {
    const json = { description: '', is_public: true, ...fields };
    return this.api.call(
      'createGalaxia',
      { path: { m: mucua }, json },
      (reply) => decodeGalaxia(reply) ?? null,
    );
  }

  /** Sends all of `current` with `changes` on top, since the mucua erases what a PUT omits. */
  update(current: Galaxia, changes: NamedFields): Promise<void> {
    const { default_mucua, ...kept } = current.raw;
    return this.api.act('updateGalaxia', { path: { g: current.smid }, json: { ...kept, ...changes } });
  }

  addPicture(galaxia: string, file: ByteSource): Promise<void> {
    return this.api.act('addGalaxiaFile', { path: { g: galaxia }, file });
  }

  removePicture(galaxia: string, hash_sum: string): Promise<void> {
    return this.api.act('removeGalaxiaFile', { path: { g: galaxia }, query: { hash_sum } });
  }
}
