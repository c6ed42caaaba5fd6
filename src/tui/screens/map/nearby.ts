import type { Feature, Position } from '../../../domain/geojson.js';
import type { Words } from '../../../present/i18n.js';
import type { MarkedLayer } from '../../../present/map/symbols.js';
import { anchorOf } from '../../../present/map/view.js';

const EARTH_RADIUS_METRES = 6_371_000;

export interface NearPlace {
  layer: MarkedLayer;
  feature: Feature;
  metres: number;
}

export function nearestFirst(layers: MarkedLayer[], cursor: Position): NearPlace[] {
  return layers
    .flatMap((layer) =>
      layer.features.map((feature) => ({ layer, feature, metres: distance(cursor, anchorOf(feature)) })),
    )
    .sort((first, second) => first.metres - second.metres);
}

export function distanceText(metres: number, { format }: Words): string {
  if (metres < 1000) return `${Math.round(metres)} m`;
  return `${format.number(metres < 10_000 ? metres / 1000 : Math.round(metres / 1000))} km`;
}

/** Along the globe, by the haversine formula. */
function distance([east, north]: Position, [otherEast, otherNorth]: Position): number {
  const radians = (degrees: number): number => (degrees * Math.PI) / 180;
  const haversine = (degrees: number): number => Math.sin(radians(degrees) / 2) ** 2;
  const across = Math.cos(radians(north)) * Math.cos(radians(otherNorth)) * haversine(otherEast - east);
  return 2 * EARTH_RADIUS_METRES * Math.asin(Math.sqrt(Math.min(1, haversine(otherNorth - north) + across)));
}
