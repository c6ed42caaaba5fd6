import { isList, isObject, type JsonObject, numberOf, parseJson, textOf } from './json.js';
import { readLocation } from './locations.js';
import { fold } from './text.js';

export type Position = [longitude: number, latitude: number];

/** Any GeoJSON geometry, as the three things that can be drawn. An area is a list of rings. */
export interface Shapes {
  points: Position[];
  lines: Position[][];
  areas: Position[][][];
}

export interface Feature extends Shapes {
  name: string;
  properties: JsonObject;
}

export interface Reading {
  /** As its author wrote it. */
  geojson: JsonObject;
  features: Feature[];
  /** Features left out because their geometry is faulty. */
  skipped: number;
  /** Set when they were left out for being in metres, not degrees. Empty when the layer does not say which. */
  projection?: string;
}

const TYPES = /^(Feature(Collection)?|(Multi)?(Point|LineString|Polygon)|GeometryCollection)$/;
const NAME_PROPERTIES = ['name', 'nome', 'nombre', 'title', 'titulo', 'titolo', 'label'];
/** As census and land offices name their columns: `NM_TQ`, `nome_comunidade`. */
const NAME_COLUMN = /^(nm|no|nom|nome|nombre|name)_/;
/** Columns that name where a feature lies, from the narrowest. They name it only when nothing else does. */
const SURROUNDINGS = [/_(bairro|subdist|dist)/, /_mun/, /_(micro|meso|rg)/, /_(uf|estado)/, /_(regi|pais)/];
const MAX_NESTING = 100;

/** Reads an object, a list of features, or either as text. `undefined` when it is not GeoJSON. */
export function readGeoJson(data: unknown): Reading | undefined {
  let value = data;
  while (typeof value === 'string') value = parseJson(value);
  const geojson = isList(value) ? { type: 'FeatureCollection', features: value } : value;
  if (!isObject(geojson) || !TYPES.test(textOf(geojson.type) ?? '')) return undefined;
  const entries = geojson.type === 'FeatureCollection' ? geojson.features : [geojson];
  if (!isList(entries)) return undefined;
  // GeoJSON allows a feature that is nowhere.
  const placed = entries.filter((entry) => !isObject(entry) || entry.geometry !== null);
  const features = placed.flatMap((entry) => featureOf(entry) ?? []);
  const skipped = placed.length - features.length;
  const projection = features.length === 0 ? projectionOf(geojson, placed) : undefined;
  return { geojson, features, skipped, ...(projection !== undefined && { projection }) };
}

/** A midia's `location`, when it holds coordinates rather than a place's name. */
export function positionIn(location: string | null | undefined): Position | undefined {
  const parts = location ? readLocation(location)?.split(',') : undefined;
  return parts?.length === 2 ? positionOf(parts.reverse()) : undefined;
}

export function positionsOf({ points, lines, areas }: Shapes): Position[] {
  return [points, ...lines, ...areas.flat()].flat();
}

/** The property that names a feature, whatever its case or language. */
export function namingProperty(properties: JsonObject): string | undefined {
  const keys = Object.keys(properties).filter((key) => textOf(properties[key]));
  if (keys.includes('name')) return 'name';
  const breadth = (key: string): number => SURROUNDINGS.findIndex((pattern) => pattern.test(fold(key)));
  return (
    keys.find((key) => NAME_PROPERTIES.includes(fold(key))) ??
    keys
      .filter((key) => NAME_COLUMN.test(fold(key)))
      .sort((first, second) => breadth(first) - breadth(second))[0]
  );
}

function featureOf(entry: unknown): Feature | undefined {
  if (!isObject(entry)) return undefined;
  const shapes: Shapes = { points: [], lines: [], areas: [] };
  if (!gather(entry.geometry ?? entry, shapes, 0)) return undefined;
  const properties = isObject(entry.properties) ? entry.properties : {};
  const key = namingProperty(properties);
  return { ...shapes, name: (key && textOf(properties[key])) ?? '', properties };
}

