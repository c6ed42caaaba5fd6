const NUMBER = String.raw`\d{1,3}(?:[.,]\d+)?`;
const DEGREES = new RegExp(
  `^([+-]?)(${NUMBER}) ?(?:° ?(?:(${NUMBER}) ?' ?(?:(${NUMBER}) ?")?)?)? ?([NSEWLO])?$`,
);
const LONGEST_COORDINATES = 100;

const AXES = { latitude: { most: 90, sides: 'NS' }, longitude: { most: 180, sides: 'EWLO' } };
type Axis = keyof typeof AXES;

/** Coordinates become `lat,long`, and a place name passes as text. `undefined` for faulty coordinates. */
export function readLocation(text: string): string | undefined {
  // Brackets may hold a pair. Around one number they are an accountant's minus, and are refused.
  const plain = plainCoordinates(text).replace(/^GEO:|^[([] ?| ?[)\]]$/g, '');
  if (!/^[\d\s.,;/|()+°'"NSEWLO-]+$/.test(plain) || !/\d/.test(plain)) return text.trim();
  // `-22,90` may be one number with a decimal comma.
  if (plain.length > LONGEST_COORDINATES || /^[+-]?\d+,\d+$/.test(plain)) return undefined;
  const readings = new Set<string>();
  for (const gap of plain.matchAll(/ ?[,;/|] ?| |(?<=[NS])(?=\d)/g)) {
    const pair = joinCoordinates(plain.slice(0, gap.index), plain.slice(gap.index + gap[0].length));
    if (pair) readings.add(pair);
  }
  return readings.size === 1 ? [...readings][0] : undefined;
}

export function joinCoordinates(latitude: string, longitude: string): string | undefined {
  const north = readDegrees(plainCoordinates(latitude), 'latitude');
  const east = readDegrees(plainCoordinates(longitude), 'longitude');
  if (!north || !east) return undefined;
  // Two whole numbers around a comma would read as one decimal.
  return `${north},${east}`.includes('.') ? `${north},${east}` : `${north}.0,${east}.0`;
}

function plainCoordinates(text: string): string {
  return (
    text
      .trim()
      .toUpperCase()
      .replace(/\s+/g, ' ')
      .replace(/[−‐-―]/g, '-')
      // A narrow column saves 22.9 as 2.29E+01.
      .replace(/(?<![\d.])\d(?:[.,]\d+)?E[+-]?0?\d(?![\d.])/g, (number) =>
        String(Number(number.replace(',', '.'))),
      )
      .replaceAll('º', '°')
      .replace(/[′’´]/g, "'")
      .replace(/[″”]|''/g, '"')
      .normalize('NFKC')
  );
}

/** Decimal degrees keep their digits as written. */
function readDegrees(text: string, axis: Axis): string | undefined {
  const [, sign, degrees, minutes, seconds, side] = DEGREES.exec(text.replaceAll(',', '.')) ?? [];
  if (!degrees || (side && !AXES[axis].sides.includes(side))) return undefined;
  const isNegativeSide = side !== undefined && 'SWO'.includes(side);
  if (sign === '-' && side && !isNegativeSide) return undefined;
  if (Number(minutes ?? 0) >= 60 || Number(seconds ?? 0) >= 60) return undefined;
  const size = Number(degrees) + Number(minutes ?? 0) / 60 + Number(seconds ?? 0) / 3600;
  if (size > AXES[axis].most) return undefined;
  return `${sign === '-' || isNegativeSide ? '-' : ''}${minutes ? Number(size.toFixed(6)) : degrees}`;
}
