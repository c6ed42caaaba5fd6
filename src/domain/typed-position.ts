/** Positions that somebody typed or pasted into a text. */

const DECIMAL = String.raw`\d{1,3}[.,]\d{4,}\s?°?`;
const LATITUDE = String.raw`(?<![\d.,])(?:[1-8]?\d)[.,]\d{4,}\s?°?`;
const MINUTES = String.raw`\d{1,3}\s?[°º]\s?\d{1,2}(?:[.,]\d+)?\s?['’′´]\s?(?:\d{1,2}(?:[.,]\d+)?\s?["”″'’´]{0,2})?`;
const BETWEEN = String.raw`[\s,;/]{1,5}(?:(?:e|y|and) )?(?:lo?n\p{L}{0,7}\W{0,3}?)?`;

const TYPED = new RegExp(
  [
    // Without a sign, a hemisphere or a name, two long numbers may be anything.
    String.raw`(?<![\w)])[-−]${LATITUDE}${BETWEEN}[-−]?${DECIMAL}`,
    String.raw`${LATITUDE}${BETWEEN}[-−]${DECIMAL}`,
    String.raw`\b(?:lat|coord|gps|geo)\p{L}{0,8}\W{0,4}${LATITUDE}${BETWEEN}${DECIMAL}`,
    String.raw`(?:${LATITUDE}|${MINUTES})\s?[NS]${BETWEEN}(?:${DECIMAL}|${MINUTES})\s?[WEOL]\b`,
    String.raw`\b[NS]\s?${MINUTES}${BETWEEN}[WEOL]\s?${MINUTES}`,
    String.raw`(?:maps\.google\.|google\.[a-z.]{2,6}/maps|maps\.apple\.com|waze\.com|openstreetmap\.org)\S{0,200}?\d\.\d{3}`,
    String.raw`(?:maps\.app\.goo\.gl|goo\.gl/maps)/\w`,
  ].join('|'),
  'iu',
);

export function hasTypedPosition(text: string): boolean {
  return TYPED.test(text);
}
