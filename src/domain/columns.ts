import type { DateOrder } from './dates.js';
import { type FieldName, FIELDS } from './field-list.js';
import { fold } from './text.js';

/** What bbx adds to the sheets it writes. None is ever read as a field. */
const ADDED_COLUMNS = [
  'ref',
  'smid',
  'link',
  'uploader',
  'created',
  'result',
  'reason',
  'file_caption',
  'stored_name',
  'has_location',
  'fingerprint',
  'files',
] as const;
export type AddedColumn = (typeof ADDED_COLUMNS)[number];

export type ColumnName =
  FieldName | AddedColumn | 'file' | 'private' | 'latitude' | 'longitude' | 'additions';

/** From `--column FIELD=HEADER`: the header under which a sheet keeps each column. `additions` has one on each line. */
export type ColumnChoices = Partial<Record<ColumnName, string>>;

/** Portuguese, Spanish, Italian, English and Dublin Core. Where a sheet has two, the earlier name wins. */
const NAMES: Record<Exclude<ColumnName, AddedColumn | 'additions'>, string> = {
  file: `file, arquivo, archivo, filename, nome do arquivo, nome arquivo, nombre del archivo, nombre de archivo,
    nome file, nome del file, ficheiro, fichero, path, file path, caminho, ruta, percorso, files, arquivos, url,
    special document`,
  title: 'title, titulo, titolo, name, nome, nombre',
  description: `description, descricao, descripcion, descrizione, abstract, resumo, resumen, riassunto, summary,
    legenda, caption, didascalia`,
  tags: `tags, tag, etiquetas, etichette, palavras chave, palavra chave, palabras clave, palabras claves,
    parole chiave, keywords, hashtags, subject, subjects, assunto, assuntos, materia, soggetto, temas, tema`,
  type: 'type, tipo, tipo de midia, media type',
  author:
    'author, autor, autora, autoria, autore, autrice, authors, autores, autori, creator, criador, creador, creatore',
  date: 'date, data, fecha, date created, date issued, ano, year, anno',
  rights:
    'rights, direitos, derechos, diritti, direitos autorais, license, licence, licenca, licencia, licenza, copyright',
  publisher: 'publisher, editora, editorial, editore, editor, publicador',
  contributor: `contributor, contributors, colaboracao, colaborador, colaboradores, contribuidor, contribuidores,
    colaboracion, collaboratori, collaboratore, contributore`,
  relation: 'relation, relacao, relacion, relazione',
  location: `location, localizacao, ubicacion, localizacion, coordinates, coordenadas, coordinate, posizione, luogo,
    local, lugar, localidade, localita, place, spatial, coverage, cobertura, copertura`,
  language: 'language, idioma, lingua, lengua',
  mocambo: 'mocambo',
  status: 'status, situacao, estado, stato',
  is_public: `public, is public, publico, publica, pubblico, visibility, visibilidade, visibilidad, visibilita,
    visible, visivel, visibile, publish, published, publicar, publicado, pubblicare, pubblicato, dg publish, share,
    divulgar, pode publicar, access, access rights, access level, acesso, nivel de acesso, condicoes de acesso, acceso,
    accesso, privacy, privacidade, privacidad, special item status, post status`,
  private: `private, is private, privado, privada, privato, restrito, restricted, restricao, restringido, reservado,
    riservato, hidden, hide, oculto, ocultar, nascosto, secret, secreto, secreta, segredo, segreto, sigilo, sigiloso, confidential,
    confidencial, unlisted, draft, rascunho, borrador, bozza, nao publicar, no publicar, non pubblicare, do not publish`,
  latitude: 'latitude, lat, latitud, latitudine',
  longitude: 'longitude, long, lon, lng, longitud, longitudine',
};

const KNOWN = new Map<string, { name: ColumnName; rank: number }>([
  // First, so that `files` still names the files of an upload.
  ...ADDED_COLUMNS.map((name) => [headerKey(name), { name, rank: 0 }] as const),
  ...Object.entries(NAMES).flatMap(([name, names]) =>
    names.split(',').map((each, rank) => [headerKey(each), { name: name as ColumnName, rank }] as const),
  ),
]);

/** What `--column` may map. */
export const MAPPABLE_COLUMNS = Object.keys(NAMES)
  .map((name) => headerOf(name as ColumnName))
  .concat('ref', 'smid');

/** A header without case, accents, spaces or punctuation. */
export function headerKey(header: string): string {
  return fold(header).replace(/[^\p{L}\p{N}]/gu, '');
}

/** Sees through `dc:title`, `dc.title[pt_BR]`, `Dublin Core:Title`, `Autor(a)` and Tainacan's `Título|core_title`. A lower rank is a surer name. */
export function recogniseHeader(header: string): { name: ColumnName; rank: number } | undefined {
  // Tainacan marks so the fields that it does not show.
  if (header.includes('|status_private')) return undefined;
  const bare = header
    .replace(/(?:\|[a-z_]+)+$/, '')
    .replace(/^\s*(?:dc|dcterms|dublin core)\s*[:._ ]/i, '')
    .replace(/\([^()]*\)|\[[^[\]]*\]/g, '')
    .replace(/^contributor\.(?=author)|(?<=^description)\.abstract|(?<=^language)\.iso/i, '');
  return KNOWN.get(headerKey(bare));
}

/** The header that bbx writes for a column. */
export function headerOf(name: ColumnName): string {
  return FIELDS.find((field) => field.name === name)?.column ?? name;
}

/** Portuguese, Spanish and Italian. */
const DAY_FIRST_HEADER =
  /^(?:data|fecha|ann?o$|tit[uo]lo|ar(?:qu|ch)ivo|fichei?ro|nom(?:e|bre)|descri(?:cao|pcion|zione)|autor|eti(?:quetas|chette)|pala[vb]ras|parole)/;

/** English tells nothing: it is written both ways, and bbx's own headers are in English for everybody. */
export function dateOrderOfHeaders(headers: string[]): DateOrder | undefined {
  const isDayFirst = (header: string): boolean =>
    recogniseHeader(header) !== undefined && DAY_FIRST_HEADER.test(headerKey(header));
  return headers.some(isDayFirst) ? 'day_first' : undefined;
}
