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
  public: `public publico publica pubblico pubblica open openaccess aberto aberta acessoaberto abierto abierta
    accesoabierto aperto aperta accessoaperto livre acessolivre libre libero visible visivel visibile`,
  private: `private privado privada privato privata restrito restrita restricted closed fechado fechada cerrado
    chiuso protected protegido protegida protetto pending pendente`,
};

/** Anywhere in a phrase, these say "do not show". */
const HIDING =
  /\b(?:privat[eoa]|privad[oa]|restri(?:t[oa]|cted|ngid[oa])|r[ei]servad[oa]|riservat[oa]|hidden|hide|ocult[oa]r?|escondid[oa]|nascost[oa]|secret[oa]?|segredo|segret[oa]|sigilos[oa]|confiden[tcz]iale?|intern(?:al|[oa])|embarg\w+|unlisted|unpublished|despublicad[oa]|withdrawn|retirad[oa]|ritirat[oa]|trash(?:ed)?|lixeira|papelera|cestino|closed ?access|(?:nao|no|non|not|dont|never) (?:e |es |for |para )?(?:pub+l|divulg|mostr|show|exib|share|compart|condivid|autoriz|visi)\w*)\b/;
/** A name or a tag may give a subject, such as "the secret of the drum". Only words that give an order count. */
const ORDER_TO_HIDE =
  /\b(?:privat[eoai]|privad[oa]s?|confiden[tcz]ia(?:l|le|les|li|is)|(?:nao|no|non|not|dont) ?(?:pub+li(?:car|care|sh)|divulgare?))\b/;
/** Here such a word gives no order. */
const NO_ORDER =
  /\b(?:(?:nao|no|non|not|propriedades?|propiedad(?:es)?|proprieta|iniciativa|iniziativa|setor|sector|settore|empresas?|escolas?|escuelas?|scuol[ae]|publicos? [ey]) priva[dt]\w+|private (?:property|sector|schools?))\b/g;
/** In free text, "secret" may be the subject. Only an order counts. */
const NOT_TO_SHOW =
  /\b(?:nao|no|non|not|dont|never) (?:pode |podem |deve |devem |para )?(?:pub+li(?:car|care|sh)|divulgare?|mostrare?|exibir|show|share|compartilhar|compartir|condividere)\b/;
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

export function saysNotToShow(remark: string): boolean {
  const words = plainWords(remark);
  return ORDER_TO_HIDE.exec(words)?.[0] === words || NOT_TO_SHOW.test(words);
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

/** Whether a tag, or the name of a file or a folder, says "do not show". */
export function isOrderToHide(name: string): boolean {
  return ORDER_TO_HIDE.test(plainWords(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')).replace(NO_ORDER, ''));
}

function plainWords(text: string): string {
  return fold(text)
    .replace(/['’]/g, '')
    .replace(/[^a-z]+/g, ' ')
    .trim();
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
