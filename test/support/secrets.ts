import { encode } from 'jpeg-js';
import { itemsOn } from './archive.js';
import { big, bytes, GPS, jpeg, xmp, xmpList } from './tagged-files.js';

/** In every text that a visitor must never find. */
export const SECRET = 'SIGILO';
const LATITUDE = big(4, 22, 1, 30, 1, 0, 1);

/** A real JPEG, whose pixels no other `number` has. */
export function photo(number, { gps, person, tag } = {}) {
  const data = Buffer.alloc(16 * 8 * 4, (number % 16) << 4);
  for (let row = 0; row < 8; row++) data.fill((number >> 4) << 4, row * 64, row * 64 + 32);
  const picture = encode({ data, width: 16, height: 8 }, 90).data;
  const body =
    (person ? xmpList('Iptc4xmpExt:PersonInImage', person) : '') + (tag ? xmpList('dc:subject', tag) : '');
  const packet = body && xmp(body, 'xmlns:Iptc4xmpExt="http://iptc.org/std/Iptc4xmpExt/2008-02-29/"');
  const tagged = jpeg({ exif: gps && { gps: GPS }, xmp: packet, pixels: 0 });
  return bytes(tagged.subarray(0, tagged.lastIndexOf(big(2, 0xffda))), picture.subarray(2));
}

/** The picture of a JPEG, which cleaning leaves as it is. */
export const pixelsOf = (file) => file.subarray(file.lastIndexOf(big(2, 0xffda))).toString('hex');

export const holdsSecret = (file) => file.includes(LATITUDE) || file.includes(SECRET);

/** The bytes of every file that a visitor can download. */
export const publicFiles = (mucua) =>
  itemsOn(mucua).flatMap(({ is_public, content }) => (is_public ? content.map(mucua.bytesOf) : []));
