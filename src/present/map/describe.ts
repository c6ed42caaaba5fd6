/** The words around a map. */
import { type Failure, isFailure } from '../../domain/failure.js';
import { type Feature, namingProperty, type Position } from '../../domain/geojson.js';
import { isList, textOf } from '../../domain/json.js';
import { faultOf, type Layer, MIDIAS_LAYER } from '../../domain/layer.js';
import { MEDIA_TYPES } from '../../domain/saber.js';
import type { LoadedMap } from '../../features/map/map.js';
import type { DetailRow } from '../columns.js';
import { explain, type Warning } from '../explain.js';
import type { Words } from '../i18n.js';
import { safeLine } from '../safe.js';
import { anchorOf, type MapView, metresPerCell } from './view.js';

const SIGNIFICANT_DIGITS = 6;
const MOST_SCALE_CELLS = 14;
const KNOWN_PROPERTIES = ['description', 'type', 'date', 'tags', 'ref'] as const;

/** Latitude first: `-22.9064, -47.0616`, or `-22,9064; -47,0616` where the comma is decimal. */
export function formatPosition([longitude, latitude]: Position, words: Words): string {
  const digits = {
    minimumSignificantDigits: SIGNIFICANT_DIGITS,
    maximumSignificantDigits: SIGNIFICANT_DIGITS,
  };
  const format = new Intl.NumberFormat(words.language, digits);
  // Projecting leaves specks such as -1e-14 where there was a zero.
  const parts = [latitude, longitude].map((degrees) => format.format(Math.abs(degrees) < 1e-9 ? 0 : degrees));
  return parts.join(parts.some((part) => part.includes(',')) ? '; ' : ', ');
}

/** A bar of a round length: `├──────┤ 500 km`. */
export function scaleBar(view: MapView, { format }: Words, isAscii: boolean): string {
  const cell = metresPerCell(view);
  const power = 10 ** Math.floor(Math.log10(cell * MOST_SCALE_CELLS));
  const metres = power * ([5, 2].find((factor) => factor * power <= cell * MOST_SCALE_CELLS) ?? 1);
  const length = Math.round(metres / cell) - 1;
  const bar = isAscii ? `|${'-'.repeat(length)}|` : `├${'─'.repeat(length)}┤`;
  return `${bar} ${metres >= 1000 ? `${format.number(metres / 1000)} km` : `${format.number(metres)} m`}`;
}

export function layerName({ id, name }: Layer, { t }: Words): string {
  return id === MIDIAS_LAYER ? t('map.midias') : safeLine(name);
}

export function countShapes({ features }: Layer): { points: number; lines: number; areas: number } {
  const total = (shape: 'points' | 'lines' | 'areas'): number =>
    features.reduce((sum, feature) => sum + feature[shape].length, 0);
  return { points: total('points'), lines: total('lines'), areas: total('areas') };
}

export function featureRows(feature: Feature, layer: Layer, words: Words): DetailRow[] {
  const { t } = words;
  const naming = namingProperty(feature.properties);
  const properties = Object.entries(feature.properties).filter(([key]) => key !== naming);
  return [
    [t('field.name'), feature.name || t('saber.untitled')],
    [t('map.layer'), layerName(layer, words)],
    [t('map.coordinates'), formatPosition(anchorOf(feature), words)],
    ...properties.map(([key, value]): DetailRow => {
      if (key === 'is_public' && value === false) return [t('field.visibility'), t('badge.private')];
      const known = KNOWN_PROPERTIES.find((name) => name === key);
      const type = key === 'type' ? MEDIA_TYPES.find((name) => name === value) : undefined;
      if (type) return [t('field.type'), t(`type.${type}`)];
      const text = isList(value) ? value.map(propertyText).join(', ') : propertyText(value);
      return [known ? t(`field.${known}`) : safeLine(key), key === 'date' ? words.format.date(text) : text];
    }),
  ];
}

/** One sentence for each thing that is not on the map. */
export function mapProblems({ layers, missing }: LoadedMap, words: Words, explaining = explain): Warning[] {
  const why = (failure: Failure): string => {
    const { message, next } = explaining(failure, words);
    return isFailure(failure, 'catalog_slow', 'no_catalog') ? `${message} ${next}` : message;
  };
  return [
    ...missing.map(({ source, failure }): Warning =>
      failure.kind === 'not_offered' && source === 'layers'
        ? { kind: 'map_none_offered' }
        : { kind: `map_missing_${source}`, reason: why(failure) },
    ),
    ...layers.flatMap((layer): Warning | [] => {
      const { name, geojson, skipped, projection } = layer;
      if (!geojson) return { kind: 'map_broken', reason: explaining(faultOf(layer), words).message };
      if (projection !== undefined)
        return { kind: projection ? 'map_projected' : 'map_seems_projected', name, projection };
      return skipped > 0 ? { kind: 'map_skipped', name, count: skipped } : [];
    }),
  ];
}

function propertyText(value: unknown): string {
  return value === null || value === '' ? '' : (textOf(value) ?? JSON.stringify(value));
}