/** False when any part is faulty: half a border would mislead. */
function gather(geometry: unknown, shapes: Shapes, depth: number): boolean {
  if (!isObject(geometry) || depth > MAX_NESTING) return false;
  const { type, coordinates, geometries } = geometry;
  if (type === 'GeometryCollection')
    return (
      isList(geometries) &&
      geometries.length > 0 &&
      geometries.every((each) => gather(each, shapes, depth + 1))
    );

  const add = <T>(found: T[], read: (value: unknown) => T | undefined): boolean => {
    const parts = allOf(textOf(type)?.startsWith('Multi') ? coordinates : [coordinates], read);
    for (const part of parts ?? []) found.push(part);
    return parts !== undefined;
  };
  const lineOf = (value: unknown): Position[] | undefined => allOf(value, positionOf);
  if (type === 'Point' || type === 'MultiPoint') return add(shapes.points, positionOf);
  if (type === 'LineString' || type === 'MultiLineString') return add(shapes.lines, lineOf);
  return (
    (type === 'Polygon' || type === 'MultiPolygon') && add(shapes.areas, (value) => allOf(value, lineOf))
  );
}

function allOf<T>(value: unknown, read: (entry: unknown) => T | undefined): T[] | undefined {
  const entries = isList(value) ? value.map((entry) => read(entry)) : [];
  return entries.length > 0 && entries.every((entry) => entry !== undefined) ? entries : undefined;
}

function positionOf(value: unknown): Position | undefined {
  const [longitude, latitude] = isList(value) ? value.map(numberOf) : [];
  if (longitude === undefined || latitude === undefined) return undefined;
  if (Math.abs(longitude) > 360 || Math.abs(latitude) > 90) return undefined;
  // Maps of the Pacific count on past 180.
  const isPast = Math.abs(longitude) > 180;
  return [isPast ? Number((longitude - Math.sign(longitude) * 360).toFixed(10)) : longitude, latitude];
}

/** No slip of a degree comes near this, and few projected coordinates are less. */
const LEAST_METRES = 10_000;
/** Degrees: WGS 84, SIRGAS 2000, SAD69 and their like. */
const GEOGRAPHIC = /CRS84|EPSG:4\d{3}$/;
/** Runs of EPSG codes, one for each UTM zone. */
const UTM = [
  { datum: 'SIRGAS 2000', first: 31971, last: 31976, zone: 17, side: 'N' },
  { datum: 'SIRGAS 2000', first: 31977, last: 31985, zone: 17, side: 'S' },
  { datum: 'SAD69', first: 29187, last: 29195, zone: 17, side: 'S' },
  { datum: 'WGS 84', first: 32601, last: 32660, zone: 1, side: 'N' },
  { datum: 'WGS 84', first: 32701, last: 32760, zone: 1, side: 'S' },
];

/** The projection of a layer whose coordinates are metres: `undefined` if they are not, and empty if it names none. */
function projectionOf({ crs }: JsonObject, entries: unknown[]): string | undefined {
  if (!entries.some(isInMetres)) return undefined;
  const properties = isObject(crs) && isObject(crs.properties) ? crs.properties : {};
  const stated = textOf(properties.name) ?? `EPSG:${textOf(properties.code) ?? ''}`;
  const code = Number(/EPSG\b.*?(\d+)$/i.exec(stated)?.[1]);
  const name = code ? `EPSG:${code}` : (textOf(properties.name) ?? '');
  const run = UTM.find(({ first, last }) => code >= first && code <= last);
  if (run) return `${name} (${run.datum} / UTM ${run.zone + code - run.first}${run.side})`;
  return GEOGRAPHIC.test(name) ? '' : name;
}

function isInMetres(entry: unknown): boolean {
  const geometry = isObject(entry) ? (entry.geometry ?? entry) : undefined;
  const numbers = isObject(geometry) && isList(geometry.coordinates) ? geometry.coordinates.flat(3) : [];
  return numbers.slice(0, 2).some((value) => Math.abs(Number(value)) >= LEAST_METRES);
}
