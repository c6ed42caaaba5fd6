/** Coasts, borders and countries, from Natural Earth at 1:50 million by way of world-atlas. */
import type { GeometryCollection, Topology } from 'topojson-specification';
import type { Position } from '../../domain/geojson.js';
import { type Box, boxOf, type Point, project } from './view.js';

const BEYOND_MERIDIAN = 11 / 360;

export interface Stretch {
  points: Point[];
  box: Box;
  /** Closed on itself, as an island is. */
  isRing: boolean;
}

export interface Outline {
  coasts: Stretch[];
  borders: Stretch[];
  /** Largest first. `code` is the ISO 3166 number, and `box` holds the mainland. */
  countries: { code: string; box: Box; shore: Point[] }[];
}

/** The atlas is large, so it is read only when a map is drawn. Keep the result. */
export async function loadOutline(): Promise<Outline> {
  const [{ default: atlas }, { transform }] = await Promise.all([
    import('world-atlas/countries-50m.json', { with: { type: 'json' } }),
    import('topojson-client'),
  ]);
  const topology = atlas as unknown as Topology<{ countries: GeometryCollection }>;
  // Projecting each arc once is much quicker than building a mesh and every country's polygons.
  const decode = transform(topology.transform ?? null);
  const arcs = topology.arcs.map((arc) =>
    arc.map((delta, index) => project(decode(delta, index > 0) as Position)),
  );
  const arcIndex = (reference: number): number => (reference < 0 ? ~reference : reference);
  const neighbours = new Uint8Array(arcs.length);
  const countries: Outline['countries'] = [];

  for (const country of topology.objects.countries.geometries) {
    if (country.type !== 'Polygon' && country.type !== 'MultiPolygon') continue;
    const polygons = country.type === 'Polygon' ? [country.arcs] : country.arcs;
    for (const index of polygons.flat(2).map(arcIndex)) neighbours[index] = (neighbours[index] ?? 0) + 1;
    if (country.id === undefined) continue;
    const lengthOf = (ring: number[]): number =>
      ring.reduce((sum, each) => sum + (arcs[arcIndex(each)]?.length ?? 0), 0);
    const mainland = polygons
      .map(([outer = []]) => outer)
      .reduce((most, each) => (lengthOf(each) > lengthOf(most) ? each : most));
    const parts = mainland.map((each) => (each < 0 ? arcs[~each]?.toReversed() : arcs[each]) ?? []);
    const shore = ([] as Point[]).concat(...parts).map(rejoined);
    countries.push({ code: String(country.id), box: boxOf(shore), shore });
  }

  const sharedBy = (count: number): Stretch[] =>
    arcs.filter((_, index) => neighbours[index] === count).flatMap(stretchesOf);
  return {
    coasts: sharedBy(1),
    borders: sharedBy(2),
    countries: countries.sort((first, second) => areaOf(second.box) - areaOf(first.box)),
  };
}

function areaOf({ left, top, right, bottom }: Box): number {
  return (right - left) * (bottom - top);
}

/** Land just beyond the 180th meridian stays joined to the rest of its country. */
function rejoined(point: Point): Point {
  return point[0] < BEYOND_MERIDIAN ? [point[0] + 1, point[1]] : point;
}

/** Breaks a line where it leaps across the 180th meridian. */
function stretchesOf(line: Point[]): Stretch[] {
  const leaps = [0];
  for (let index = 1; index < line.length; index++)
    if (Math.abs((line[index]?.[0] ?? 0) - (line[index - 1]?.[0] ?? 0)) > 0.5) leaps.push(index);
  const isRing = String(line[0]) === String(line.at(-1));
  return leaps.map((start, index) => {
    const points = line.slice(start, leaps[index + 1]);
    return { points, box: boxOf(points), isRing };
  });
}
