import type { MediaType } from './saber.js';
import { fold } from './text.js';

const TYPES: Record<MediaType, string> = {
  imagem: 'imagem imagens image images imagen immagine foto fotos fotografia photo photograph stillimage',
  video: 'video videos movingimage',
  audio: 'audio audios som sound sonido suono',
  arquivo: 'arquivo arquivos file archivo',
};

const STATUSES = {
  draft: 'draft rascunho borrador bozza',
  published: 'published publish publicado publicada pubblicato pubblicata',
};

const ANSWERS = {
  yes: 'true yes y sim s si 1 x verdadeiro verdadero vero',
  no: 'false no n nao 0 falso',
};

const VISIBILITIES = {
  public: 'public publico publica pubblico pubblica',
  private: 'private privado privada privato privata restrito restrita restricted',
};

function meaningOf<Meaning extends string>(
  text: string,
  table: Record<Meaning, string>,
): Meaning | undefined {
  const word = fold(text).replace(/\s/g, '');
  return (Object.keys(table) as Meaning[]).find((meaning) => table[meaning].split(' ').includes(word));
}

export function readType(text: string): MediaType | undefined {
  return meaningOf(text, TYPES);
}

export function readStatus(text: string): string | undefined {
  return meaningOf(text, STATUSES);
}

/** Whether an item is public, from the answer to "public?" or to "private?". */
export function readVisibility(text: string, question: 'public' | 'private' = 'public'): boolean | undefined {
  const answer = meaningOf(text, ANSWERS);
  if (answer) return (answer === 'yes') === (question === 'public');
  const visibility = meaningOf(text, VISIBILITIES);
  return visibility && visibility === 'public';
}

/** The answers to "public?" and "private?" as one answer to the first. The one that hides wins. */
export function visibilityText(
  asPublic: string | undefined,
  asPrivate: string | undefined,
): string | undefined {
  if (!asPrivate) return asPublic;
  const isPublic = readVisibility(asPrivate, 'private');
  return isPublic && asPublic ? asPublic : String(isPublic ?? asPrivate);
}
