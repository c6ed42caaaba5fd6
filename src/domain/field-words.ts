import type { MediaType } from './saber.js';
import { fold, plainWords } from './text.js';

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
  public: `public publico publica pubblico pubblica open openaccess aberto aberta acessoaberto abierto abierta
    accesoabierto aperto aperta accessoaperto livre acessolivre libre libero visible visivel visibile`,
  private: `private privado privada privato privata restrito restrita restricted closed fechado fechada cerrado
    chiuso protected protegido protegida protetto pending pendente`,
};

/** Anywhere in a phrase, these say "do not show". */
const HIDING =
  /\b(?:privat[eoa]|privad[oa]|restri(?:t[oa]|cted|ngid[oa])|r[ei]servad[oa]|riservat[oa]|hidden|hide|ocult[oa]r?|escondid[oa]|nascost[oa]|secret[oa]?|segredo|segret[oa]|sigilos[oa]|confiden[tcz]iale?|intern(?:al|[oa])|embarg\w+|unlisted|unpublished|despublicad[oa]|withdrawn|retirad[oa]|ritirat[oa]|trash(?:ed)?|lixeira|papelera|cestino|closed ?access|(?:nao|no|non|not|dont|never) (?:e |es |for |para )?(?:pub+l|divulg|mostr|show|exib|share|compart|condivid|autoriz|visi)\w*)\b/;
/** Words in a column's heading, by the question that they ask. */
const QUESTIONS = {
  private:
    /\b(?:sagrad[oa]|sacr(?:[oa]|ed)|sigilo\w*|(?:nao|no|non|not) (?:podem? |devem? )?(?:pub+l|divulg|mostr|autoriz|authori)\w*)\b/g,
  public:
    /\b(?:divulg\w+|mostrare?|pub+lica(?:r|re|d[oa])|autoriz\w+|authori[sz]\w+|consen[st]\w*|uso de imagem|permiss\w+|permiso)\b/,
};

function meaningOf<Meaning extends string>(
  text: string,
  table: Record<Meaning, string>,
): Meaning | undefined {
  const word = fold(text).replace(/\s/g, '');
  return (Object.keys(table) as Meaning[]).find((meaning) => table[meaning].split(/\s+/).includes(word));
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
  if (saysHide(text)) return false;
  const visibility = meaningOf(text, VISIBILITIES) ?? (question === 'public' ? readStatus(text) : undefined);
  return visibility === undefined ? undefined : visibility === 'public' || visibility === 'published';
}

/** Whether a status, or any other phrase, says "do not show". */
export function saysHide(text: string): boolean {
  return HIDING.test(plainWords(text));
}

/** A heading such as "Autorizado / não autorizado" asks both, so either answer hides. */
export function questionsIn(heading: string): (keyof typeof QUESTIONS)[] {
  const words = plainWords(heading);
  const rest = words.replace(QUESTIONS.private, '');
  return [
    ...(rest === words ? [] : (['private'] as const)),
    ...(QUESTIONS.public.test(rest) ? (['public'] as const) : []),
  ];
}

/**
 * Every answer to "public?" and "private?", and the status, as one answer to the first. One that hides wins;
 * next, one that is not understood, so that it is refused.
 */
export function visibilityText(
  asPublic: string[],
  asPrivate: string[],
  statuses: string[],
): string | undefined {
  const answers = [
    // Under `published`, a date says when.
    ...asPublic.filter((text) => text && !/^\d{4}-\d\d-\d\d/.test(text)),
    ...asPrivate.filter(Boolean).map((text) => String(readVisibility(text, 'private') ?? text)),
    ...statuses.filter(saysHide),
  ];
  const first = (reading: boolean | undefined): string | undefined =>
    answers.find((text) => readVisibility(text) === reading);
  return first(false) ?? first(undefined) ?? first(true);
}
