import { Failure, isFailure, isOutage, onFailure, recoverable } from '../../domain/failure.js';
import { positionIn } from '../../domain/geojson.js';
import type { JsonObject } from '../../domain/json.js';
import { findLayer, type Layer, MIDIAS_LAYER, readLayer } from '../../domain/layer.js';
import type { Saber } from '../../domain/saber.js';
import { fold } from '../../domain/text.js';
import { catalogRecords } from '../../engine/catalog/catalog.js';
import { cachedForOffline } from '../../engine/catalog/offline.js';
import { updateCatalog } from '../../engine/catalog/update.js';
import { type Connection, withListener } from '../../engine/connection.js';
import { searchAll } from '../search/search-all.js';

/** What the lists call the midias' layer, in each language. */
const MIDIAS_NAMES = [MIDIAS_LAYER, 'media', 'medios'];

export interface LoadedMap {
  /** The mucua's, then the midias'. Broken ones are included, without features. */
  layers: Layer[];
  /** Why the mucua's layers, or the midias', are missing. */
  missing: { source: 'layers' | 'midias'; failure: Failure }[];
}

interface MidiasOptions {
  /** Gives up as `catalog_slow` on a catalogue that would take longer than this. */
  mostSeconds?: number;
  /** Only the public midias, or only the private ones. */
  isPublic?: boolean;
}

/** How long someone who only wants to see the map may have to wait for the midias. */
export const MAP_WAIT_SECONDS = 20;

/** Every layer that can be read. It fails only when there is nothing at all. */
export async function loadMap(connection: Connection, options?: MidiasOptions): Promise<LoadedMap> {
  const missing: LoadedMap['missing'] = [];
  const without = (source: 'layers' | 'midias') => (error: unknown) => {
    missing.push({ source, failure: recoverable(error) });
    return [];
  };
  const parts = await Promise.all([
    mucuaLayers(connection).catch(without('layers')),
    midiasLayer(connection, options).catch(without('midias')),
  ]);
  const layers = parts.flat();
  const cause = missing.find(({ source }) => source === 'midias');
  if (cause && layers.length === 0) throw cause.failure;
  return { layers, missing };
}

/** The layers with these names or ids, fetching no more than they need. */
export async function namedLayers(
  connection: Connection,
  names: string[],
  options?: MidiasOptions,
): Promise<Layer[]> {
  const stored = names.every((name) => name === MIDIAS_LAYER) ? [] : await mucuaLayers(connection);
  const layers = new Set<Layer>();
  let midias: Layer | undefined;
  for (const value of names) {
    const layer = value === MIDIAS_LAYER ? undefined : findLayer(stored, value);
    if (!layer && !MIDIAS_NAMES.includes(fold(value))) throw new Failure('unknown_layer', { value });
    layers.add(layer ?? (midias ??= await midiasLayer(connection, options)));
  }
  return [...layers];
}

/** Fails as `not_offered` on a mucua that has no map. */
export async function mucuaLayers(connection: Connection): Promise<Layer[]> {
  const stored = await cachedForOffline(connection, 'layers', () => connection.client.layers.list());
  return stored.map(readLayer);
}

/** Each feature carries the midia's `ref`. It uses the catalogue, to avoid listing the archive each time. */
export async function midiasLayer(
  connection: Connection,
  { mostSeconds = Infinity, isPublic }: MidiasOptions = {},
): Promise<Layer> {
  const features: JsonObject[] = [];
  const take = (items: Saber[]): boolean => {
    for (const item of items)
      if (item.is_public === (isPublic ?? item.is_public)) features.push(...featuresOf(item));
    return true;
  };
  const offline = { ...connection, choices: { ...connection.choices, offline: true } };
  const fromCatalog = (): Promise<unknown> => searchAll(offline, { kind: 'midia' }, take);
  const withTimeLimit = withListener(connection, (event) => {
    const seconds = (event.is === 'progress' && event.secondsLeft) || 0;
    if (seconds > mostSeconds) throw new Failure('catalog_slow', { seconds });
    connection.onEvent(event);
  });

  if (connection.choices.offline) await fromCatalog();
  else {
    try {
      await updateCatalog(withTimeLimit, { kinds: ['midia'] });
      for await (const item of catalogRecords(connection, 'midia')) take([item]);
    } catch (error) {
      const mayUseCopy = isOutage(error) || isFailure(error, 'catalog_slow');
      const hasCopy = mayUseCopy && (await fromCatalog().catch(onFailure(['no_catalog'], false)));
      if (!hasCopy) throw error;
    }
  }
  return readLayer({ smid: MIDIAS_LAYER, name: MIDIAS_LAYER, data: features }, 0);
}

function featuresOf({ location, title, type, date, tags, ref, is_public }: Saber): JsonObject[] {
  const coordinates = location ? positionIn(location) : undefined;
  if (!coordinates) return [];
  return [
    {
      type: 'Feature',
      properties: { title, type, date, tags, ref, ...(!is_public && { is_public }) },
      geometry: { type: 'Point', coordinates },
    },
  ];
}
