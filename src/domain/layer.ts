import { Failure } from './failure.js';
import { type Feature, readGeoJson } from './geojson.js';
import type { JsonObject } from './json.js';
import { fold } from './text.js';

/** The id of bbx's own layer: the midias that have a location. */
export const MIDIAS_LAYER = 'midias';

/** A layer as the mucua keeps it. `data` should be GeoJSON, perhaps as text. */
export interface StoredLayer {
  smid: string | null;
  name: string;
  data: unknown;
}

export interface Layer {
  /** Its smid, else its place in the mucua's list, counted from 1. */
  id: string;
  name: string;
  /** `null` when the layer is broken. */
  geojson: JsonObject | null;
  features: Feature[];
  /** Features left out because their geometry is faulty. */
  skipped: number;
}

export function readLayer({ smid, name, data }: StoredLayer, index: number): Layer {
  const id = smid ?? String(index + 1);
  return { id, name: name || id, ...(readGeoJson(data) ?? { geojson: null, features: [], skipped: 0 }) };
}

/** By id, else by name in any case, with or without accents. */
export function findLayer(layers: Layer[], value: string): Layer | undefined {
  const byId = layers.find(({ id }) => id === value);
  const byName = layers.filter(({ name }) => fold(name) === fold(value.trim()));
  if (!byId && byName.length > 1)
    throw new Failure('ambiguous_layer', { value, candidates: byName.map(({ id }) => id).join(', ') });
  return byId ?? byName[0];
}
