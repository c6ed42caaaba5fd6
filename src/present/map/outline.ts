/** Coasts, borders and countries, from Natural Earth at 1:50 million by way of world-atlas. */
import type { GeometryCollection, Topology } from 'topojson-specification';
import type { Position } from '../../domain/geojson.js';
import { type Box, boxOf, type Point, project } from './view.js';

const BEYOND_MERIDIAN = 11 / 360;

export interface Stretch {
  points: Point[];
  box: Box;
}

export interface Outline {
  coasts: Stretch[];
  borders: Stretch[];
  /** Largest first. `code` is the ISO 3166 number, and `box` holds the mainland. */
  countries: { code: string; box: Box; shore: Point[] }[];
}

/** The atlas is large, so it is read only when a map is drawn. Keep the result. */
export async function loadOutline(): Promise<Outline> {
  const [{ default: atlas }, { feature, mesh }] = await Promise.all([
    import('world-atlas/countries-50m.json', { with: { type: 'json' } }),
    import('topojson-client'),
  ]);
  const topology = atlas as unknown as Topology<{ countries: GeometryCollection }>;
  const { countries } = topology.objects;
  const stretches = (isCoast: boolean): Stretch[] =>
    mesh(topology, countries, (first, second) => (first === second) === isCoast).coordinates.flatMap(
      stretchesOf,
    );

  const mainlands = feature(topology, countries).features.flatMap(({ id, geometry }) => {
    if (id === undefined || (geometry.type !== 'Polygon' && geometry.type !== 'MultiPolygon')) return [];
    const polygons = geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates;
    const ring = polygons
      .map(([outer = []]) => outer)
      .reduce((most, each) => (each.length > most.length ? each : most));
    // What lies beyond the 180th meridian stays joined to the rest.
    const shore = (ring as Position[])
      .map(project)
      .map(([x, y]): Point => [x < BEYOND_MERIDIAN ? x + 1 : x, y]);
    return [{ code: String(id), box: boxOf(shore), shore }];
  });
  const areaOf = ({ box }: { box: Box }): number => (box.right - box.left) * (box.bottom - box.top);
  return {
    coasts: stretches(true),
    borders: stretches(false),
    countries: mainlands.sort((first, second) => areaOf(second) - areaOf(first)),
  };
}

/** Breaks a line where it leaps across the 180th meridian. */
function stretchesOf(line: number[][]): Stretch[] {
  const parts: Point[][] = [];
  let previous = Infinity;
  for (const point of (line as Position[]).map(project)) {
    if (Math.abs(point[0] - previous) > 0.5) parts.push([]);
    parts.at(-1)?.push(point);
    previous = point[0];
  }
  return parts.map((points) => ({ points, box: boxOf(points) }));
}
