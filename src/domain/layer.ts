import { Failure } from './failure.js';
import { type Feature, readGeoJson } from './geojson.js';
import { isTooDeep, type JsonObject, parseJson } from './json.js';
import { fold } from './text.js';

/** The id of bbx's own layer: the midias that have a location. */
export const MIDIAS_LAYER = 'midias';

/** Leaves room for the reply around it, within the limit for all JSON. */
const MAX_LAYER_DEPTH = 100;

/** A layer as the mucua keeps it. `data` should be GeoJSON, perhaps as text. */
export interface StoredLayer {
  smid: string | null;
  name: string;
  data: unknown;
  /** Its data was dropped, being nested past `MAX_LAYER_DEPTH`. */
  isTooDeep?: boolean;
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
  /** See `Reading`. */
  projection?: string;
  isTooDeep?: boolean;
}

export function isLayerTooDeep(data: unknown): boolean {
  return typeof data === 'string' ? isLayerTooDeep(parseJson(data)) : isTooDeep(data, MAX_LAYER_DEPTH);
}

export function readLayer({ smid, name, data, isTooDeep }: StoredLayer, index: number): Layer {
  const id = smid ?? String(index + 1);
  const reading = readGeoJson(data) ?? { geojson: null, features: [], skipped: 0, isTooDeep };
  return { id, name: name || id, ...reading };
}

/** Why a layer has no `geojson`. */
export function faultOf({ name, isTooDeep }: Layer): Failure {
  return isTooDeep
    ? new Failure('too_deep', { what: name, limit: MAX_LAYER_DEPTH })
    : new Failure('broken_layer', { name });
}

/** By id, else by name in any case, with or without accents. */
export function findLayer(layers: Layer[], value: string): Layer | undefined {
  const byId = layers.find(({ id }) => id === value);
  const byName = layers.filter(({ name }) => fold(name) === fold(value.trim()));
  if (!byId && byName.length > 1)
    throw new Failure('ambiguous_layer', { value, candidates: byName.map(({ id }) => id).join(', ') });
  return byId ?? byName[0];
}
