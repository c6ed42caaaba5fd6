/** The ways in which people write "do not show this", in the four languages. */
import { plainWords } from './text.js';

const anyOf = (...patterns: string[]): RegExp => new RegExp(String.raw`\b(?:${patterns.join('|')})\b`);

const SHOW =
  '(?:pub+lic|divulg|mostr|post|repass|circul)are?|(?:publiqu|divulgu|mostr|muestr|post|compartilh)e[mns]?|exib(?:ir|am?)|compartilhar|compart(?:ir|a[ns]?)|condividere|dif+(?:undir|ondere)|expor';
const SHOWN =
  '(?:pub+lic|divulg|mostr|post|compartilh)a[dt][aeio]s?|(?:exib|compart|difund)id[oa]s?|(?:condivis|diffus|vist)[aeio]s?';
const SHOWING = 'publicacao|publicacion|pubblicazione|divulga(?:cao|cion|zione)|exibicao|difusion|diffusione';
const MAY =
  '(?:(?:podem?|podera[o]?|devem?|pueden?|deben?|puo|possono|dev(?:e|ono)|se|si|e|es|pa?ra|da|quer|queremos|autorizo) ){0,3}';
const MAY_SEE =
  '(?:podem?|devem?|pueden?|deben?|puo|possono|may|should) (?:ver|vedere|see|ouvir|escutar|assistir|oir|hear|saber|ter acesso)';
const FORBIDDEN = '(?:proibid|prohibid|vedad|vietat)[oa]';

/** These are orders wherever they stand. Each language has its own "not": in Portuguese, `no show` is at the show. */
const PROHIBITION = anyOf(
  `(?:nao|no|non|nunca|jamais) ?${MAY}(?:${SHOW}|(?:ser|essere) (?:${SHOWN}))`,
  `(?:nao|no|non) ${MAY}(?:botar|colocar|por|subir|ir|poner|mettere)(?: \\w+){0,2} (?:na|nas|no|pr[ao]|para [ao]|en|su|sul) (?:internet|redes?|site|sitio|sito|web)`,
  '(?:nao|no) (?:podem?|devem?|pueden?|deben?) (?:sair|salir) (?:daqui|de aqui|da comunidade|do terreiro)',
  `(?:ninguem|nadie|nessuno|nobody|no one)(?: \\w+){0,3} ${MAY_SEE}`,
  `(?:so|somente|apenas|solo|only)(?: \\w+){1,5} ${MAY_SEE}`,
  `(?:de fora|de fuera|estranhos?|estranei|visitantes?|outsiders|homem|homens|mulher(?:es)?|criancas?) (?:nao|no|non) ${MAY_SEE}`,
  '(?:nao|no) (?:e|es) pa?ra(?: \\w+){0,4} (?:ver|verem|ouvir|oir|sair|salir|de fora|internet|publico)',
  '(?:fi(?:ca[mr]?|que)|qued[ae]r?|rest[aei]|stays?|keep)(?: \\w+){0,2} (?:entre nos|entre nosotros|[tf]ra noi|between us|na familia|em (?:segredo|sigilo))',
  '(?:guard(?:ar|em?)|mant(?:er|enham?))(?: em)? (?:segredo|sigilo)',
  `${FORBIDDEN} (?:a |la )?(?:${SHOW}|${SHOWING})`,
  `(?:${SHOWING}) (?:${FORBIDDEN}|(?:nao|no|non) autoriz+a[dt]a)`,
  `(?:nao|no|non) autoriz+(?:ou|o|ado|ada|aram) (?:a |la )?(?:${SHOW}|${SHOWING}|uso de imagem)`,
  '(?:(?<!(?:did|does|could|would|will) )not|dont|never) ?(?:(?:to )?(?:publish|show|share|post|distribute)|(?:to )?be (?:published|shown|shared|posted|distributed)|for (?:publication|sharing|the public))',
);

