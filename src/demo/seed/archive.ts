import type { Item, Mucua } from '../mucua.js';
import { film, picture, sound } from './media.js';
import { ARTICLES, THEMES } from './stories.js';

const FIRST_DAY = Date.UTC(2024, 1, 3, 14, 30);
const DAY_MS = 86_400_000;
const FORMS = [
  { type: 'imagem', extension: 'jpg', make: picture },
  { type: 'audio', extension: 'wav', make: sound },
  { type: 'video', extension: 'avi', make: film },
  {
    type: 'arquivo',
    extension: 'txt',
    make: (variant: number) => Buffer.from(`Documento fictício nº ${variant + 1}.\n`),
  },
];

/** What the seeded items have in common. `number` spreads them over time, places and accounts. */
export function seededItem(mucua: Mucua, title: string, number: number): Item {
  const isAway = number % 4 === 1;
  const created = mucua.stamp(FIRST_DAY + number * 5 * DAY_MS);
  return {
    ...mucua.newRecord(title, title),
    title,
    tags: [],
    contributor: [],
    author: 'Coletivo Fictício',
    rights: 'CC0',
    language: 'pt-BR',
    status: 'published',
    creator: number % 3 === 0 ? 'bento' : 'ana',
    created,
    last_update: created,
    date: created.slice(0, 10),
    galaxia_smid: mucua.db.all('galaxias')[Number(isAway)]?.smid ?? '',
    mucua_smid: mucua.db.all('mucuas')[Number(isAway)]?.smid ?? '',
  };
}

export function seedArchive(mucua: Mucua): void {
  THEMES.forEach(({ titles, tags, location }, themeIndex) => {
    titles.forEach((title, titleIndex) => {
      const form = FORMS[titleIndex % FORMS.length];
      if (!form) return;
      // Stepping by a number coprime with the total mixes themes and types through the dates.
      const number = ((themeIndex * titles.length + titleIndex) * 29) % (THEMES.length * titles.length);
      const item = seededItem(mucua, title, number);
      mucua.db.put('acervo', {
        ...item,
        type: form.type,
        tags,
        location: titleIndex === 0 ? location : undefined,
        description: 'Registro fictício, criado por código para a mucua de treino.',
        is_local: mucua.member !== undefined || number % 12 !== 5,
        content: [
          mucua.keepBytes(
            `${item.slug.split('_')[0]}.${form.extension}`,
            form.make(themeIndex * 7 + titleIndex),
          ),
        ],
      });
    });
  });
  ARTICLES.forEach(({ title, description, tags, text }, index) => {
    const content = [mucua.keepBytes('texto.md', Buffer.from(text))];
    mucua.db.put('blog', { ...seededItem(mucua, title, index * 28), description, tags, content });
  });
  const [first] = mucua.db.all('mocambolas');
  if (first) mucua.db.put('mocambolas', { ...first, content: [mucua.keepBytes('retrato.jpg', picture(2))] });
  seedLayers(mucua);
}

const NOTE = 'Lugar inventado para a mucua de treino.';

function feature(name: string, type: string, coordinates: unknown, more: object = {}): object {
  return {
    type: 'Feature',
    properties: { name, description: NOTE, ...more },
    geometry: { type, coordinates },
  };
}

const collection = (...features: object[]): object => ({ type: 'FeatureCollection', features });

// prettier-ignore
const LAYERS = {
  'Mucuas': collection(
    feature('Quintal de Treino', 'Point', [-47.0616, -22.9064], { desde: 2019 }),
    feature('Porto Imaginário', 'Point', [-38.5243, -3.73186], { desde: 2021 }),
    feature('Serra do Faz de Conta', 'Point', [-60.6714, 2.82384], { desde: 2023 }),
  ),
  // As text, which is how some mucuas keep it.
  'Caminhos': JSON.stringify(collection(
    feature('Rota das sementes', 'LineString', [[-47.06, -22.9], [-45.6, -20.2], [-44.9, -17.3], [-43.4, -13.3], [-42.7, -10.8], [-40.5, -9.4], [-39.3, -7.2], [-38.52, -3.73]]),
  )),
  'Territórios': collection(
    feature('Mata do Encanto', 'Polygon', [[[-65.5, -4.2], [-62, -3], [-58.4, -4.6], [-56.6, -7.8], [-58.8, -10.4], [-62.6, -9.6], [-65, -7.6], [-65.5, -4.2]]], { famílias: 120 }),
  ),
};

function seedLayers(mucua: Mucua): void {
  for (const [name, data] of Object.entries(LAYERS))
    mucua.db.put('layers', { smid: mucua.newRecord(name, `layer ${name}`).smid, name, data });
}
