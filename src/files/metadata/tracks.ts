/** Files that are made to hold positions: tracks, map layers and flight logs. */
import type { Content } from './open-file.js';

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

export function isTrack({ head }: Content, name: string): boolean {
  const start = head.toString('latin1');
  if (TRACK_NAME.test(name) || BINARY_TRACK.test(start)) return true;
  // Without its zeros, UTF-16 reads as ASCII.
  const text = start.replaceAll('\0', '');
  return TEXT_TRACK.test(text) || hasColumnsOfDegrees(text.split(/\r\n?|\n/));
}

function hasColumnsOfDegrees(lines: string[]): boolean {
  const header = lines
    .slice(0, HEADER_LINES)
    .findIndex((line) => LATITUDE.test(line) && LONGITUDE.test(line));
  return header >= 0 && lines.slice(header + 1).some((line) => DEGREES.test(line));
}