/** These are orders in a name, a tag or a stamp. In a sentence, they may be its subject. */
const LABEL = anyOf(
  'privat[eoai]|privad[oa]s?|confiden[tcz]ia(?:l|le|les|li|is)|sigilos[oa]s?',
  'uso (?:interno|restrito)|internal use|acesso restrito|acceso restringido|restricted access',
  '(?:sem|sin|senza) (?:autoriza(?:cao|cion)|autorizzazione|consentim?iento|consentimento|permissao)|(?:nao|no|non) autoriz+a[dt][aeio]s?',
  '(?:so|somente|apenas|solo) (?:(?:pa?ra|per|pros?|d[aeio]s?|della) )?(?:(?:as?|os|la|los|gli|i) )?(?:famig?lia|iniciad[oa]s|iniziati|membros|miembros|filhos da casa|mais velhos|mulheres|homens)|so entre nos|(?:family|members|initiates) only',
  // Google Photos.
  'pasta trancada|locked folder|carpeta bloqueada|cartella protetta',
);
/** A title has an article, as in `O jardim secreto`. */
const SECRET_THING =
  /^(?!(?:[oa]s?|el|las?|los|il|l[eo]|the|uma?|una?) )(?:\w+ ){1,3}se[cg]ret[aeio]s?(?: |$)(?<! secret )/;
/** Added to a name, as in `reza de cura SEGREDO`. After an article or `de`, it is the title's own. */
const SECRET_AT_END = /(?<!\b(?:[oa]s?|d[aeio]s?|e[lmn]?|il|the|uma?|un)) (?:segredo|sigilo|restrit[oa])$/;
/** These are orders when they are all of a name: `Particular`, but not `aula particular`. */
const ONLY_WORD =
  /^(?:(?:fotos?|videos?|audios?|documentos?|arquivos?|archivos?|coisas|material|pasta|minhas?|meus?|photos?|files?|my) )?(?:segredos?|secret[oa]?s?|segret[aeio]|sigilo|restrit[oa]s?|restricted|restringid[oa]s?|reservad[oa]s?|riservat[aeio]|particular(?:es)?|intim[oa]s?|ocult[oa]s?|escondid[oa]s?|hidden|nascost[aeio]|proibid[oa]s?|senhas?|contrasenas?|passwords?)$/;
/** Here such a word gives no order. */
const NO_ORDER =
  /\b(?:(?:nao|no|non|not|propriedades?|propiedad(?:es)?|proprieta|iniciativa|iniziativa|setor|sector|settore|empresas?|escolas?|escuelas?|scuol[ae]|publicos? [ey]) priva[dt]\w+|private (?:property|sector|schools?)|(?:amig[oa]|voto|agente) secret[oa])\b/g;

function wordsOfName(name: string): string {
  return plainWords(name.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' '))
    .replace(NO_ORDER, '')
    .trim();
}

/** Whether a tag, or the name of a file, says "do not show". It may only give a subject, such as "the secret of the drum". */
export function isOrderToHide(name: string): boolean {
  const words = wordsOfName(name);
  return (
    [PROHIBITION, LABEL, SECRET_THING, SECRET_AT_END, ONLY_WORD].some((pattern) => pattern.test(words)) ||
    isShouted(name)
  );
}

/** One word in capitals, among others that are not. */
function isShouted(name: string): boolean {
  return (
    /\p{Ll}/u.test(name) &&
    (name.match(/\p{Lu}{5,}/gu) ?? []).some((word) => ONLY_WORD.test(plainWords(word)))
  );
}

/** A folder is named for what is kept in it, and seldom for a title. */
export function isOrderToHideFolder(name: string): boolean {
  return isOrderToHide(name) || /^(?:segredo|secreto|segreto)s? /.test(wordsOfName(name));
}

/** For free text: a sentence that forbids, one that is only a label, or a label in capitals among other words. */
export function saysNotToShow(text: string): boolean {
  return hasStamp(text) || text.split(/[.!?;:()\n]|\s[-–—]\s/).some(isOrderInSentence);
}

function isOrderInSentence(sentence: string): boolean {
  const words = plainWords(sentence);
  return PROHIBITION.test(words) || LABEL.exec(words)?.[0] === words;
}

/** Such as CONFIDENCIAL at the head of a page. A copyright notice in capitals is no stamp. */
export function hasStamp(text: string): boolean {
  return /\b(?:CONFIDEN[TCZ]IALE?|SIGILOS[OA]|USO INTERNO|N[ÃA]O (?:DIVULGAR|PUBLICAR))\b/.test(text);
}

/** A whole name that is only an order, such as `NÃO PUBLICAR`. */
export function isBareOrder(name: string): boolean {
  const words = wordsOfName(name);
  return [PROHIBITION, LABEL].some((pattern) => pattern.exec(words)?.[0] === words);
}
