import { isObject, textOf } from '../../domain/json.js';
import { isLayerTooDeep, type StoredLayer } from '../../domain/layer.js';
import type { Api } from '../api.js';
import { everyPage } from '../listing.js';

export class LayerCalls {
  constructor(private readonly api: Api) {}

  /** Every page. `data` is left as it came, so that one broken layer does not spoil the list. */
  list(): Promise<StoredLayer[]> {
    return everyPage(this.api, 'listLayers', {}, decodeLayer);
  }
}

function decodeLayer(json: unknown): StoredLayer {
  const { smid, name, title, data = null } = isObject(json) ? json : {};
  const layer = { smid: textOf(smid) ?? null, name: textOf(name) ?? textOf(title) ?? '' };
  return isLayerTooDeep(data) ? { ...layer, data: null, isTooDeep: true } : { ...layer, data };
}
