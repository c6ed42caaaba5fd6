import { isList, isObject, type JsonObject, textOf } from './json.js';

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
export function projectionOf({ crs }: JsonObject, entries: unknown[]): string | undefined {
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
