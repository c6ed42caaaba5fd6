/** Files that are made to hold positions: tracks, map layers, flight logs and tables of coordinates. */
import type { Facts } from './facts.js';
import { overlappingBlocks, type Content, MOST_READ_BYTES } from './open-file.js';

const TRACK_NAME = /\.(?:gpx|km[lz]|tcx|fit|nmea|geojson|topojson|shp|gpkg)$/i;
/** Garmin's FIT, a shapefile and a GeoPackage. */
const BINARY_TRACK = /^(?:.{8}\.FIT|\0\0'\n\0{20}|SQLite format 3\0.{52}GP)/s;
const TEXT_TRACK = new RegExp(
  [
    String.raw`<(?:\w{1,10}:)?(?:gpx|kml|osm|TrainingCenterDatabase)[\s>]`,
    String.raw`<gml:(?:pos|coordinates)`,
    String.raw`"type"\s*:\s*"(?:FeatureCollection|Topology)"|"coordinates"\s*:\s*\[[\s[]*-?\d`,
    // NMEA, a glider's IGC, and OziExplorer's and GPS TrackMaker's text.
    String.raw`G[PN](?:GGA,[\d.]*|GLL),\d{4}|^B\d{13}[NS]\d{8}[EW]|^OziExplorer |^Datum,WGS ?84`,
  ].join('|'),
  'm',
);
const HEADER_LINES = 30;
const LATITUDE = /(?:^|[,;\t|])[^,;\t|]{0,12}(?:(?<![a-z])lat(?![a-z])|latitud)[^,;\t|]{0,16}(?:[,;\t|]|$)/i;
const LONGITUDE = /(?:^|[,;\t|])[^,;\t|]{0,12}(?:(?<![a-z])(?:long?|lng)(?![a-z])|longitud)/i;
const DEGREES = /\d[.,]\d{3}|\d ?[°º]/;
const START_OF_LATITUDE = /(?<![a-z])lat|latitud/i;
const CELLS_OF_XLSX = /^xl\/(?:sharedStrings|worksheets\/)/i;
const CELLS_OF_ODS = '<office:spreadsheet';
/** The name of an xls file's cells, among the parts of an old Office file. */
const CELLS_OF_XLS = Buffer.from('Workbook'.padEnd(16, '\0'), 'utf16le');

export function isTrack({ head }: Content, name: string): boolean {
  const start = head.toString('latin1');
  if (TRACK_NAME.test(name) || BINARY_TRACK.test(start)) return true;
  // Without its zeros, UTF-16 reads as ASCII.
  const text = start.replaceAll('\0', '');
  return TEXT_TRACK.test(text) || hasColumnsOfDegrees(text.split(/\r\n?|\n/));
}

/** A quick test of a part of a workbook, since reading its cells is slow. An xls is given whole, with no name. */
export function namesLatitude(part: Content, name?: string): boolean {
  const has = (test: (block: Buffer) => boolean): boolean => {
    for (const [block] of overlappingBlocks(part)) if (test(block)) return true;
    return false;
  };
  const holdsCells =
    name === undefined
      ? part.head[0] === 0xd0 && has((block) => block.includes(CELLS_OF_XLS))
      : CELLS_OF_XLSX.test(name) || (name === 'content.xml' && has((block) => block.includes(CELLS_OF_ODS)));
  return holdsCells && has((block) => START_OF_LATITUDE.test(block.toString('latin1').replaceAll('\0', '')));
}

/** Each tab, even a hidden one, is judged as a CSV is. */
export async function positionsInWorkbook(book: Content): Promise<Pick<Facts, 'hasPosition' | 'isUnread'>> {
  if (book.size > MOST_READ_BYTES) return { isUnread: true };
  const { workbookValues } = await import('../sheet/workbook.js');
  const tabs = await workbookValues('', book.read(0, book.size)).catch(() => undefined);
  if (!tabs) return { isUnread: true };
  return {
    hasPosition: tabs.some((rows) => hasColumnsOfDegrees(Array.from(rows, (cells = []) => cells.join('\t')))),
  };
}

function hasColumnsOfDegrees(lines: string[]): boolean {
  const header = lines
    .slice(0, HEADER_LINES)
    .findIndex((line) => LATITUDE.test(line) && LONGITUDE.test(line));
  return header >= 0 && lines.slice(header + 1).some((line) => DEGREES.test(line));
}
