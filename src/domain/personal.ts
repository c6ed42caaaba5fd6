/** What is somebody's own business, though nobody marks it: identity numbers, contacts, chats and keys. */
import { plainWords } from './text.js';

/** A CPF as it is printed, a codice fiscale, or a number after its label. A CNPJ is public. */
const IDENTITY_NUMBER =
  /(?<![\d.])\d{3}\.\d{3}\.\d{3}-\d\d(?!\d)|\b[A-Z]{6}\d\d[A-EHLMPRST]\d\d[A-Z]\d{3}[A-Z]\b|\b(?:CPF|cpf|RG|DNI|NIE|NIS)\b[^\d\n]{0,6}\d[\d. -]{6}/;
const PERSONAL_COLUMN =
  /^(?:n[or]? (?:d[eo] )?)?(?:cpf|rg|dni|nis|codice fiscale|senhas?|passwords?|contrasenas?|telefones?|telefonos?|phone|celular|cellulare|whatsapp)(?: \w+)?$/;
/** Address books, mailboxes, keys, and the folders and exports in which a phone keeps all its chats. */
const PERSONAL_PATH =
  /\.(?:vcf|mbox|pst|kdbx?|pem|p12|pfx|ppk)$|\/WhatsApp(?: Business)?\/(?:Media|Databases|Backups)\/|\/Telegram\/Telegram \w+\/|\/(?:(?:Conversa do|Chat de|Chat) WhatsApp co[mn] |WhatsApp Chat (?:with|-) |_chat\.txt$)/i;
/** Scans of such papers have no text to read, but people name them. */
const PERSONAL_PAPER =
  /\b(?:pas+aporte|passaporto|passport|carteira de (?:identidade|trabalho|motorista)|carta didentita|titulo de eleitor|cartao (?:do )?sus|comprovante de residencia|extrato bancario|laudo medico|prontuario|holerite|contracheque|(?:documentos?|docs|dados) pessoa(?:l|is)|documentos personales|documenti personali)\b/;
/** Only as a word of its own: a random code may hold such letters between digits. */
const PAPER_INITIALS = /(?<![\p{L}\d])(?:rg|cpf|cnh|dni)\d?(?![\p{L}\d])/iu;
const PERSONAL_FOLDER = /^(?:pessoa(?:l|is)|personal(?:es|i)?)$/;

export function hasIdentityNumber(text: string): boolean {
  return IDENTITY_NUMBER.test(text);
}

export function isPersonalColumn(heading: string): boolean {
  return PERSONAL_COLUMN.test(plainWords(heading));
}

export function isPersonalPath(path: string): boolean {
  return PERSONAL_PATH.test(path);
}

/** Of a file, without its ending, or of a folder. */
export function isPersonalName(name: string): boolean {
  const words = plainWords(name);
  return PAPER_INITIALS.test(name) || PERSONAL_PAPER.test(words) || PERSONAL_FOLDER.test(words);
}
