import { createHash } from 'node:crypto';
import type { Item, Placed } from '../../src/demo/mucua.js';

const SUBJECTS = [
  'Roda de jongo',
  'Canção de ninar',
  'Mutirão da roça',
  'Festa do Divino',
  'Casa de farinha',
];
const PLACES = ['no terreiro', 'à beira do rio', 'na escola', 'na sede', 'no quintal', 'na praça', 'na mata'];
const TAGS = [
  'jongo',
  'memória',
  'oficina',
  'tambor',
  'território',
  'culinária',
  'mestres',
  'juventude',
  'festa',
];
const TYPES = ['imagem', 'imagem', 'video', 'audio', 'arquivo', 'imagem'];
const FIRST_CREATED = Date.UTC(2015, 0, 1);

/** Matches one item in five, and only when accents are ignored. */
export const SOUGHT = { word: 'cancao', share: 1 / SUBJECTS.length };

/** The one file of a made-up midia. The mucua holds only its name and sum. */
export function madeUpFile(index: number): { name: string; text: string } {
  return { name: `registro-${index}.jpg`, text: String(index) };
}

/** A made-up midia's record, of about 700 bytes. The same index gives the same item. */
export function madeUpMidia(index: number, place: Placed): Item {
  const pick = (choices: string[], step = 1): string =>
    choices[Math.floor(index * step) % choices.length] ?? '';
  const file = madeUpFile(index);
  const digest = createHash('md5').update(file.text).digest('hex');
  const smid = digest.slice(-13);
  const title = `${pick(SUBJECTS)} ${pick(PLACES)} ${index}`;
  const created = new Date(FIRST_CREATED + index * 600_000).toISOString().slice(0, -1);
  return {
    ...place,
    smid,
    slug: `midia-${index}_${smid.slice(0, 7)}`,
    name: title,
    title,
    description: `Registro feito pela comunidade ${pick(PLACES, 3)}, com os mais velhos contando como se fazia antigamente e as crianças aprendendo junto.`,
    type: pick(TYPES),
    tags: [pick(TAGS), pick(TAGS.slice(1), 3)],
    creator: 'bento',
    status: 'published',
    is_public: true,
    is_local: true,
    created,
    last_update: created,
    content: [{ path: file.name, hash_sum: digest }],
  };
}
