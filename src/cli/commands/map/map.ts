import type { JsonObject } from '../../../domain/json.js';
import { faultOf, type Layer } from '../../../domain/layer.js';
import { loadMap, MAP_WAIT_SECONDS, namedLayers } from '../../../features/map/map.js';
import type { Column } from '../../../present/columns.js';
import type { Warning } from '../../../present/explain.js';
import { countShapes, layerName, mapProblems } from '../../../present/map/describe.js';
import { awaitMucua } from '../../events.js';
import type { Invocation } from '../../invocation.js';
import { MAP_EXPORT_OPTIONS } from './definitions.js';

export async function list(invocation: Invocation): Promise<void> {
  const { output, words } = invocation;
  const { t, format } = words;
  const counted = (shape: 'points' | 'lines' | 'areas'): Column<Layer> => ({
    header: t(`map.${shape}`),
    value: (layer) => (layer.geojson ? format.number(countShapes(layer)[shape]) : '-'),
    alignRight: true,
  });
  const { layers, problems } = await askedLayers(invocation);
  output.warnAll(problems);
  await output.list({
    rows: layers,
    columns: [
      { header: t('map.id'), value: ({ id }) => id, dim: true },
      { header: t('map.layer'), value: (layer) => layerName(layer, words), flexible: true },
      counted('points'),
      counted('lines'),
      counted('areas'),
    ],
    fields: ({ id, name, features, geojson }) => [id, name, features.length, geojson ? 'ok' : 'broken'],
    json: layerJson,
    empty: t('search.none'),
  });
}

export async function exportLayer(invocation: Invocation<typeof MAP_EXPORT_OPTIONS>): Promise<void> {
  // An export is made to be handed on.
  const isPublic = invocation.options.visibility !== 'private';
  for (const layer of await namedLayers(await invocation.connection(), invocation.args, { isPublic })) {
    if (!layer.geojson) throw faultOf(layer);
    await invocation.output.json(layer.geojson);
  }
}

/** The layers that the arguments name, else all of them, with a warning for each thing that is missing. */
export async function askedLayers(invocation: Invocation): Promise<{ layers: Layer[]; problems: Warning[] }> {
  const { args, output, words } = invocation;
  const connection = await invocation.connection();
  // What a script gets must not depend on the speed of the link.
  const mostSeconds = output.format === 'terminal' ? MAP_WAIT_SECONDS : undefined;
  const map =
    args.length > 0
      ? { layers: await awaitMucua(connection, namedLayers(connection, args)), missing: [] }
      : await awaitMucua(connection, loadMap(connection, { mostSeconds }));
  return { layers: map.layers, problems: mapProblems(map, words) };
}

export function layerJson(layer: Layer): JsonObject {
  const { id, name, features, skipped, geojson, projection } = layer;
  return {
    id,
    name,
    features: features.length,
    ...countShapes(layer),
    skipped,
    broken: !geojson,
    ...(projection !== undefined && { projection }),
  };
}
