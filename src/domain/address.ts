import { Failure } from './failure.js';
import { LOCALES } from './locale.js';

export const API_PREFIX = '/api/v2';
const PAGE_OR_API = new RegExp(`/(api/v2|${LOCALES.join('|')})(/.*)?$`);

/** The site root, with no trailing slash, of a host, a web page or an API address. A bare host means https. */
export function siteAddress(value: string): string {
  const text = value.trim();
  const address = /^[a-z][a-z\d+.-]*:\/\//i.test(text) ? text : `https://${text}`;
  const url =
    URL.canParse(address) && !/^[/.]|\s|^https?(:\/(?!\/)|\/)/i.test(text) ? new URL(address) : undefined;
  if (!url || !['http:', 'https:'].includes(url.protocol) || url.username || url.password) {
    throw new Failure('bad_address', { value: text.replace(/[^/]*@/, '…@') });
  }
  return url.origin + url.pathname.replace(PAGE_OR_API, '').replace(/\/+$/, '');
}

export function isWebAddress(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/** A certificate's SHA-256 fingerprint as `AB:CD:…`, from the spellings of openssl and browsers. */
export function parseFingerprint(value: string): string {
  const digits = value.replace(/^\s*sha-?256( fingerprint)?[:=]/i, '').replace(/[:\s]/g, '');
  if (!/^[\da-f]{64}$/i.test(digits)) throw new Failure('bad_fingerprint', { value });
  return digits.toUpperCase().replace(/..(?!$)/g, '$&:');
}
