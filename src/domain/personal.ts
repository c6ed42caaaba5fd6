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

export function hasIdentityNumber(text: string): boolean {
  return IDENTITY_NUMBER.test(text);
}

export function isPersonalColumn(heading: string): boolean {
  return PERSONAL_COLUMN.test(plainWords(heading));
}

export function isPersonalPath(path: string): boolean {
  return PERSONAL_PATH.test(path);
}
