import type { Mucua } from '../../domain/network.js';
import type { Api } from '../api.js';
import { decodeMucua, listOf } from '../decode.js';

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
}
