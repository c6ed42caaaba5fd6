import type { Galaxia } from '../../domain/network.js';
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
    return this.api.call('getGalaxia', { path: { g: galaxia } }, decodeGalaxia);
  }

  ofMucua(mucua: string): Promise<Galaxia[]> {
    return this.api.call('galaxiasOfMucua', { path: { m: mucua } }, listOf(decodeGalaxia));
  }
}
